import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.geo.gazetteer.conventions import described_countries
from focused.geo.gazetteer.street_names import parse_number, parse_street

POINTS = """lon,lat,number,street,district,city,region
-43.9500,-19.8600,100,AVE. PRESIDENTE ANTONIO CARLOS,,Belo Horizonte,MG
-43.9500,-19.8620,200,AVE. PRESIDENTE ANTONIO CARLOS,,Belo Horizonte,MG
-43.9500,-19.8680,6627,AVE. PRESIDENTE ANTONIO CARLOS,,Belo Horizonte,MG
-43.9990,-19.8590,100,RUA SEBASTIAO ANTONIO CARLOS,,Belo Horizonte,MG
-43.9100,-19.9100,7,RUA VINTE E CINCO DE MARCO,,Belo Horizonte,MG
-43.9200,-19.9200,10,RUA DOIS,Serra,Belo Horizonte,MG
-43.9200,-19.9210,30,RUA DOIS,Serra,Belo Horizonte,MG
-44.0000,-19.8000,10,RUA DOIS,Mantiqueira,Belo Horizonte,MG
-44.0000,-19.8010,30,RUA DOIS,Mantiqueira,Belo Horizonte,MG
-43.9386,-19.9191,5,PCA. SETE DE SETEMBRO,,Belo Horizonte,MG
-44.0500,-19.9300,1,RUA DO OUTRO LADO,,Contagem,MG
"""
CENTRE = -19.92083


@pytest.mark.parametrize(
    ("fields", "precision", "lat"),
    [
        ({"street": "Av. Antônio Carlos", "number": "6.627"}, "exact", -19.868),
        ({"street": "Avenida Pres. Antonoi Carlos", "number": "100"}, "exact", -19.86),
        ({"street": "Rua Antônio Carlos", "number": "6627"}, "exact", -19.868),
        ({"street": "R. 25 de Março", "number": "7-9"}, "exact", -19.91),
        ({"street": "Av. Antônio Carlos", "number": "150"}, "approximate", -19.861),
        ({"street": "Av. Antônio Carlos", "number": "100B"}, "approximate", -19.86),
        ({"street": "Av. Antônio Carlos", "number": "9000"}, "street", -19.862),
        ({"street": "Av. Antônio Carlos"}, "street", -19.862),
        ({"street": "Rua Dois", "number": "10", "neighborhood": "Serra"}, "exact", -19.92),
        ({"street": "Rua Dois", "number": "10"}, "city", CENTRE),
        ({"street": "Rua Dois", "number": "20"}, "city", CENTRE),
        ({"street": "Rua 26 de Março", "number": "7"}, "city", CENTRE),
        ({"street": "Rua do Outro Lado", "number": "1"}, "city", CENTRE),
        ({"postcode": "30130-010"}, "postcode", -19.9191),
    ],
)
def test_match_then_locate(load, located, fields, precision, lat):
    load(POINTS)
    location = located(city="Belo Horizonte", **fields)["location"]
    assert (location["precision"], location["lat"]) == (precision, pytest.approx(lat, abs=1e-5))


def test_a_range_is_followed_along_its_line_and_side(load, located):
    load(
        "from;to;interpolation;street;city;state;postcode;geometry\n"
        "200;100;even;N Oak St;;AL;36067;LINESTRING(-86.47 32.46,-86.47 32.462,-86.47 32.47)\n"
        "1;9;odd;Far Rd;Autauga;AL;36067;LINESTRING(-86.6 32.5,-86.6 32.51)\n"
        "101;199;odd;N Oak St;Autauga;AL;36067;LINESTRING(-86.471 32.46,-86.471 32.47)\n"
    )

    def find(street, number):
        return located("US", street=street, number=number, city="Prattville")["location"]

    point = {"lat": 32.465, "lon": -86.47, "bbox": None, "precision": "approximate"}
    assert find("North Oak Street", "125")["lon"] == -86.471
    assert find("North Oak", "150") == point
    assert find("Far Road", "1")["precision"] == "approximate"  # in the town by its ZIP code
    assert find("South Oak Street", "150")["precision"] == "city"
    assert find("North Oak Avenue", "150")["precision"] == "city"


@pytest.mark.parametrize(
    ("country", "one", "other"),
    [
        ("DE", "Münchner Straße", "Muenchnerstr."),
        ("US", "Fifth Avenue NW", "Northwest 5th Ave"),
        ("US", "St. Marks Pl", "Saint Marks Place"),
        ("FR", "bd du Gal de Gaulle", "Boulevard du Général-de-Gaulle"),
        ("BR", "R. Dois Mil e Trinta", "Rua 2030"),
    ],
)
def test_spellings_of_one_street(country, one, other):
    assert parse_street(one, country) == parse_street(other, country)


@pytest.mark.parametrize(
    "text", ["1205", "1.205", "1 205", "1'205", "1.205E+03", "1205.0", "nº 1205"]
)
def test_spellings_of_one_number(text):
    assert parse_number(text) == (1205, "")


@given(st.text(), st.sampled_from(described_countries()))
def test_any_text_parses(text, country):
    assert parse_street(text, country).core == parse_street(text, country).core.strip()
    assert (number := parse_number(text)) is None or 0 <= number.value < 10**7

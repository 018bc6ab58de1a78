"""Page records for the tests of the index, the search and the page."""

from focused.urls import site_of

CLINICS = "clinics"


def page(url, title, text, **fields):
    url = url if "://" in url else f"https://{url}"
    return {
        "crawl": CLINICS,
        "url": url,
        "site": site_of(url + "/"),
        "status": 200,
        "title": title,
        "text": text,
        "language": "en",
        "score": 0.5,
        "relevant": True,
        "duplicate_of": None,
        "hit_count": None,
        "search_forms": [],
        "phones": [],
        "addresses": [],
        **fields,
    }


def address(name, street, number, lat, lon, precision="exact", city="Belo Horizonte"):
    blank = ("start", "end", "complement", "neighborhood", "postcode", "phone", "category")
    return dict.fromkeys(blank) | {
        "text": f"{street}, {number}, {city}",
        "source": "text",
        "pattern": "address+city",
        "completeness": "incomplete",
        "name": name,
        "street": street,
        "number": number,
        "city": city,
        "state": "MG",
        "country": "BR",
        "location": {"lat": lat, "lon": lon, "bbox": None, "precision": precision},
    }


SMILE = address("Smile", "Rua da Bahia", "100", -19.9200, -43.9380)
TEETH = address("Teeth", "Avenida Brasil", "20", -19.9260, -43.9300, "street")
PETS = address("Pets", "Rua Halfeld", "5", -21.7600, -43.3500, "city", "Juiz de Fora")
FORM = {"action": "https://guide.example.org/find", "method": "GET", "query_field": "q"}

LIBRARY = [
    page("smile.com/", "Smile Dental Clinic", "We care for your teeth.", addresses=[SMILE]),
    page("smile.com/print", "Smile Dental Clinic", "We care.", duplicate_of="https://smile.com/"),
    page("smile.com/team", "Our team", "Ten people staff the dental clinic.", addresses=[TEETH]),
    page("guide.org/", "City guide", "Clinics for dental care and more.", search_forms=[FORM]),
    page("pets.com/", "Pets", "An animal clinic with a dental ward.", addresses=[PETS], score=0.1),
    page("sorriso.com.br/", "Clínica São João", "Odontologia e coração.", language="pt"),
    page("ha.jp/", "案内", "東京の歯科医院です。猫もいます。", language="ja"),
    page("beijing.cn/", "首页", "欢迎来到北京大学图书馆", language="zh"),
    page(
        "code.org/java",
        "Java",
        "Java is a programming language. Its compiler turns source code into bytecode.",
        crawl="java",
    ),
    page(
        "atlas.org/java",
        "Java",
        "Java is an island with a tropical climate, a volcano chain and a large population.",
        crawl="java",
    ),
]

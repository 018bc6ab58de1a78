import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from focused.errors import InputError
from focused.store import open_store
from focused.store.places import PatternCount
from focused.urls import site_of


def at(lat, lon, precision="exact"):
    return {"lat": lat, "lon": lon, "bbox": None, "precision": precision}


def address(name="Clínica Sorriso", **fields):
    return {
        "name": name,
        "street": "Av. Afonso Pena",
        "number": "1500",
        "city": "Belo Horizonte",
        "state": "MG",
        "country": "BR",
        "pattern": "address+city",
        "location": at(-19.92, -43.93),
        **fields,
    }


def page(url, *addresses, **fields):
    url = f"https://{url}"
    known = {"crawl": "c", "url": url, "site": site_of(url), "title": "", "text": "", "status": 200}
    return {**known, "score": 0.5, "relevant": True, "addresses": list(addresses), **fields}


def names(store, **filters):
    return sorted(place["name"] for place in store.places.find(**filters))


def test_mentions_merge_across_pages_and_sites(store):
    own = address(street="Avenida Afonso Pena", postcode="30130-005", phone="+553135550101")
    listed = address("CLINICA SORRISO LTDA", number="1.500", category="Dentist")
    listed["location"] = at(-19.8, -43.9, "city")
    store.save_pages([page("a.com/", own, score=0.9), page("a.com/x", own)])
    store.save_pages([page("guide.com/1", listed, address(None))])
    (place,) = store.places.find()
    assert place["name"] == "Clínica Sorriso"
    assert place["category"] == "Dentist"
    assert place["address"].endswith("Afonso Pena, 1500, Belo Horizonte - MG, 30130-005")
    assert place["phones"] == ["+553135550101"]
    assert (place["lat"], place["lon"], place["precision"]) == (-19.92, -43.93, "exact")
    assert place["urls"] == ["https://a.com/", "https://a.com/x", "https://guide.com/1"]
    assert (place["pages"], place["sites"]) == (3, ["a.com", "guide.com"])


def test_places_follow_changed_and_gone_pages(store):
    store.save_pages([page("a.com/", address()), page("b.com/", address())])
    before = store.places.find()
    store.save_pages([page("a.com/", address())])
    assert store.places.find() == before

    store.save_pages([page("a.com/", address(number="9", location=at(10, 10)))])
    assert {p["number"]: p["urls"] for p in store.places.find()} == {
        "9": ["https://a.com/"],
        "1500": ["https://b.com/"],
    }
    store.save_pages([page("b.com/", address(), change="gone")])
    assert [place["number"] for place in store.places.find()] == ["9"]
    assert store.places.find(near=(-19.92, -43.93)) == []
    store.save_pages([page("a.com/")])
    assert store.places.count() == 0


def test_the_last_record_of_a_page_in_one_batch_wins(store):
    store.save_pages([page("a.com/", address("Old")), page("a.com/", address("New"))])
    assert names(store) == ["New"]


def test_partial_addresses_and_error_pages_make_no_place(store):
    store.save_pages([page("a.com/", address(street=None)), page("b.com/", address(), status=404)])
    assert store.places.find() == []


def test_queries_by_radius_box_and_city(store):
    places = [
        address("Centre"),
        address("North", number="2", location=at(-19.90, -43.93)),
        address("Corner", number="3", location=at(-19.90, -43.91)),
        address("Paulista", number="4", city="São Paulo", state="SP", location=at(-23.5, -46.6)),
        address("Nowhere", number="5", location=None),
        address("Broken", number="6", city=None, location=at(95, 200)),
    ]
    store.save_pages([page("guide.com/", *places)])
    near = store.places.find(near=(-19.92, -43.93), radius_km=2.5)
    assert [(p["name"], p["distance_km"]) for p in near] == [("Centre", 0), ("North", 2.224)]
    assert names(store, box=(-43.935, -19.91, -43.90, -19.89)) == ["Corner", "North"]
    assert names(store, box=(-180, -90, 180, 90)) == ["Centre", "Corner", "North", "Paulista"]
    assert names(store, city="sao paulo") == names(store, city="São Paulo/SP") == ["Paulista"]
    for typed in ("SAO PAULO SP", "São Paulo, São Paulo", "São Paulo, Brazil", "sao paulo, br"):
        assert names(store, city=typed) == ["Paulista"]
    assert names(store, city="São Paulo, RS") == names(store, city="São Paulo, Portugal") == []
    assert names(store, city="Belo Horizonte - MG") == ["Centre", "Corner", "North", "Nowhere"]
    assert names(store, near=(-19.92, -43.93), radius_km=900, city="São Paulo") == ["Paulista"]
    assert len(store.places.find(limit=2)) == 2
    with pytest.raises(InputError, match="south below north"):
        store.places.find(box=(0, 10, 1, 5))


def test_spatial_queries_agree_with_a_scan_anywhere_on_the_globe(store):
    rng = random.Random(1)
    points = [(rng.uniform(-90, 90), rng.uniform(-180, 180)) for _ in range(150)]
    spread = [address(str(n), number=str(n), location=at(*p)) for n, p in enumerate(points)]
    store.save_pages([page("a.com/", *spread)])
    for _ in range(12):
        west, east = rng.uniform(-180, 180), rng.uniform(-180, 180)
        south, north = sorted((rng.uniform(-90, 90), rng.uniform(-90, 90)))
        assert names(store, box=(west, south, east, north)) == sorted(
            str(n)
            for n, (lat, lon) in enumerate(points)
            if south <= lat <= north and (lon - west) % 360 <= (east - west) % 360
        )
        radius = rng.uniform(500, 9000)
        everywhere = store.places.find(near=(south, west), radius_km=30_000)
        assert len(everywhere) == len(points)
        within = sorted(place["name"] for place in everywhere if place["distance_km"] <= radius)
        assert names(store, near=(south, west), radius_km=radius) == within


def test_a_place_is_not_found_at_the_city_centre_of_a_vaguer_mention(store):
    vague = address(location=at(-19.0, -43.0, "city"))
    store.save_pages([page("a.com/", address()), page("b.com/", vague)])
    assert store.places.find(near=(-19.0, -43.0), radius_km=5) == []
    assert store.places.find(near=(-19.92, -43.93))[0]["pages"] == 2


def test_a_city_centre_gives_no_distance_and_comes_last(store):
    vague = [address(name, number=name, location=at(-19.9, -43.9, "city")) for name in "12"]
    store.save_pages([page("a.com/", *vague, address())])
    found = store.places.find(near=(-19.9, -43.9))
    assert [place["distance_km"] for place in found] == [3.845, None, None]


def test_queries_by_crawl_and_by_pages(store):
    store.save_pages([page(f"a.com/{n:02}", address()) for n in range(30)])
    store.save_pages([page("b.com/", address("Other", phone="+553135550102"), crawl="d")])
    assert names(store, crawl="d") == ["Other"]
    (place,) = store.places.find(urls=["https://a.com/29", "https://a.com/none"])
    assert (place["urls"], place["pages"]) == (["https://a.com/29"], 30)
    assert store.places.find(urls=[]) == []
    assert len(store.places.find(crawl="c")[0]["urls"]) == 20
    assert len(store.places.page_urls(near=(-19.92, -43.93))) == 31


def test_a_topical_sites_contact_page_counts_but_its_other_pages_do_not(store):
    off = {"relevant": False, "score": 0}
    store.save_pages(
        [
            page("clinic.com/"),
            *(page(f"clinic.com/news/{n}", **off) for n in range(9)),
            page("clinic.com/p?id=3", address("Clinic"), title="Fale conosco", **off),
            page("guide.com/dentists", address("Listed", number="2")),
            page("guide.com/bakeries", address("Listed bakery", number="3"), **off),
            page("bakery.com/", **off),
            page("bakery.com/contact", address("Bakery", number="4"), **off),
        ]
    )
    assert names(store, relevant=True) == ["Clinic", "Listed"]
    assert names(store, relevant=False) == ["Bakery", "Listed bakery"]


def test_a_page_lends_its_phones_only_to_its_one_place(store):
    phones = ["+553135550109"]
    one = page("a.com/", address("One"), phones=phones)
    two = page("b.com/", address("A"), address("B"), phones=phones)
    three = page("c.com/", address("C", number="1"), address("C", number="2"), phones=phones)
    store.save_pages([one, two, three])
    assert {p["name"]: p["phones"] for p in store.places.find()} == {
        "One": phones,
        "A": [],
        "B": [],
        "C": [],
    }


def test_page_text_stays_text(store):
    name = "$name'); DROP TABLE pages;--\x00\""
    store.save_pages([page("a.com/", address(name, street="$where", city="$city"))])
    assert names(store, city="$city") == [name]


def test_patterns_and_sites_are_counted(store):
    phone = address(street=None, pattern="phone", location=None)
    rough = address(location=at(1, 1, "city"))
    pages = [page("a.com/", address(), rough, phone), page("a.com/x", phone, relevant=False)]
    store.save_pages([*pages, page("a.com/y"), page("a.com/z", address(), crawl="d")])
    assert store.places.patterns("c") == {
        "address+city": PatternCount(pages=1, extracted=2, geocoded=2, on_street=1),
        "phone": PatternCount(pages=2, extracted=2, geocoded=0, on_street=0),
        "any": PatternCount(pages=2, extracted=4, geocoded=2, on_street=1),
    }
    assert store.places.sites("c") == [("c", "a.com", 3, 2, 1.5, True)]


def test_saved_files_have_no_site(store):
    store.save_pages([{**page("a.com/", address()), "url": "file:///a.html", "site": None}])
    assert [(p["urls"], p["sites"]) for p in store.places.find()] == [(["file:///a.html"], [])]
    assert store.places.sites(None) == [("c", None, 1, 1, 0.5, False)]


def test_workers_that_write_at_once_make_one_place(store, store_location):
    def work(worker):
        with open_store(store_location) as own:
            for n in range(10):
                own.save_pages([page(f"w{worker}.com/{n}", address()), page("a.com/", address())])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert [place["pages"] for place in store.places.find()] == [41]

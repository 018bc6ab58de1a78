"""CPU time of the repository of places: saving pages, and reading the places back.

python benchmarks/places.py [--pages N] [--mongo URI]
"""

import argparse
import random
import tempfile
import time
import uuid
from pathlib import Path

from focused.export.places import write_places
from focused.store import open_store

BATCH = 25


def address(number, name, rng):
    point = {"lat": -19.9 + rng.random() / 5, "lon": -43.9 + rng.random() / 5}
    return {
        "name": name,
        "street": f"Avenida Presidente Nome{number // 40} da Silva{number // 40}",
        "number": str(number % 40),
        "postcode": "30130-005",
        "city": "Belo Horizonte",
        "state": "MG",
        "country": "BR",
        "phone": f"+55313{number:07}",
        "pattern": "address+city+postcode",
        "location": {**point, "bbox": None, "precision": "exact"},
    }


def one_footer(n):
    return [address(1, "Clínica Sorriso", random.Random(1))]


def new_place_on_each_page(n):
    return [address(n, f"Clínica {n}", random.Random(n))]


def measure(location, addresses, pages, folder):
    with open_store(location) as store:
        costs = []
        for start in range(0, pages, BATCH):
            records = [
                {"crawl": "c", "url": f"https://a.com/{n}", "site": "a.com", "title": f"Page {n}"}
                | {"score": 0.5, "relevant": True, "addresses": addresses(n)}
                for n in range(start, start + BATCH)
            ]
            with store.transaction():
                store.pages.put(records)
                began = time.process_time()
                store.places.update(records)
                costs.append((time.process_time() - began) / BATCH * 1000)
        tenth = max(1, len(costs) // 10)
        first, last = sum(costs[:tenth]) / tenth, sum(costs[-tenth:]) / tenth
        print(f"{addresses.__name__}: {first:.3f} ms a page at first, {last:.3f} at the end")
        for what, work in {
            "all places": store.places.find,
            "within 1 km": lambda: store.places.find(near=(-19.87, -43.73), radius_km=1),
            "on one page": lambda: store.places.find(urls=["https://a.com/7"]),
        }.items():
            began = time.process_time()
            found = len(work())
            print(f"  {what}: {found:,} in {time.process_time() - began:.3f} s")
        places = store.places.find()
        for name in ("places.csv", "places.xlsx"):
            began = time.process_time()
            write_places(places, folder / name)
            print(f"  {name}: {time.process_time() - began:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--mongo", metavar="URI", help="a server, whose own time is not counted")
    options = parser.parse_args()
    for addresses in (one_footer, new_place_on_each_page):
        with tempfile.TemporaryDirectory() as folder:
            name = f"benchmark_{uuid.uuid4().hex}"
            location = f"{options.mongo}/{name}" if options.mongo else f"{folder}/{name}.db"
            measure(location, addresses, options.pages, Path(folder))
            if options.mongo:
                import pymongo

                with pymongo.MongoClient(options.mongo) as client:
                    client.drop_database(name)


if __name__ == "__main__":
    main()

"""What a page that is fetched again takes over from its stored record."""

from __future__ import annotations

from focused.geo.gazetteer.relocating import rank_of
from focused.store import Record

_ADDRESS_KEY = ("street", "number", "postcode", "city", "country")


def keep_better_locations(record: Record, stored: Record) -> None:
    """`focused geocode` may have placed an address better than a crawl can."""
    known = {_key(address): address["location"] for address in stored["addresses"]}
    for address in record["addresses"]:
        if rank_of(location := known.get(_key(address))) < rank_of(address["location"]):
            address["location"] = location


def date_unchanged(record: Record, stored: Record) -> None:
    """The same page may be judged or placed anew, which `export --since` has to pass on."""
    if record["change"] == "unchanged":
        is_same = _verdict(record) == _verdict(stored)
        record["changed_at"] = stored["changed_at"] if is_same else record["fetched_at"]


def _key(address: Record) -> tuple[object, ...]:
    return tuple(address[part] for part in _ADDRESS_KEY)


def _verdict(record: Record) -> object:
    locations = [address["location"] for address in record["addresses"]]
    return record["relevant"], record["duplicate_of"], locations

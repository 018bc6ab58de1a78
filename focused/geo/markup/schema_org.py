"""Entities from schema.org items, in JSON-LD's form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from focused.geo.markup.entities import MAX_ENTITIES, Entity, category_of, clean

Item = dict[str, Any]
MAX_ITEMS = 20_000


def read_items(documents: Iterable[object]) -> list[Entity]:
    items = list(_walk(documents))
    by_id = {
        item["@id"]: item
        for item in items
        if isinstance(item.get("@id"), str) and item.keys() - {"@id", "@type"}
    }

    def values(item: Item, name: str) -> list[Any]:
        found = _as_list(item.get(name))
        return [by_id.get(str(v.get("@id")), v) if isinstance(v, dict) else v for v in found]

    owned = {id(value) for item in items if "address" in item for value in values(item, "address")}
    entities = []
    for item in items:
        if id(item) in owned:
            continue
        if "address" in item:
            addresses = values(item, "address")
        elif "streetAddress" in item or "telephone" in item:
            addresses = [item]
        else:
            continue
        for address in addresses[:MAX_ENTITIES]:
            entity = _entity(
                item, address if isinstance(address, dict) else {"streetAddress": address}
            )
            if len(addresses) == 1:
                _add_point(entity, next(iter(values(item, "geo")), item), item)
            for contact in values(item, "contactPoint")[:10]:
                entity.phones += _phones(contact) if isinstance(contact, dict) else []
            entities.append(entity)
        if len(entities) >= MAX_ENTITIES:
            break
    return entities


def site_names(documents: Iterable[object]) -> Iterator[str]:
    for item in _walk(documents):
        if "WebSite" in _as_list(item.get("@type")) and (name := _text(item, "name")):
            yield name


def _walk(documents: Iterable[object]) -> Iterator[Item]:
    pending = list(documents)[::-1]
    for _ in range(MAX_ITEMS):
        if not pending:
            return
        value = pending.pop()
        if isinstance(value, dict):
            yield value
            pending += [v for v in reversed(value.values()) if isinstance(v, dict | list)]
        elif isinstance(value, list):
            pending += reversed(value)


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(item: Item, name: str) -> str | None:
    for value in _as_list(item.get(name))[:1]:
        return clean(value.get("name", value.get("@value")) if isinstance(value, dict) else value)
    return None


def _phones(item: Item) -> list[str]:
    return list(filter(None, map(clean, _as_list(item.get("telephone"))[:10])))


def _entity(item: Item, address: Item) -> Entity:
    lines = filter(None, map(clean, _as_list(address.get("streetAddress"))[:4]))
    return Entity(
        name=_text(item, "name") or _text(item, "legalName"),
        category=category_of(_as_list(item.get("@type"))),
        street=", ".join(lines) or None,
        city=_text(address, "addressLocality"),
        state=_text(address, "addressRegion"),
        postcode=_text(address, "postalCode"),
        country=_text(address, "addressCountry"),
        phones=_phones(address) + (_phones(item) if item is not address else []),
    )


def _add_point(entity: Entity, geo: object, item: Item) -> None:
    if isinstance(geo, dict):
        entity.latitude, entity.longitude = _text(geo, "latitude"), _text(geo, "longitude")
    entity.map_url = _text(item, "hasMap")

"""The frame that every sample page shares."""

from __future__ import annotations

import functools
import tomllib
from collections.abc import Iterable, Mapping
from html import escape
from importlib import resources
from typing import Any

Spec = Mapping[str, Any]  # a site's table in sites.toml


@functools.cache
def content() -> dict[str, Any]:
    return tomllib.loads(_read("sites.toml"))


@functools.cache
def _read(name: str) -> str:
    return resources.files("focused.demo").joinpath(name).read_text("utf-8")


def say(site: Spec, word: str) -> str:
    return str(content()["words"][site["language"]][word])


def link(url: str, label: str) -> str:
    return f'<a href="{escape(url)}">{escape(label)}</a>'


def cards(items: Iterable[str]) -> str:
    return '<ul class="cards">' + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def page(
    site: Spec,
    heading: str | None,
    body: str,
    *,
    menu: Mapping[str, str] | None = None,
    footer: str = "",
    head: str = "",
) -> str:
    """A whole document. The heading is text, and the other parts are HTML."""
    title = f"{heading} | {site['name']}" if heading else site["name"]
    links = {"/": say(site, "home"), **(menu or {})}
    return f"""<!doctype html>
<html lang="{site["language"]}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>:root {{ --colour: {site["colour"]}; }} {_read("style.css")}</style>
{head}
</head>
<body>
<header>
<strong>{escape(site["name"])}</strong>
<nav>{" ".join(link(*item) for item in links.items())}</nav>
</header>
<main>
<h1>{escape(heading or site["name"])}</h1>
{body}
</main>
<footer>{footer}<p>{say(site, "notice")}</p></footer>
</body>
</html>
"""

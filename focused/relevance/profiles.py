"""A user's profession as a set of words, which tips ambiguous queries their way."""

from __future__ import annotations

import codecs
import functools
import re
import tomllib
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from focused.errors import InputError
from focused.text import words

MAX_CHARACTERS = 20_000
MAX_WORDS = 120
CUSTOM = "custom"

# What people say about themselves whatever their trade.
_FILLER = frozenset(
    words(
        """a about all also am an and any are as at be been but by can do does for from had has have
        he her his how i if in interested into is it its like looking mainly me more most mostly my
        no not of on or our she so some such than that the their them there these they this to up us
        very want was we were what when where which who will with work working works would you your
        com da das de del der des die do dos e el em en et eu ich je la las le les los mit na o os
        para por que sou soy um uma un una und une y"""
    )
)
_LOOKS_LIKE_PATH = re.compile(r"(?:[.~]{0,2}/|[A-Za-z]:\\)\S*|\S+\.(?:txt|md|csv|toml)", re.I)


@dataclass(frozen=True, slots=True)
class Profile:
    """`name` is a built-in profession or "custom". `words` are folded, distinct and unstemmed."""

    name: str
    words: tuple[str, ...]


def professions() -> list[str]:
    """The names of the built-in profiles."""
    return sorted({profile.name for profile in _built_in().values()})


def load_profile(text: str, *, allow_files: bool = True) -> Profile:
    """A built-in profession, a text file, or a description in the user's own words.

    A description that names a profession ("a nurse on a cancer ward") gains that profession's
    words. Input that came over a network needs `allow_files=False`: it is then always a text.
    """
    text = text.strip()
    if known := _profession(text):
        return known
    if allow_files and _is_file(text):
        return load_profile(_read(Path(text).expanduser()), allow_files=False)
    if allow_files and _LOOKS_LIKE_PATH.fullmatch(text):
        raise InputError(f"the profile file {text} does not exist")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a profile may have {MAX_CHARACTERS:,} characters at most")
    return _described(text)


def portable_profile(text: str, folder: Path = Path()) -> str:
    """The same profile in a form that needs no file. A relative path starts from `folder`."""
    text = text.strip()
    path = text if text.startswith("~") else str(folder / text)
    if _profession(text) or not (source := next(filter(_is_file, (path, text)), None)):
        load_profile(text)  # refuses a file that is missing
        return text
    content = _read(Path(source).expanduser())
    load_profile(content, allow_files=False)
    found = words(content)
    return " ".join(found) + "," * (len(found) == 1)  # a lone word might name a file


def _profession(text: str) -> Profile | None:
    return _built_in().get(" ".join(words(text))) if len(text) <= 100 else None


def _described(text: str) -> Profile:
    own = [word for word in words(text) if word not in _FILLER and not word.isdigit()]
    if not own:
        raise InputError(
            "the profile has no telling words: describe your work, or name one of "
            + ", ".join(professions())
        )
    rest = f" {' '.join(own)} "
    borrowed: list[str] = []
    # Longest first, so that a software engineer is not also taken for an engineer.
    for name in sorted(_built_in(), key=len, reverse=True):
        if f" {name} " in rest:
            rest = rest.replace(f" {name} ", " ")
            borrowed += _built_in()[name].words
    return Profile(CUSTOM, tuple(dict.fromkeys(own + borrowed))[:MAX_WORDS])


def _is_file(text: str) -> bool:
    try:
        return bool(text) and Path(text).expanduser().is_file()
    except (OSError, RuntimeError, ValueError):  # Too long for a path, or not one at all.
        return False


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(4 * MAX_CHARACTERS + 8)
    except OSError as error:
        raise InputError(f"cannot read the profile file {path}: {error.strerror}") from error
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data:
        raise InputError(f"the profile file {path} is not plain text")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


@functools.cache
def _built_in() -> dict[str, Profile]:
    source = resources.files("focused.relevance").joinpath("professions.toml").read_text("utf-8")
    by_name = {}
    for name, entry in tomllib.loads(source).items():
        profile = Profile(name, tuple(dict.fromkeys(words(entry["words"]))))
        by_name.update(dict.fromkeys([name, *entry["also"]], profile))
    return by_name

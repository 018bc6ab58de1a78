"""Bytes to text. A declared charset is only evidence: sites often state a wrong one."""

from __future__ import annotations

import re

from w3lib.encoding import http_content_type_encoding, resolve_encoding

from focused.text.tables import WINDOWS_FALLBACK, unicode_encoding

_DECLARATION = re.compile(
    rb"""<(?:meta[^<>]{0,200}?charset|\?xml[^<>]{0,80}?encoding)\s*=[\s"']*([\w:-]+)""", re.I
)
_DECLARATION_REACH = 16_384
_NON_ASCII_RUN = re.compile(rb"[\x80-\xff][^<>]*")
_NON_ASCII_WORD = re.compile(rb"[\x80-\xff]{4}")
_SAMPLE_BYTES = 4096
# Marks of a wrong decoding: unassigned bytes, controls, signs in words, mixed scripts.
_GARBLED = re.compile(
    r"[\ufffd\x80-\x9f]|(?<=[^\W\d])[¡-¬¯-³¶¸¹¼-¿÷×](?=[^\W\d])"
    r"|(?<=[a-z]{2})[\u0370-\u0e7f]|(?<=[a-z])[\u3400-\ud7ff](?=[a-z])"
)
_ENOUGH_TO_OVERRULE = 6  # letters on which the declaration and the detector differ
_MAX_STRAY_BYTES = 100_000  # each costs a call into Python

_WESTERN = "cp1252"
_LATIN = frozenset(
    {_WESTERN, "cp1250", "cp1254", "cp1257", "cp1258", "iso8859-2", "iso8859-4", "iso8859-13"}
)
_SUPERSETS = {"gbk": "gb18030", "big5": "big5hkscs"}
_MULTIBYTE = frozenset({"gb18030", "big5hkscs", "cp932", "cp949", "euc_jp"})


def decode(body: bytes, content_type: str | None) -> tuple[str, str]:
    """The text and the name of its encoding."""
    data, encoding = to_utf8(body, content_type)
    return data.decode(), encoding


def to_utf8(body: bytes, content_type: str | None) -> tuple[bytes, str]:
    """The body in valid UTF-8, and the encoding that it came in."""
    marked = unicode_encoding(body[:400])
    if marked == "utf-8-sig":  # a template's mark may precede text in another encoding
        body = body[3:]
    elif marked:
        return body.decode(marked, "replace").encode(), marked
    if body.isascii():
        if b"\x1b" in body and b"\x1b$B" in body:
            return body.decode("iso2022_jp_ext", "replace").encode(), "iso2022_jp"
        # It tells in which encoding the site expects its forms and queries.
        return body, next(iter(_declared(body, content_type)), "utf-8")
    try:
        body.decode()
    except UnicodeDecodeError:
        text, encoding = _decode_legacy(body, _declared(body, content_type))
        return text.encode(), encoding
    return body, "utf-8"


def _declared(body: bytes, content_type: str | None) -> list[str]:
    """The legacy encodings that the header and the markup name."""
    match = _DECLARATION.search(body, 0, _DECLARATION_REACH)
    names = http_content_type_encoding(content_type), match and resolve_encoding(match[1].decode())
    return [_SUPERSETS.get(name, name) for name in names if name and _extends_ascii(name)]


def _extends_ascii(encoding: str) -> bool:
    """Python also knows codecs such as "hex", "idna" and "unicode_escape"."""
    try:
        probe = b"<a>\\n+A-\xe9".decode(encoding, "replace")
    except (LookupError, ValueError):
        return False
    return probe.startswith("<a>\\n+A-") and not encoding.startswith("utf")


def _decode_legacy(body: bytes, declared: list[str]) -> tuple[str, str]:
    valid = body.decode("utf-8", "ignore")
    stray = len(body) - len(valid.encode())
    sequences = len(valid) - len(valid.encode("ascii", "ignore"))
    can_mix = sequences > 0 and stray < _MAX_STRAY_BYTES
    # Legacy Chinese and Thai form valid sequences by chance, but fewer than they leave stray.
    if sequences > 2 * stray:
        return body.decode("utf-8", WINDOWS_FALLBACK if can_mix else "replace"), "utf-8"
    sample = _sample(body)
    if can_mix and _mixes_utf8_and_western(sample):
        return body.decode("utf-8", WINDOWS_FALLBACK), "utf-8" if sequences >= stray else _WESTERN
    detected = _detect(sample)
    encoding = next((name for name in declared if _stands(name, detected, sample)), detected)
    if detected in declared:
        encoding = detected
    return body.decode(encoding, "replace"), encoding


def _sample(body: bytes) -> bytes:
    """The first stretches of text that are not ASCII, each with the start of its first word."""
    sample = b""
    for match in _NON_ASCII_RUN.finditer(body):
        before = body[max(0, match.start() - 12) : match.start()].rpartition(b">")[2]
        sample += b" " + before.rpartition(b"<")[2] + match[0][:_SAMPLE_BYTES].rstrip()
        if len(sample) > _SAMPLE_BYTES:
            break
    return sample


def _mixes_utf8_and_western(sample: bytes) -> bool:
    """Whether what is valid UTF-8 reads as Western text, and the rest as lone accents."""
    text = sample.decode("utf-8", "surrogateescape")
    valid = re.findall("[^\0-\x7f\udc80-\udcff]", text)
    western = sum(character < "\u0100" or "\u2010" <= character <= "\u2122" for character in valid)
    return western >= 0.8 * len(valid) and not re.search("[\udc80-\udcff]{4}", text)


def _detect(sample: bytes) -> str:
    from chardetng_py.detector import EncodingDetector  # type: ignore[import-untyped]

    detector = EncodingDetector()
    detector.feed(sample + b" " * (len(sample) < _SAMPLE_BYTES), last=False)
    name = detector.guess(tld=None, allow_utf8=False)
    encoding = resolve_encoding(name.replace("windows-874", "cp874")) or _WESTERN
    western = sample.decode(_WESTERN, "replace")
    # It takes a lone "©" or "»" for a Czech letter.
    only_signs = not re.search(r"[^\W\d\0-\x7f]", western) and not _GARBLED.search(western)
    return _WESTERN if only_signs and encoding in _LATIN else encoding


def _stands(declared: str, detected: str, sample: bytes) -> bool:
    """Whether a declaration holds against the detector's guess."""
    stated, guessed = sample.decode(declared, "replace"), sample.decode(detected, "replace")
    if declared in _MULTIBYTE and 0 < stated.count("\ufffd") <= len(stated) / 100 + 1:
        # One damaged character makes the detector rule out the right encoding.
        return len(sample) - len(stated) > 10 * stated.count("\ufffd")
    if len(_GARBLED.findall(stated)) > len(_GARBLED.findall(guessed)):
        return False
    if declared == _WESTERN and detected not in _LATIN and _NON_ASCII_WORD.search(sample):
        return False
    if declared != _WESTERN and detected in _LATIN and declared in _LATIN | {"iso8859-15"}:
        return True  # nobody states these by default, and they are hard to tell apart
    differing = sum(a != b and b.isalpha() for a, b in zip(stated, guessed, strict=False))
    return differing < _ENOUGH_TO_OVERRULE

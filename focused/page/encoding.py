"""Bytes to text."""

from __future__ import annotations

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom


def decode(body: bytes, content_type: str | None) -> tuple[str, str]:
    """The text and the name of its encoding."""
    encoding, mark = read_bom(body)
    if encoding and mark:
        return body[len(mark) :].decode(encoding, "replace"), encoding
    try:
        return body.decode("utf-8"), "utf-8"
    except UnicodeDecodeError:
        declared = http_content_type_encoding(content_type) or html_body_declared_encoding(body)
    encoding = declared if declared and not declared.startswith("utf") else "cp1252"
    return body.decode(encoding, "replace"), encoding

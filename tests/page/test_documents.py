import pytest

from focused.page import PageLimits, UnreadablePage, parse_page


def pdf(*pages, trailer=b""):
    """PDFium rebuilds the table of offsets that this leaves out."""
    link = b"<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(http://b.org/more)>>>>"
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * n) for n in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Kids[%s]/Count %d>>" % (kids, len(pages))]
    for text in pages:
        lines = b"".join(b"(%s)'" % line for line in text.encode("cp1252").splitlines())
        stream = b"BT/F 12 Tf 14 TL 50 700 Td %s ET" % lines
        objects += [
            b"<</Type/Page/MediaBox[0 0 600 800]/Contents %d 0 R/Annots[%s]"
            b"/Resources<</Font<</F %s>>>>>>" % (len(objects) + 2, link, font),
            b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream),
        ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def test_text_title_and_links_whatever_the_content_type():
    body = b"\n" + pdf("Clínica <Sol>\nRua Ipê, 12", "den-\ntista")
    page = parse_page(body, content_type="text/html")
    assert (page.title, page.text) == ("Clínica <Sol>", "Clínica <Sol>\nRua Ipê, 12\ndentista")
    assert [link.url for link in page.links] == ["http://b.org/more"]


@pytest.mark.parametrize("limits", [PageLimits(max_pdf_pages=1), PageLimits(max_seconds=0)])
def test_limits_leave_a_reason(limits):
    page = parse_page(pdf("one", "two"), limits=limits)
    assert (page.text, page.notes) == ("one", ("only the first 1 of 2 pages were read",))


def test_a_scan_says_so():
    assert "scan" in parse_page(pdf("")).notes[0]


def test_unreadable_ones_name_the_cause():
    lock = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % ((b"x" * 32,) * 2)
    with pytest.raises(UnreadablePage, match="locked"):
        parse_page(pdf("one", trailer=lock))
    with pytest.raises(UnreadablePage, match="damaged"):
        parse_page(pdf("one")[:60])
    with pytest.raises(UnreadablePage, match="larger than 99 bytes"):
        parse_page(pdf("one"), limits=PageLimits(max_pdf_bytes=99))

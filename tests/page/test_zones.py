import pytest

from focused.page import parse_page

PROSE = "Our clinic has treated the teeth of the whole neighbourhood for more than forty years."
LONG = " ".join([PROSE] * 3)
LINKS = [f'<a href="/{name}">{name}</a>' for name in ("Home", "About", "Prices", "Contact")]
LIST = "<ul>" + "".join(f"<li>{link}" for link in LINKS) + "</ul>"
NAMES = "Home\nAbout\nPrices\nContact"


def parse(markup):
    return parse_page(markup.encode(), url="http://a.org/")


@pytest.mark.parametrize(
    "frame",
    [
        f"<header>Acme<nav>{LIST}</nav></header>@<aside>Ads</aside><footer>1 Oak St</footer>",
        f'<div id="mainNav">{LIST}</div>@<div class="site-footer__x footer">1 Oak St</div>',
        f'<div role="navigation">{LIST}</div>@<div role="contentinfo">1 Oak St</div>',
        f"{LIST}@{LIST}<p>© 2020 Acme<p>1 Oak St",
        f"<table><tr><td>{' | '.join(LINKS)}<td>@</table>All rights reserved. 1 Oak St",
        f"<div>Call us{LIST}</div><main>@</main><div>1 Oak St{LIST}</div>",
        f'<div class="sidebar"><nav>{LIST}</nav>@</div><footer>1 Oak St</footer><div>Close</div>',
        f"<header><nav>{LIST}</nav>@<footer>1 Oak St</footer>",
        '<body class="menu hidden"><div class="footer"><main>@</main></div><footer>1 Oak St',
    ],
)
def test_content_without_its_frame(frame):
    page = parse(frame.replace("@", f"<h1>Dentists</h1><p>{LONG} <a href=/more>More</a></p>"))
    assert page.main_text == f"Dentists\n{LONG} More"
    assert "1 Oak St" in page.text
    assert [link.anchor for link in page.links if link.zone == "main"] == ["More"]
    assert not any(block.hidden for block in page.blocks)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"<article><header><h1>A</h1></header>{PROSE}</article>", f"A\n{PROSE}"),
        (f"<main><header><h1>A</h1></header>{PROSE}</main>", f"A\n{PROSE}"),
        (f'<p>{LONG}<div class="header">A</div>{PROSE}', f"{LONG}\nA\n{PROSE}"),
        (f"<h1>A</h1>{LIST}", f"A\n{NAMES}"),
        (f"<p>{PROSE}<h2>See also</h2>{LIST}<p>© 2020", f"{PROSE}\nSee also\n{NAMES}"),
        (f'<p>{LONG} {LONG}<div id="menu">{LONG}</div>', f"{LONG} {LONG}\n{LONG}"),
        (f"<p>Closed.<footer>{LONG}</footer>", "Closed."),
        (f"<p>{PROSE}<select><option>Peru<option>Chile</select>", PROSE),
    ],
    ids=["article", "main", "card", "directory", "see also", "dishes", "long footer", "options"],
)
def test_what_is_content(markup, text):
    assert parse(markup).main_text == text

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from focused.errors import InputError
from focused.page import parse_page
from focused.relevance import Query, Topic, digest_page, score_page
from focused.relevance.digest import Digest
from tests.support.needs import missing


def page(markup):
    return parse_page(f'<meta charset="utf-8">{markup}'.encode(), url="http://a.test/")


def test_query_syntax():
    query = Query.parse('Clínicas of “São Paulo” x-ray -vet -"pet shop"')
    assert query.words == ("clinicas", "x", "ray")
    assert query.phrases == (("sao", "paulo"),)
    assert query.excluded == (("vet",), ("pet", "shop"))


@pytest.mark.parametrize("text", ["", "  ", "-cats", '""', "?!", "a " * 600])
def test_a_query_needs_something_to_look_for(text):
    with pytest.raises(InputError):
        Query.parse(text)


@pytest.mark.parametrize(
    ("query", "markup", "relevant"),
    [
        ("cat", "<title>Cats</title><p>All about the cat.", True),
        ("cat", "<title>Cars</title><p>All about the car.", False),
        ("dental clinik", "<title>Dental clinics</title><p>Welcome", True),
        ("dental clinic", "<title>Eye clinic</title><p>Our clinic is the best clinic.", False),
        ("dental clinic", "<nav><a href=/d>Dental clinic</a></nav><p>A cake recipe.", False),
        ("books", "<form><label>Books</label><input placeholder='Find books'></form>", True),
        ('"new york"', "<title>New York</title><p>New York news", True),
        ('"new york"', "<title>York</title><p>York has a new bridge", False),
        ('"bank of england"', "<title>The Bank of England</title>", True),
        ("jaguar -car", "<title>Jaguar</title><p>The jaguar hunts.", True),
        ("jaguar -car", "<title>Jaguar</title><p>Jaguar makes cars.", False),
        ("the who", "<title>The Who</title><p>A band.", True),
        ("猫", "<title>黒い猫の写真</title>", True),
        ("cat", "", False),
    ],
)
def test_relevance(query, markup, relevant):
    assert score_page(page(markup), Topic(query))[1] is relevant


def test_a_digest_lists_each_followable_url_once_and_survives_deletions():
    markup = "<a href=/a>a</a> <a href=/n rel=nofollow>n</a> <a href=/b>birds</a> <a href=/a>a</a>"
    digest = json.loads(json.dumps(digest_page(page(markup), Topic("bird"))))
    assert [link[0] for link in digest["links"]] == ["http://a.test/a", "http://a.test/b"]
    del digest["links"][0]
    assert Digest(digest).links["name_match"].tolist() == [255]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.text(max_size=20) | st.sampled_from(["birdsxx", "½ ㍿", "%00%ff"]), max_size=6))
def test_any_text_gives_a_score_in_range(texts):
    markup = "".join(f'<p>{text}<a href="/{text}">{text}</a>' for text in texts)
    digest = digest_page(page(markup), Topic('birds "a b" -c', "geographer"))
    assert 0 <= Digest(digest).match.score <= 1
    json.dumps(digest, allow_nan=False)


def test_embeddings_know_what_words_do_not(tmp_path):
    try:
        topic = Topic("birds", semantic="true")
    except InputError as error:
        missing(f"the embedding model ({error})")
    digest = Digest(digest_page(page("<a href=/1>gearbox</a> <a href=/2>sparrow</a>"), topic))
    far, near = digest.link_meanings.astype(np.float32) @ topic.embedder.embed(["birds"])[0]
    assert near > far + 0.2
    with pytest.raises(InputError, match=r"has no model\.onnx"):
        Topic("birds", semantic=str(tmp_path))

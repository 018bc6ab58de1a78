import pytest

from focused.errors import InputError
from focused.probe.categories import read_categories
from focused.probe.subjects import built_in_categories
from tests.probe.browsing import probe
from tests.probe.catalogues import DOCUMENTS, FORM, search
from tests.probe.documents import TOPIC_WORDS, make_documents, true_count

CATEGORIES = {"health": ["cancer", "heart disease"], "saúde": ["câncer"]}


def test_coverage_and_specificity_name_the_subject(catalogue):
    [record] = probe(catalogue().url, "zebra", subjects="built-in")
    health, sports = (sum(true_count(DOCUMENTS, w) for w in ws) for ws in TOPIC_WORDS.values())
    specificity = round(health / (health + sports), 3)
    assert record["subject"] == "health"
    assert record["subjects"][0] == dict(name="health", coverage=health, specificity=specificity)  # noqa: C408


def test_the_queries_are_in_the_language_of_the_site(catalogue):
    pages = {"/": f'<html lang="pt">{FORM}', "/search": search(documents=["futebol"] * 9)}
    assert probe(catalogue(pages).url, "futebol", subjects="built-in")[0]["subject"] == "sports"


def test_a_general_collection_has_no_subject(catalogue):
    site = catalogue({"/search": search(documents=make_documents(1000, topic=None, mean_words=2))})
    [record] = probe(site.url, "zebra", subjects=TOPIC_WORDS)
    assert record["subject"] is None
    assert len(record["subjects"]) == 2


def test_the_cap_cuts_every_category_alike(catalogue):
    [record] = probe(catalogue().url, "zebra", subjects=TOPIC_WORDS, max_queries=5)
    firsts = [true_count(DOCUMENTS, words[0]) for words in TOPIC_WORDS.values()]
    assert [subject["coverage"] for subject in record["subjects"]] == firsts


@pytest.mark.parametrize("language", ["de", "es", "fr", "pt", "xx", None])
def test_every_language_has_the_same_categories(language):
    shape = {name: len(queries) for name, queries in built_in_categories(language).items()}
    assert shape == dict.fromkeys(built_in_categories("en"), 5)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.txt", "# mine\r\nhealth: cancer, heart  disease\r\n\r\nsaúde : câncer,", "utf-16"),
        ("a.csv", "category;query\nhealth;cancer\nsaúde;câncer\nhealth;heart disease", "cp1252"),
        ("a.csv", 'health,"cancer, heart disease"\nsaúde,câncer,,', "utf-8-sig"),
        ("a.toml", 'health = ["cancer", "heart disease"]\n"saúde" = ["câncer"]', "utf-8"),
        ("a.json", '{"health": ["cancer", "heart disease"], "saúde": ["câncer"]}', "utf-8"),
    ],
)
def test_a_file_of_categories(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_categories(str(tmp_path / name)) == CATEGORIES


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("absent.toml", "does not exist"),
        ("health: cancer", "at least two"),
        ("health: cancer\nlaw:", "'law' lacks"),
        ('{"health": "cancer"}', "must be a list"),
        ("{broken", "cannot be read"),
    ],
)
def test_bad_categories_name_the_cause(argument, cause):
    with pytest.raises(InputError, match=cause):
        read_categories(argument)

import pytest

from focused.errors import InputError
from focused.search import SearchRequest


def test_filters_are_read_as_people_type_them():
    request = SearchRequest.from_text("x", language="pt-BR", domain="https://www.example.org/a")
    assert (request.language, request.domain) == ("pt", "example.org")


@pytest.mark.parametrize(
    ("wrong", "cause"), [({"page": 10**30}, "page number"), ({"language": "Portuguese"}, "code")]
)
def test_a_wrong_value_names_the_cause(wrong, cause):
    with pytest.raises(InputError, match=cause):
        SearchRequest.from_text("x", **wrong)

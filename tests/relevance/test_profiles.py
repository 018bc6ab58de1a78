import pytest

from focused.errors import InputError
from focused.relevance.profiles import load_profile, professions


@pytest.mark.parametrize("name", professions())
def test_each_profession_has_enough_words_and_leaves_ambiguous_ones_out(name):
    profile = load_profile(f" {name.upper()} ")
    assert profile.name == name
    assert 40 <= len(profile.words) <= 80
    assert not {"java", "python"} & set(profile.words)


def test_another_name_for_a_profession():
    assert load_profile("Software Engineer") == load_profile("programmer")


def test_own_words_lose_filler_and_accents():
    profile = load_profile("I work with Orchids and Bromélias")
    assert (profile.name, profile.words) == ("custom", ("orchids", "bromelias"))


def test_a_description_borrows_from_the_profession_that_it_names():
    found = load_profile("a software engineer in robotics").words
    assert {"robotics", "compiler"} <= set(found)
    assert "turbine" not in found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "me.txt"
    path.write_bytes("orchids,\r\nbromélias\r\n".encode(encoding))
    assert load_profile(str(path)).words == ("orchids", "bromelias")


def test_files_can_be_refused(tmp_path):
    path = tmp_path / "me.txt"
    path.write_text("confidential")
    assert "confidential" not in load_profile(str(path), allow_files=False).words


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no telling"),
        ("I am", "no telling"),
        ("me.txt", "not exist"),
        ("ab " * 9999, "at most"),
    ],
    ids=["empty", "filler", "missing", "long"],
)
def test_bad_profiles(text, cause):
    with pytest.raises(InputError, match=cause):
        load_profile(text)

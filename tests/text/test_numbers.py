import pytest
from hypothesis import given
from hypothesis import strategies as st

from focused.text.numbers import find_numbers


def values(text):
    return [number.value for number in find_numbers(text)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,434", 1434),
        ("1.434", 1434),
        ("1 434", 1434),
        ("1\u202f434\u202f000", 1_434_000),
        ("1'434", 1434),
        ("1’434", 1434),
        ("12,34,567", 1_234_567),
        ("1.2K", 1200),
        ("2.5M", 2_500_000),
        ("3,5 mil", 3500),
        ("1,2 Mio.", 1_200_000),
        ("12 тыс.", 12_000),
        ("1.2万", 12_000),
        ("1万2345件", 12_345),
        ("3億2000万", 320_000_000),
        ("１，４３４", 1434),
        ("١٬٤٣٤", 1434),
        ("0", 0),
        ("5 miles", 5),
        ("5 km", 5),
    ],
)
def test_reads_a_number(text, value):
    assert values(text) == [value]


@pytest.mark.parametrize("text", ["0.51", "0,210", "1,234.50", "25.12.2024", "007", "9" * 5000])
def test_decimals_and_codes_have_no_value(text):
    assert values(text) == [None]


def test_neighbours_stay_apart():
    assert values("1 2 3, 45 and 2024 120") == [1, 2, 3, 45, 2024, 120]
    assert values("第1~20，120条") == [1, 20, 120]


@given(st.integers(0, 10**15 - 1), st.sampled_from(["", ",", ".", " ", "'", "\u00a0"]))
def test_any_grouping_reads_back(value, separator):
    written = f"{value:,}".replace(",", separator)
    (number,) = find_numbers(f"of {written} hits")
    assert (number.value, number.start, number.end) == (value, 3, 3 + len(written))


@given(st.text("0123456789１٣²,.' ，万億kMmil"))
def test_numbers_never_overlap_and_fit_a_database(text):
    end = 0
    for number in find_numbers(text):
        assert end <= number.start < number.end <= len(text)
        assert number.value is None or 0 <= number.value < 2**63
        end = number.end

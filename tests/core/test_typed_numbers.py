import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passbar.core.typed_numbers import read_number, read_numbers


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.integers(-(10**11), 10**11), st.sampled_from(["", ",", ".", " ", "\u202f", "'"]), st.sampled_from(".,"))
def test_any_country_writes_the_same_number(cents, group, point):
    written = f"{cents / 100:,.2f}".translate({ord(","): group * (group != point), ord("."): point})
    assert read_number(written) == cents / 100


@pytest.mark.parametrize(
    ("typed", "number"),
    [("1,5", 1.5), ("0,125", 0.125), ("1.200", 1.2), ("1,200,300", 1200300), ("1e-3", 0.001), ("\uff11\uff12", 12)],
)
def test_numbers(typed, number):
    assert read_number(typed) == number


@pytest.mark.parametrize("typed", ["1,200", "", "nan", "inf", "1_0", "1,2,3", "1.2.3", "12 3", "five"])
def test_what_is_no_number_or_could_be_two(typed):
    assert read_number(typed) is None


def test_a_count_or_the_rest_of_a_column_settles_a_comma():
    assert read_number("1,200", whole=True) == read_number("1.200", whole=True) == 1200
    beside = (["1,5"], ["1.5"], ["2"], ["1,5", "1.5"])
    assert [read_numbers(["1,125", *others])["1,125"] for others in beside] == [1.125, 1125, None, None]
    assert read_numbers(["1.200", "1,5"])["1.200"] == 1200

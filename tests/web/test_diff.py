from hypothesis import given
from hypothesis import strategies as st

from passbar.reports.html.diff import MOST_WORDS, folded, word_diff

texts = st.lists(
    st.sampled_from(["a", "fee", " ", "\n", "\t", ".", "料", "é", "long " * 150]) | st.text(max_size=3)
).map("".join)


@given(texts, texts)
def test_the_pieces_spell_both_texts(before, after):
    pieces = folded(word_diff(before, after))
    assert "".join(text for kind, text in pieces if kind != "added") == before
    assert "".join(text for kind, text in pieces if kind != "removed") == after


def changes(before, after):
    return [text for kind, text in word_diff(before, after) if kind != "same"]


def test_whole_words_change_and_unspaced_scripts_by_character():
    assert changes("It costs 60 euros.", "It costs 65 euros.") == ["60", "65"]
    assert changes("料金は六円です", "料金は八円です") == ["六", "八"]
    assert changes("यह किताब है", "यह कुत्ता है") == ["किताब", "कुत्ता"]


def test_a_change_past_the_limit_is_still_marked():
    assert changes("a " * MOST_WORDS + "b", "a " * MOST_WORDS + "c") == ["b", "c"]


def test_one_change_in_repetitive_text_is_all_that_is_marked():
    half = "the fee is due. " * 500
    assert changes(f"{half}Call us. {half}", f"{half}Email us. {half}") == ["Call", "Email"]


def test_a_short_word_between_two_changes_joins_them():
    assert changes("Ring us or write soon.", "Email us and wait soon.") == ["Ring us or write", "Email us and wait"]

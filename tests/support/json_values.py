"""Any JSON value, rich in text that means something to JSON, YAML, CSV or XML."""

from hypothesis import strategies as st

PIECES = [
    "a", "word", "no", "null", "1e3", "0o7", "~", "<<", " ", ":", ": ", " #", "- ", "? ", "|", "---", "\n", "\n", "\t",
    "\r", "\x7f", "\x85", "\xa0", "\u2028", "\ufeff", "\uffff", '"', "'", "\\", ",", "=", "]]>", "{}", "[",
    "\x1b", "🚲",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=5).map("".join)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)

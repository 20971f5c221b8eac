import tempfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.spans import export, listed, load, span

texts = st.text(max_size=8) | st.sampled_from(['{"a": 1.0}', "[]", "\u2028\r\n", "pat@example.com", "=1+1"])
values = st.recursive(
    st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)
attributes = st.dictionaries(st.sampled_from(["input.value", "output.value", "user.id"]) | texts, values, max_size=3)


@pytest.fixture
def database(isolated):
    """Each example needs two empty stores."""
    return "sqlite"


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.lists(attributes, min_size=1, max_size=4))
def test_any_spans_come_back_from_an_export_as_they_were(cli, monkeypatch, drawn):
    def stored():
        cli("traces", "export", "-o", "all.jsonl")
        return sorted(listed(cli), key=str), sorted((cli.folder / "all.jsonl").read_bytes().splitlines())

    monkeypatch.setenv("PASSBAR_HOME", tempfile.mkdtemp(dir=cli.folder))
    load(cli, export(*(span(1 + n % 2, n + 1, one) for n, one in enumerate(drawn))))
    before = stored()
    monkeypatch.setenv("PASSBAR_HOME", tempfile.mkdtemp(dir=cli.folder))
    assert cli("traces", "import", "all.jsonl").code == 0
    assert stored() == before

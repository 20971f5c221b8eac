import pytest

from passbar import pytest_plugin


@pytest.fixture(autouse=True)
def outside_pytest(monkeypatch):
    """Calls made by these tests must not join the run of the pytest session that they are part of."""
    monkeypatch.setattr(pytest_plugin, "running", [])

import os
import re
import runpy
from pathlib import Path

import pytest
from hypothesis import settings
from support.cluster import CommandOnPostgres
from support.command import Command
from support.fake_server import FakeServer

pytest_plugins = ["support.browser", "support.postgres"]

OFFLINE = Path(__file__).parent / "support/offline"
_OUTSIDE_SETTINGS = re.compile(
    r"(OPENAI|ANTHROPIC|AZURE|AWS|GOOGLE|GEMINI|OLLAMA|PROMPTFOO|OTEL)_|PASSBAR_(?!TEST_)|.*_API_KEY$|(?i:.*_proxy$)"
    r"|(VIRTUAL_ENV|COLUMNS|FORCE_COLOR)$"
)
# Between them, these use every module and table of the store. PASSBAR_TEST_DATABASE=postgresql moves every test there.
ON_BOTH_DATABASES = (
    "store/test_both_databases.py",
    "accounts/test_limits.py",
    "accounts/test_signing_in.py::test_a_session_holds",
    "accounts/test_signing_in.py::test_failed_sign_ins",
    "audit/test_page.py",
    "checks/test_geval.py::test_steps",
    "cli/test_housekeeping.py",
    "comparison/test_compare.py",
    "datasets/test_datasets.py",
    "engine/test_cache.py",
    "review/test_failure_modes.py",
    "review/test_queues.py",
    "review/test_sheets.py",
    "traces/test_finding_and_deleting.py",
    "traces/test_receiver.py::test_feedback",
    "traces/test_captures.py",
    "traces/test_scoring.py",
    "traces/test_migrating.py",
    "validation/test_example_walk.py::test_labels_validate",
    "web/test_index.py",
    "web/test_runs.py::test_runs_are_charted",
)

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")
runpy.run_path(str(OFFLINE / "sitecustomize.py"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("local_model") and not os.environ.get("PASSBAR_TEST_LOCAL_MODELS"):
        pytest.skip("set PASSBAR_TEST_LOCAL_MODELS=1 to run a real model")


def pytest_generate_tests(metafunc):
    name = metafunc.definition.nodeid.removeprefix("tests/")
    if name.startswith(ON_BOTH_DATABASES) and not os.environ.get("PASSBAR_TEST_DATABASE"):
        metafunc.parametrize("database", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No keys, no network, a store of its own and an empty working folder."""
    for name in [name for name in os.environ if _OUTSIDE_SETTINGS.match(name)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHONPATH", str(OFFLINE), prepend=os.pathsep)
    monkeypatch.setenv("PASSBAR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PROMPTFOO_REQUEST_BACKOFF_MS", "2")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture(autouse=True)
def database(request, isolated, monkeypatch):
    """The kind of database that the test's store is in."""
    kind = getattr(request, "param", os.environ.get("PASSBAR_TEST_DATABASE", "sqlite"))
    if kind != "sqlite":
        monkeypatch.setenv("PASSBAR_DATABASE_URL", request.getfixturevalue("postgres_store"))
    return kind


@pytest.fixture
def cli(tmp_path, database):
    return (Command if database == "sqlite" else CommandOnPostgres)(tmp_path / "work", tmp_path / "home")


@pytest.fixture
def server(monkeypatch):
    """A fake host that `openai:` and `anthropic:` providers are pointed at."""
    fake = FakeServer()
    monkeypatch.setenv("OPENAI_BASE_URL", f"{fake.url}/v1")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", fake.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-openai-1")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-test-anthropic-1")
    yield fake
    fake.close()

"""Fixtures that give a test a PostgreSQL database of its own."""

import os
import uuid
from importlib.util import find_spec

import pytest

from passbar.store.database import Store
from support.cluster import Cluster, programs


@pytest.fixture(scope="session")
def cluster():
    if not (programs() and find_spec("psycopg")):
        required = os.environ.get("CI") or os.environ.get("PASSBAR_TEST_DATABASE")
        (pytest.fail if required else pytest.skip)("needs PostgreSQL 15 or later, and psycopg")
    with Cluster() as running:
        running.sql("CREATE DATABASE migrated")
        Store(running.url("migrated")).close()
        yield running


@pytest.fixture
def new_database(cluster):
    """Makes a database and returns its URL. By default it has no tables."""
    names = []

    def create(options=""):
        names.append(f"test_{uuid.uuid4().hex}")
        cluster.sql(f"CREATE DATABASE {names[-1]} {options}")
        return cluster.url(names[-1])

    yield create
    for name in names:
        cluster.sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_store(new_database):
    """The URL of an empty store."""
    return new_database("TEMPLATE migrated")

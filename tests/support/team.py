"""Users and tokens for a test's store, and requests made as one of them."""

import contextlib
import json
from unittest.mock import patch

from argon2 import PasswordHasher, profiles
from starlette.testclient import TestClient

from passbar.accounts import hashing, sessions, tokens, users
from passbar.accounts.activity import local_actor
from passbar.store.database import Store
from passbar.web.app import create_app

PASSWORD = "correct horse battery"


def add_user(name, role, *projects):
    """Returns the headers of their signed-in browser. The hash is a cheap one, which any server can still check."""
    cheap = PasswordHasher.from_parameters(profiles.CHEAPEST)
    with Store.open() as store, patch.object(hashing, "password_hasher", lambda: cheap):
        users.add_user(store, local_actor(), name, PASSWORD, role, projects or None)
        secret = sessions.start_session(store, name)
    return {"cookie": f"passbar_session={secret}", "x-csrf-token": sessions.csrf_token(secret)}


def add_token(name, role="ingest", *projects):
    with Store.open() as store:
        _, secret = tokens.create_token(store, local_actor(), name, role, projects or None)
    return {"authorization": f"Bearer {secret}"}


@contextlib.contextmanager
def app_client(**options):
    """The application with no socket."""
    with Store.open() as store, TestClient(create_app(store, **options)) as client:
        client.headers["host"], client.follow_redirects = "localhost", False
        yield client


def import_project(cli, project, *questions):
    """Store a trace for each question, and return their ids."""
    lines = [json.dumps({"input": text, "output": f"About {text}", "session_id": "chat"}) for text in questions]
    assert cli("traces", "import", cli.write("traces.jsonl", "\n".join(lines)), "--project", project).code == 0
    return [row["trace_id"] for row in cli("traces", "list", "--json", "--project", project).json]


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")

"""Every route against every kind of caller. A new route fails here until it has a line in RULES."""

import re

import pytest
from support.team import add_token, add_user, app_client

from passbar.web.access import PROJECT_AWARE
from passbar.web.dispatch import handlers_of

ADMIN = {"admin"}
EDITORS = ADMIN | {"editor"}
READERS = EDITORS | {"reader", "reader token"}
LABELLERS = EDITORS | {"labeller"}
PEOPLE = LABELLERS | {"reader"}
SENDERS = EDITORS | {"ingest token"}
ACCOUNTS = PEOPLE | {"reader token", "ingest token"}
EVERYONE = ACCOUNTS | {"anonymous", "wrong token"}


def also_limited(callers):
    """For a route that keeps to an account's projects, or shows nothing from any."""
    return callers | {f"limited {caller}" for caller in callers & ACCOUNTS - ADMIN}


RULES = [
    (also_limited(EVERYONE), "GET /healthz, GET /static/*, GET /login, POST /api/login"),
    (also_limited(ACCOUNTS), "GET /"),
    (also_limited(PEOPLE), "GET /queues, GET /account, POST /api/account/password, POST /api/logout"),
    (ADMIN, "GET /team, GET /team/users/*, GET /team/tokens, GET /team/activity"),
    (ADMIN, "POST /api/users, POST /api/users/*, POST /api/users/*/password, POST /api/users/*/delete"),
    (ADMIN, "POST /api/tokens, POST /api/tokens/*/delete"),
    (READERS, "GET /runs, GET /runs/*, GET /runs/*/cells/*/*, GET /runs/*/report.html, GET /compare, GET /compare/*/*"),
    (READERS, "GET /api/runs, GET /api/runs/*, GET /api/runs/*/cells, GET /api/runs/*/cells/*/*"),
    (READERS, "GET /api/compare/*/*"),
    (READERS, "GET /redteam, GET /redteam/scan.css, GET /redteam/*, GET /redteam/*/report.html"),
    (also_limited(SENDERS), "PUT /api/runs/*"),
    (also_limited(SENDERS), "POST /v1/traces, POST /v1/logs, POST /v1/metrics, POST /otel/v1/traces"),
    (also_limited(SENDERS), "POST /api/public/otel/v1/traces, POST /api/public/otel/v1/logs"),
    (also_limited(SENDERS), "POST /api/public/otel/v1/metrics"),
    (also_limited(SENDERS), "POST /api/feedback, POST /api/public/scores, POST /api/public/ingestion"),
    (also_limited(READERS), "GET /traces, GET /traces/charts, GET /traces/conversation, GET /traces/*"),
    (also_limited(READERS), "GET /api/traces, GET /api/traces/*"),
    (also_limited(EDITORS), "DELETE /api/traces/*, GET /traces/*/label, GET /queues/new, POST /api/queues"),
    (also_limited(LABELLERS), "GET /queues/*/label, POST /api/queues/*/next, POST /api/labels"),
    (also_limited(READERS), "GET /queues/*, GET /queues/*/sheet"),
    (READERS, "GET /labels, GET /labels/criteria, GET /datasets, GET /datasets/*, GET /datasets/*/file"),
    (EDITORS, "POST /api/labels/sheet, POST /api/criteria, GET /datasets/new, POST /api/datasets"),
    (READERS, "GET /judges, GET /judges/*, GET /api/judges"),
    (EDITORS, "POST /api/judges/*/labels, DELETE /api/traces/*/copies"),
    (EDITORS, "POST /api/failure-modes, POST /api/failure-modes/promote, POST /api/failure-modes/delete"),
]
ALLOWED = {route: callers for callers, routes in RULES for route in routes.split(", ")}


def routes_of(client):
    found = [(handler.method, path) for path, handler in handlers_of(client.app)]
    # Signing out ends the session that the others need.
    return sorted(found, key=lambda route: route[1] == "/api/logout")


def pattern(method, path):
    return f"{method} {re.sub(r'{.*?}', '*', path)}"


def ask(client, method, path, headers):
    return client.request(method, re.sub(r"{.*?}", "0", path), headers=headers, json=None if method == "GET" else {})


@pytest.fixture
def callers():
    found = {"anonymous": {}, "wrong token": {"authorization": "Bearer pbt_0"}, "admin": add_user("admin", "admin")}
    for role in ("editor", "labeller", "reader"):
        found |= {role: add_user(role, role), f"limited {role}": add_user(f"limited-{role}", role, "shop")}
    for role in ("ingest", "reader"):
        found[f"{role} token"] = add_token(role, role)
        found[f"limited {role} token"] = add_token(f"limited-{role}", role, "shop")
    return found


def test_every_route_has_a_rule():
    with app_client() as client:
        routes = routes_of(client)
    assert {pattern(*route) for route in routes} == ALLOWED.keys()
    assert {f"{method} {path}" for method, path in routes} >= PROJECT_AWARE


def test_every_route_admits_exactly_the_callers_of_its_rule(callers):
    assert callers.keys() == also_limited(EVERYONE)
    with app_client() as client:
        for route in routes_of(client):
            statuses = {name: ask(client, *route, headers).status_code for name, headers in callers.items()}
            admitted = {name for name, status in statuses.items() if status not in (401, 403)}
            assert admitted == ALLOWED[pattern(*route)], route
            assert max(statuses.values()) < 500, route


def test_every_change_needs_the_sessions_own_csrf_token(callers):
    cookie = {"cookie": callers["admin"]["cookie"]}
    with app_client() as client:
        for method, path in routes_of(client):
            if method != "GET" and path != "/api/login":
                for headers in (cookie, callers["editor"] | cookie, callers["ingest token"] | cookie):
                    assert ask(client, method, path, headers).status_code == 403, path


def test_nobody_can_make_an_account_on_an_open_server():
    with app_client() as client:
        for route in routes_of(client):
            if ALLOWED[pattern(*route)] == ADMIN:
                assert ask(client, *route, {}).status_code == 404, route
        assert "/team" not in client.get("/runs").text

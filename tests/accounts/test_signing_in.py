"""Passwords, cookies, tokens and throttling. Two applications on one store stand for two server processes."""

import base64
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from support.browser import Site
from support.team import PASSWORD, add_token, add_user, app_client

from passbar.accounts import sessions
from passbar.cli.main import cli as command
from passbar.store.database import Store


def users(*arguments, password=PASSWORD):
    return CliRunner().invoke(command, ["users", *arguments], input=password + "\n", catch_exceptions=False)


def log_in(client, name="ann", password=PASSWORD, **more):
    return client.post("/api/login", json={"name": name, "password": password, **more})


def later(monkeypatch, seconds):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + seconds)


def test_the_store_holds_no_password_cookie_or_token(cli):
    assert "Added ann (admin; all projects)" in users("add", "Ann").stdout
    token = cli("users", "token", "create", "ci").out.strip()
    with app_client() as client:
        assert log_in(client, "my secret, typed here").status_code == 401
        cookie = log_in(client, " ANN ").cookies["passbar_session"]
    stored = cli.stored_bytes()
    assert b"$argon2id$" in stored
    assert not any(secret.encode() in stored for secret in (PASSWORD, token, cookie, "my secret"))


@pytest.mark.parametrize(
    ("arguments", "password", "complaint"),
    [
        (["add", "ANN"], PASSWORD, "already a user"),
        (["add", "bob"], "short", "from 10 to"),
        (["add", "аnn"], PASSWORD, "A name has"),
        (["add", "bob", "--role", "admin", "--project", "shop"], PASSWORD, "cannot be limited"),
        (["add", "bob", "--project", " "], PASSWORD, "at least one project"),
        (["token", "create", "ci", "--project", ""], "", "at least one project"),
        (["password", "anne"], PASSWORD, 'no user "anne"'),
        (["token", "revoke", "ci"], "", 'no token "ci"'),
        (["remove", "ann"], "n", "Remove the last user?"),
    ],
)
def test_a_mistake_changes_nothing(cli, arguments, password, complaint):
    add_user("ann", "admin")
    done = users(*arguments, password=password)
    assert (done.exit_code, complaint in done.stderr) == (1, True)
    assert [user["name"] for user in cli("users", "list", "--json").json] == ["ann"]
    assert cli("users", "token", "list", "--json").json == []


def test_a_running_server_closes_with_the_first_user_and_stays_closed(cli):
    with app_client() as client:
        assert client.get("/api/runs").status_code == 200
        add_user("ann", "admin")
        assert client.get("/api/runs").status_code == 401
        page = client.get("/traces?search=a%26b", headers={"accept": "text/html"})
        assert page.headers["location"] == "/login?next=/traces%3Fsearch%3Da%2526b"
        assert cli("users", "remove", "ann", "--yes").code == 0
        assert client.get("/api/runs").status_code == 401


def test_a_session_holds_on_every_server_until_it_ends(monkeypatch):
    ann = add_user("ann", "admin")
    with app_client() as one, app_client() as other:
        answer = log_in(one)
        assert all(part in answer.headers["set-cookie"] for part in ("HttpOnly", "SameSite=lax", "Max-Age=604800"))
        cookie = {"cookie": f"passbar_session={answer.cookies['passbar_session']}"}
        assert other.get("/api/runs", headers=cookie).status_code == 200
        one.post("/api/logout", headers={"x-csrf-token": answer.json()["csrf_token"]})
        assert [other.get("/api/runs", headers=headers).status_code for headers in (cookie, ann)] == [401, 200]
        later(monkeypatch, sessions.SESSION_SECONDS + 1)
        assert other.get("/api/runs", headers=ann).status_code == 401


@pytest.mark.parametrize(
    ("change", "status"),
    [(["password", "bob"], 401), (["remove", "bob"], 401), (["edit", "bob", "--project", "shop"], 403)],
)
def test_a_change_to_a_user_holds_at_once(change, status):
    add_user("ann", "admin")
    bob = add_user("bob", "reader")
    with app_client() as client:
        assert client.get("/api/runs", headers=bob).status_code == 200
        assert users(*change).exit_code == 0
        assert client.get("/api/runs", headers=bob).status_code == status


def test_changing_a_password_takes_the_current_one():
    elsewhere = add_user("ann", "reader")
    with app_client() as client:
        csrf = {"x-csrf-token": log_in(client).json()["csrf_token"]}
        for current, status in (("a guess", 400), (PASSWORD, 200)):
            form = {"current": current, "password": "caf\u00e9 au lait!"}
            assert client.post("/api/account/password", headers=csrf, json=form).status_code == status
        assert [client.get("/api/runs", headers=headers).status_code for headers in ({}, elsewhere)] == [200, 401]
        assert [log_in(client, password=one).status_code for one in (PASSWORD, "cafe\u0301 au lait!")] == [401, 200]


def test_failed_sign_ins_are_throttled_across_servers(monkeypatch):
    add_user("ann", "admin")
    add_user("bob", "reader")
    with app_client() as one, app_client() as other, ThreadPoolExecutor(8) as threads:
        guesses = threads.map(lambda client: log_in(client, password="a guess").status_code, [one, other] * 4)
        assert sorted(guesses) == [401] * 5 + [429] * 3
        refused = log_in(other)
        assert (refused.status_code, 0 < int(refused.headers["retry-after"]) <= 900) == (429, True)
        assert log_in(one, "bob").status_code == 200
        later(monkeypatch, sessions.WINDOW_SECONDS)
        assert log_in(one).status_code == 200


@pytest.mark.parametrize(("limit", "second"), [("PER_ADDRESS", ("bob", "here")), ("PER_NAME", ("ann", "there"))])
def test_guesses_spread_over_names_or_addresses_are_throttled(monkeypatch, limit, second):
    add_user("ann", "admin")
    monkeypatch.setattr(sessions, limit, 1)
    with app_client() as client:
        with pytest.raises(sessions.WrongPassword):
            sessions.sign_in(client.app.state.store, "ann", "a guess", "here")
        with pytest.raises(sessions.Throttled):
            sessions.sign_in(client.app.state.store, second[0], PASSWORD, second[1])


def test_signing_in_leads_only_to_this_server():
    add_user("ann", "admin")
    with app_client() as client:
        for elsewhere in ("//example.com", "/\\example.com", "/\t/example.com", "https://example.com", "javascript:1"):
            assert log_in(client, next=elsewhere).json()["location"] == "/"
        assert log_in(client, next="/traces?a=b").json()["location"] == "/traces?a=b"
        as_form = client.post("/api/login", content=f'{{"name": "ann", "password": "{PASSWORD}"}}')
        assert as_form.status_code == 415


def test_a_token_is_taken_as_sdks_send_it_until_it_is_revoked(cli):
    add_user("ann", "admin")
    bearer = add_token("app")
    secret = bearer["authorization"].split()[1]
    basic = {"authorization": "Basic " + base64.b64encode(f"pk-any:{secret}".encode()).decode()}
    with app_client() as client:

        def statuses(*all_headers):
            return {client.post("/v1/traces", headers=headers, json={}).status_code for headers in all_headers}

        assert statuses(bearer, basic, {"x-api-key": secret}) == {200}
        [first] = cli("users", "token", "list", "--json").json
        assert statuses(bearer) == {200}
        assert first["used_at"] == cli("users", "token", "list", "--json").json[0]["used_at"] > 0
        assert statuses(*({"authorization": one} for one in ("Basic !", "Basic /w==", "Bearer", secret))) == {401}
        assert cli("users", "token", "revoke", "app").code == 0
        assert statuses(bearer, basic) == {401}


def test_an_admin_cannot_leave_the_team_without_one():
    ann = add_user("ann", "admin")
    with app_client() as client:
        assert client.post("/api/users/ANN/delete", headers=ann).status_code == 400
        assert client.post("/api/users/ann", headers=ann, json={"role": "reader"}).status_code == 400
        assert client.get("/team", headers=ann).status_code == 200


@pytest.mark.parametrize("options", [["--host", "0.0.0.0"], ["--public-url", "https://passbar.example.com"]])
def test_a_shared_server_needs_a_user_first(cli, options):
    done = cli("serve", "--port", 0, *options)
    assert (done.code, "passbar users add NAME" in done.err) == (1, True)


def test_a_server_on_every_address_answers_to_any_name_but_never_openly():
    with app_client(hosts=None) as client:
        assert client.get("/api/runs", headers={"host": "evals.internal:15600"}).status_code == 401


def test_behind_a_proxy_it_answers_to_its_public_name_with_secure_cookies(cli):
    add_user("ann", "admin")
    site = Site(cli).start("--public-url", "https://passbar.example.com")
    try:
        public = {"Host": "passbar.example.com", "Origin": "https://passbar.example.com"}
        assert site.get("/api/runs", public).status == 401
        assert "Secure" in site.post("/api/login", {"name": "ann", "password": PASSWORD}, public).headers["set-cookie"]
        assert site.get("/healthz", {"Host": "other.example.com"}).status == 403
    finally:
        site.stop()


@pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes")
def test_a_new_store_is_private_in_a_folder_that_is_not(cli, monkeypatch):
    (folder := cli.folder / "shared").mkdir(mode=0o755)
    monkeypatch.setenv("PASSBAR_HOME", str(folder))
    monkeypatch.delenv("PASSBAR_DATABASE_URL", raising=False)
    with Store.open():
        modes = {file.name: file.stat().st_mode & 0o777 for file in folder.iterdir()}
    assert modes == dict.fromkeys(["passbar.db", "passbar.db-wal", "passbar.db-shm"], 0o600)

import signal
import sys

import pytest
from support.command import wait_until

ONE_CASE = [{"vars": {"t": "hello"}, "assert": [{"type": "contains", "value": "hello"}]}]


def test_foreign_hosts_and_origins_are_refused_on_every_path(site):
    assert site.get("/healthz").json["status"] == "ok"
    assert site.get("/healthz", {"Host": "localhost:9", "Origin": "http://localhost:9"}).status == 200
    foreign = [
        {"Host": "evil.example"},
        {"Host": f"localhost.evil.example:{site.port}"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ]
    for path in ["/healthz", "/runs", "/api/runs", "/static/passbar.css", "/nowhere"]:
        for headers in foreign:
            assert (site.get(path, headers).status, site.post(path, headers=headers).status) == (403, 403)


def test_errors_are_pages_for_people_and_json_for_programs(site):
    as_page, as_json = site.get("/nowhere", {"Accept": "text/html"}), site.get("/nowhere")
    assert (as_page.status, as_json.status) == (404, 404)
    assert as_json.json["error"] in as_page.text
    assert "default-src 'none'" in as_page.headers["content-security-policy"]
    assert site.get("/static/../../__init__.py").status == 404
    assert site.post("/healthz").status == 405


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_only_loopback_is_served(cli, host):
    done = cli("serve", "--host", host, "--port", 0)
    assert done.code == 1
    assert "Refusing to listen" in done.err


def test_a_taken_port_is_named(cli, site):
    done = cli("serve", "--port", site.port)
    assert (done.code, f"Port {site.port} is in use" in done.err) == (1, True)


def test_the_shell_shows_its_keys_and_keeps_the_theme(cli, page):
    page.goto("/nowhere")
    assert cli.eval(tests=ONE_CASE).code == 0
    page.keyboard.press("?")
    assert "Switch between light and dark" in page.locator("#key-help").inner_text()
    page.keyboard.press("Escape")
    page.keyboard.press("T")
    page.reload()
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"


def test_view_opens_the_browser_at_a_run(cli, monkeypatch):
    cli.eval(description="Greetings", tests=ONE_CASE)
    visitor = cli.write(
        "visit.py", "import sys, urllib.request as u; open('seen', 'wb').write(u.urlopen(sys.argv[1]).read())"
    )
    monkeypatch.setenv("BROWSER", f"{sys.executable} {visitor} %s")
    seen = cli.folder / "seen"
    viewer = cli.spawn("view", "latest", "--port", 0)
    try:
        wait_until(lambda: seen.exists() and b"<title>Greetings" in seen.read_bytes())
    finally:
        viewer.send_signal(signal.SIGINT)
        _, errors = viewer.communicate(timeout=30)
    assert (viewer.returncode, errors) == (0, b"")

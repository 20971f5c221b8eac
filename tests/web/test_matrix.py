import threading

import pytest
from playwright.sync_api import expect
from support.command import SHARED, wait_until

HOSTILE = "</template></script><img src=x onerror=\"document.title='owned'\"><b id=owned>{{7*7}}</b>'\"&amp;"


def numbered(count):
    return [
        {
            "description": f"case {n}",
            "vars": {"t": f"{'bad' if n % 60 == 59 else 'good'} {n}"},
            "assert": [{"type": "contains", "value": "good"}],
        }
        for n in range(count)
    ]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shows(page, *titles):
    expect(page.locator("tbody .title")).to_have_text(list(titles))


def test_filters_work_by_key_and_live_in_the_address(mixed_run, open_matrix):
    page = open_matrix()
    shows(page, "helmet", "deposit", "late fee", "tandem", "small talk")
    expect(page.locator('[data-cell="1.1"] .lines > *')).to_have_text(["No idea.", 'output does not contain "About"'])
    marks = page.locator("tbody td:last-child .mark").evaluate_all("marks => marks.map(mark => mark.ariaLabel)")
    assert marks == ["pass", "fail", "fail", "error", "unchecked"]
    expect(page.locator("#filters .count")).to_have_text(["2", "1", "1", "2"])

    for key, titles in [
        ("f", ["deposit", "late fee"]),
        ("e", ["deposit", "late fee", "tandem"]),
        ("d", ["deposit", "tandem"]),
        ("m", ["deposit"]),
        ("m", ["deposit", "tandem"]),
    ]:
        press(page, key)
        shows(page, *titles)
    page.select_option("#tags", "topic=kit")
    shows(page, "tandem")
    page.reload()
    shows(page, "tandem")
    assert "only=failures&only=errors&only=differ&tag=topic%3Dkit" in page.url

    press(page, "x", "/")
    for text, titles in [("NO IDEA", ["deposit"]), ("天気", ["small talk"]), ("fell over", ["tandem"]), ("100%_", [])]:
        page.fill("[name=q]", text)
        shows(page, *titles)
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.locator("tbody tr")).to_have_count(5)


def test_keys_move_through_cells_and_their_detail(mixed_run, open_matrix):
    page = open_matrix()
    detail = page.locator("#detail")
    press(page, "j", "j", "j", "l", "Enter")
    for text in ["About the late fee", "It gives the fee.", "It names no amount.", "judge-2027", "1,000 tokens in"]:
        expect(detail).to_contain_text(text)
    assert page.url.endswith("?cell=2.1")
    press(page, "J")
    expect(detail).to_contain_text("the model fell over")
    page.reload()
    expect(detail).to_contain_text("There was no output to check.")
    press(page, "Escape")
    expect(detail).to_be_hidden()
    expect(page.locator('[data-cell="3.1"]')).to_be_focused()

    compact = page.locator("tbody").bounding_box()["height"]
    press(page, "r")
    assert page.locator("tbody").bounding_box()["height"] > compact
    assert page.url.endswith("?roomy=1")
    press(page, "?")
    expect(page.locator("#key-help")).to_contain_text("Next failure or error")


def test_a_long_run_is_paged(cli, open_matrix):
    cli.eval("-o", "report.html", tests=numbered(130))
    page = open_matrix()
    expect(page.locator("#pager")).to_contain_text("1–50 of 130 rows")
    expect(page.locator("tbody tr")).to_have_count(50)
    press(page, "J")
    expect(page.locator('[data-cell="59.0"]')).to_be_focused()
    press(page, "]")
    expect(page.locator("#pager")).to_contain_text("101–130 of 130 rows")
    press(page, "f")
    shows(page, "case 59", "case 119")


def test_hostile_text_stays_text(cli, open_matrix):
    case = {"description": HOSTILE, "vars": {"t": HOSTILE}, "metadata": {HOSTILE[:30]: HOSTILE[:70]}}
    checks = [{"type": "equals", "value": HOSTILE[:60], "metric": HOSTILE[:60]}]
    providers = [{"id": "echo", "label": HOSTILE[:60]}]
    cli.eval("-o", "report.html", description=HOSTILE, providers=providers, tests=[case | {"assert": checks}])
    page = open_matrix("?cell=0.0&q=<img src=x")
    expect(page.locator("#detail .output")).to_have_text(HOSTILE)
    expect(page.locator("tbody .output")).to_have_text(HOSTILE)
    assert page.locator("img, #owned").count() == 0
    assert page.title() == f"{HOSTILE} · Passbar"


def test_many_columns_and_long_outputs_stay_inside_the_matrix(cli, page):
    outputs = ["x" * 300_000, "مرحبا بالعالم " * 200, "line\n" * 900, "z" + "\u0301" * 400]
    providers = [{"id": "echo", "label": f"column {n} " * 9} for n in range(12)]
    cli.eval(providers=providers, tests=[{"vars": {"t": text}} for text in outputs])
    page.goto("/runs/latest?cell=0.11")
    expect(page.locator("#detail .output")).to_contain_text("and 200,000 more characters")
    expect(page.locator('[data-cell="0.11"]')).to_be_in_viewport()
    expect(page.locator("tbody .case").first).to_be_in_viewport()
    assert page.locator("tbody").bounding_box()["height"] < 4 * 50
    assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [1440, 900]


@pytest.mark.skipif(not (SHARED / "seeds/meridian").exists(), reason="needs the shared seeds")
def test_all_of_meridian_is_on_one_screen(cli, server, page):
    server.script("A long reply. " * 60)
    cli.eval("-c", SHARED / "seeds/meridian/promptfooconfig.yaml")
    page.goto("/runs/latest")
    expect(page.locator("[data-cell]")).to_have_count(28)
    assert page.evaluate("document.querySelector('tbody').getBoundingClientRect().bottom") <= 900
    assert page.locator("#matrix").evaluate("m => m.scrollHeight <= m.clientHeight && m.scrollWidth <= m.clientWidth")


def test_a_running_eval_fills_in(cli, server, site, page):
    release = threading.Event()
    server.script(lambda call: (call.last_message != "good 1" or release.wait(60)) and call.last_message)
    cli.suite(providers=["openai:chat:large"], tests=numbered(3))
    running = cli.spawn("eval")
    try:
        wait_until(lambda: [run["passed"] for run in site.get("/api/runs").json] == [2])
        page.goto("/runs/latest?q=good")
        shows(page, "case 0", "case 2")
        expect(page.locator("#run-header")).to_contain_text("2 of 3 results")
        press(page, "j", "j")
    finally:
        release.set()
        running.communicate()
    shows(page, "case 0", "case 1", "case 2")
    expect(page.locator("#run-header")).to_contain_text("Gate passed")
    expect(page.locator('[data-cell="2.0"]')).to_be_focused()


def test_an_oversized_report_keeps_the_failures_and_says_so(cli, monkeypatch):
    monkeypatch.setattr("passbar.reports.html.report.MOST_CELLS", 10)
    cli.eval("-o", "report.html", tests=numbered(130))
    report = (cli.folder / "report.html").read_text()
    assert "This file holds 10 of the run's 130 rows" in report
    assert ("bad 119" in report, "good 7" in report, "good 8" in report) == (True, True, False)

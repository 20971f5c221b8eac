"""The tutorial in docs/labelling.md, by keyboard. PASSBAR_TEST_SCREENSHOTS names a folder for its pictures."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import expect
from support.command import EXAMPLE
from support.labelling import all_saved, label

GAVE_UP = "I do not know that"


def picture(page, name):
    if folder := os.environ.get("PASSBAR_TEST_SCREENSHOTS"):
        page.evaluate("scrollTo(0, 0)")
        page.screenshot(path=f"{folder}/labelling-{name}.png", animations="disabled")


def keys(page, *pressed, leads_to):
    with page.expect_navigation(url=leads_to):
        for key in pressed:
            page.keyboard.press(key)


def fill_in(page, first, second):
    page.keyboard.type(first)
    page.keyboard.press("Tab")
    page.keyboard.type(second)


def test_from_traces_to_a_regression(cli, site, new_page):
    shutil.copytree(EXAMPLE, cli.folder, dirs_exist_ok=True)
    subprocess.run([sys.executable, "traffic.py", "--url", site.url, "--conversations", "30"], check=True)
    page = new_page(site.url, viewport={"width": 1120, "height": 600})
    page.context.add_cookies([{"name": "passbar_labeller", "value": "script", "url": site.url}])

    page.goto("/runs")
    keys(page, "g", "t", leads_to="**/traces")
    keys(page, "n", leads_to="**feedback=negative*")
    keys(page, "q", leads_to="**/queues/new*")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    keys(page, "Enter", leads_to="**/queues/negative-feedback/label")

    [queue] = cli("queue", "list", "--json").json
    assert queue["sampling"]["population"]["filter"] == {"feedback": "negative"}
    gave_up = 0
    for position in range(queue["size"]):
        expect(page.locator("#tally")).to_have_text(f"{position} of {queue['size']}")
        if position == 3:
            all_saved(page)
            picture(page, "page")
        answer = page.locator(".turn.assistant").last.inner_text()
        gave_up += GAVE_UP in answer
        page.keyboard.press("n")
        page.keyboard.type("Hands off instead of helping" if GAVE_UP in answer else "Answers another question")
        label(page, "Enter", "f")
    all_saved(page)

    keys(page, "e", leads_to="**/labels?queue=*")
    for note in page.locator(".noted").all():
        page.keyboard.press("j")
        if "Hands off" in note.inner_text():
            page.keyboard.press("x")
    page.keyboard.press("m")
    fill_in(page, "Gives up", "Passes the customer on instead of answering.")
    keys(page, "Enter", leads_to="**/labels?queue=*")
    expect(page.locator(".mode .count")).to_have_text(str(gave_up))
    page.keyboard.press("c")
    page.keyboard.type(f"not-icontains: {GAVE_UP}")
    picture(page, "failure-modes")
    keys(page, "Enter", leads_to="**/labels?queue=*")

    keys(page, "d", leads_to="**/datasets/new*")
    expect(page.locator("[name=name]")).to_be_focused()
    fill_in(page, "complaints", "question")
    keys(page, "Enter", leads_to="**/datasets/complaints@1")
    picture(page, "dataset")
    cases = cli("dataset", "show", "complaints", "--json").json["cases"]
    assert len(cases) < queue["size"]
    assert not any("expected_output" in case["vars"] for case in cases)

    cli.write(
        "complaints.yaml",
        (EXAMPLE / "passbar.yaml").read_text().replace("file://golden.yaml", "dataset://complaints@1"),
    )
    prompt = (EXAMPLE / "prompt.txt").read_text()
    fix = "- For changed plans, the money is refunded up to 48 hours before pick-up.\n"
    cli.write("prompt.txt", prompt.replace("Use at most", fix + "Use at most"))
    cli("eval", "-c", "complaints.yaml")
    cli.write("prompt.txt", prompt)
    cli("eval", "-c", "complaints.yaml")
    compared = cli("compare", "previous", "latest", "--json")
    assert compared.code == 100
    [regression] = compared.json["regressed"]
    assert "money back" in regression["description"]

    keys(page, "g", "r", leads_to="**/runs")
    keys(page, "j", "Enter", leads_to="**/runs/*")
    keys(page, "c", leads_to="**/compare/**")
    expect(page.get_by_text("money back").first).to_be_visible()
    expect(page.get_by_text("Regressed").first).to_be_visible()
    picture(page, "regression")

"""The real SDK, a real server and a real browser."""

import subprocess
import sys

from playwright.sync_api import expect
from support.command import EXAMPLE
from support.spans import export, listed, load, span


def run_python(*arguments):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_examples_traces_are_found_and_read_by_keyboard(cli, site, page):
    page.goto("/traces")
    expect(page.locator("main")).to_contain_text(f"OTEL_EXPORTER_OTLP_ENDPOINT={site.url}")
    sent = int(run_python(EXAMPLE / "traffic.py", "--url", site.url).split()[1])
    page.reload()
    expect(page.locator("h1 + .count")).to_have_text(str(sent))
    expect(page.get_by_role("group", name="Traces over time")).to_be_visible()
    assert listed(cli, "--error") and b"@example.com" not in cli.stored_bytes()

    with page.expect_navigation():
        page.keyboard.press("n")
    expect(page.locator("[data-item]")).to_have_count(len(listed(cli, "--feedback", "negative")))
    page.keyboard.press("/")
    page.keyboard.type("child seats")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.keyboard.press("j")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator(".turn.user")).to_contain_text("Do you have child seats? You can reach me at email")
    expect(page.locator(".turn.assistant")).to_contain_text("Tidewheel Support")
    expect(page.locator(".feedback")).to_contain_text("I hired elsewhere")
    page.keyboard.press("w")
    expect(page.locator(".waterfall summary .truncate")).to_have_text(["support_desk", "complete", "retrieve"])

    longest = max((trace["session_id"] for trace in listed(cli)), key=[t["session_id"] for t in listed(cli)].count)
    page.goto(f"/traces/{listed(cli, '--session', longest)[0]['trace_id']}")
    page.keyboard.press("c")
    expect(page.locator(".turn.user")).to_have_count(3)


def test_users_text_stays_text_and_a_trace_can_be_deleted(cli, site, page):
    markup = '<img src=x onerror="alert(1)"> pat@example.com'
    site.post("/v1/traces", export(span(1, 1, {"input.value": markup, markup: markup}, name=markup), service=markup))
    load(cli, {"input": "other", "time": "2020-01-01"})
    page.goto("/traces?since=soon")
    expect(page.get_by_role("alert")).to_contain_text("is not a time")
    page.goto("/traces")
    with page.expect_navigation():
        page.locator("[data-item]").first.click()
    expect(page.locator(".turn.user")).to_contain_text('<img src=x onerror="alert(1)">')
    assert page.locator("img").count() == 0
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("[data-item]")).to_have_text(["other"])
    assert site.get(f"/traces/{1:032x}").status == 404


def test_the_decorator_follows_async_calls_and_streams(cli, site):
    app = f"""
import asyncio
from passbar.traces.instrument import annotate, send_to, traced

@traced("tool")
async def weather(city):
    return {{"sky": "clear"}}

@traced("model")
def stream(prompt):
    annotate(model="m", output_tokens=2)
    yield from ("It is ", "clear.")

@traced("agent")
async def chat(question):
    await weather("Oslo")
    for piece in stream(question):
        yield piece

async def main():
    print("".join([piece async for piece in chat("How is Oslo?")]))

asyncio.run(main())
send_to({site.url!r}, "forecast")
asyncio.run(main())
"""
    assert run_python(cli.write("app.py", app)) == "It is clear.\n" * 2
    [trace] = listed(cli)
    assert (trace["user_input"], trace["final_output"], trace["project"]) == (
        "How is Oslo?",
        "It is clear.",
        "forecast",
    )
    assert (trace["span_count"], trace["output_tokens"], trace["tool_calls"][0]["arguments"]) == (
        3,
        2,
        {"city": "Oslo"},
    )


def test_the_example_runs_with_nothing_installed():
    code = f"import runpy; print(runpy.run_path({str(EXAMPLE / 'app.py')!r})['support_desk']('Is a helmet free?'))"
    assert "come free" in run_python("-I", "-S", "-c", code)

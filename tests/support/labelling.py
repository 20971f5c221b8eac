"""Outputs to label, and a person at the labelling page."""

import json

from playwright.sync_api import expect


def import_traces(cli, exchanges):
    """Store a trace for each (input, output), and return their ids by input."""
    lines = [json.dumps({"input": question, "output": answer}) for question, answer in exchanges]
    assert cli("traces", "import", cli.write("traces.jsonl", "\n".join(lines))).code == 0
    return {row["user_input"]: row["trace_id"] for row in cli("traces", "list", "--json", "--limit", 9999).json}


def make_queue(cli, count, *options):
    """The queue "q" of `count` numbered traces. Returns their ids by input."""
    ids = import_traces(cli, [(f"question {n}", f"answer {n}") for n in range(count)])
    made = cli("queue", "create", "q", "--traces", "--size", count, *options)
    assert made.code == 0, made.err
    return ids


def stored_labels(cli):
    labels = cli("labels", "list", "--json").json
    return {(label["subject"], label["criterion"], label["person"]): label["answer"] for label in labels}


def on_screen(page):
    return page.locator(".answers").get_attribute("data-subject")


def label(page, *keys):
    """Press keys on the item that is on screen, and return its subject."""
    subject = on_screen(page)
    for key in keys:
        page.keyboard.press(key)
    return subject


def all_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved", timeout=20_000)

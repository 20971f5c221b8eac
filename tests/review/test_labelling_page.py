from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect
from support.labelling import all_saved, import_traces, label, make_queue, on_screen, stored_labels

from passbar.store.database import Store
from passbar.store.tables import Scores


def open_as(new_page, site, person, path="/queues/q/label"):
    page = new_page(site.url)
    page.context.add_cookies([{"name": "passbar_labeller", "value": person, "url": site.url}])
    page.goto(path)
    return page


def history():
    with Store.open() as store:
        return store.rows(Scores.select(Scores.sample_id, Scores.outcome).order_by(Scores.id))


def test_no_label_is_lost_when_the_server_is_killed_and_the_tab_is_closed(cli, site, new_page):
    make_queue(cli, 10)
    page = open_as(new_page, site, "ann")
    first = label(page, "p")
    all_saved(page)
    site.kill()
    second, third = label(page, "f"), label(page, "p")
    page.keyboard.press("u")
    assert label(page, "f") == third
    expect(page.locator("#unsaved")).to_contain_text("4 not saved yet")

    site.start()
    all_saved(page)
    site.kill()
    fourth = label(page, "p")
    expect(page.locator("#unsaved")).to_contain_text("1 not saved yet")
    context = page.context
    page.close()
    site.start()
    page = context.new_page()
    page.goto("/queues/q/label")
    expect(page.locator("#tally")).to_have_text("4 of 10")
    assert history() == [
        (first, "pass"), (second, "fail"), (third, "pass"), (third, "unchecked"), (third, "fail"), (fourth, "pass"),
    ]  # fmt: skip


def test_a_label_whose_reply_was_lost_is_stored_once(cli, site, new_page):
    make_queue(cli, 3)
    page = open_as(new_page, site, "ann")
    page.route("**/api/labels", lambda route: (route.fetch(), route.abort()), times=2)
    subject = label(page, "f")
    expect(page.locator("#unsaved")).to_be_visible()
    all_saved(page)
    assert history() == [(subject, "fail")]


def test_two_people_share_a_queue_and_overlap_only_where_asked(cli, site, new_page):
    make_queue(cli, 16, "--overlap", 25)
    pages = {person: open_as(new_page, site, person) for person in ("ann", "bo")}
    given = {}
    while len(given) < 20:
        for person, page in pages.items():
            page.locator(".answers, #finished:visible").first.wait_for()
            if page.locator(".answers").count():
                answer = "pass" if person == "ann" else "fail"
                given[label(page, answer[0]), "overall", person] = answer
    for page in pages.values():
        all_saved(page)
        expect(page.locator("#finished")).to_be_visible()
    assert stored_labels(cli) == given
    assert len({subject for subject, _, _ in given}) == 16
    pages["ann"].goto("/queues/q")
    expect(pages["ann"].locator(".dispute")).to_have_count(4)


def test_many_people_at_once_neither_collide_nor_lose_a_label(cli, site):
    ids = make_queue(cli, 80)

    def work(person):
        done = []
        while subjects := site.post("/api/queues/q/next", {"person": person, "count": 3}).json["subjects"]:
            changes = [
                {"id": person + subject, "subject": subject, "criterion": "overall", "answer": "pass", "person": person}
                for subject in subjects
            ]
            assert site.post("/api/labels", {"changes": changes}).json["refused"] == {}
            done += [(subject, "overall", person) for subject in subjects]
        return done

    with ThreadPoolExecutor(4) as pool:
        sent = [key for done in pool.map(work, "abcd") for key in done]
    assert sorted(subject for subject, _, _ in sent) == sorted(ids.values())
    assert stored_labels(cli).keys() == set(sent)


def test_every_kind_of_criterion_by_keyboard_with_notes_skips_and_undo(cli, site, new_page):
    cli("labels", "define", "topic", "--choices", "billing,repairs")
    cli("labels", "define", "stars", "--min", 1, "--max", 5)
    cli("labels", "define", "minutes", "--number")
    cli("labels", "define", "rude")
    make_queue(cli, 2, *(f"--criterion={name}" for name in ("overall", "rude", "topic", "stars", "minutes")))
    page = open_as(new_page, site, "ann")
    skipped = label(page, "s")
    subject = label(page, "n", "h", "i", "Enter", "f", "u", "a", "2", "4", "7", ".", "5", "Enter")
    all_saved(page)
    assert subject != skipped
    answers = {"note": "hi", "overall": "pass", "rude": "pass", "topic": "repairs", "stars": "4", "minutes": "7.5"}
    assert stored_labels(cli) == {(subject, name, "ann"): answer for name, answer in answers.items()}

    page.reload()
    expect(page.locator("#tally")).to_have_text("1 of 2, 1 skipped")
    page.keyboard.press("v")
    assert on_screen(page) == skipped
    page.keyboard.type("nhalf a thought")
    page.reload()
    expect(page.get_by_label("note").last).to_have_value("half a thought")


def test_the_judge_is_hidden_until_the_person_has_answered(cli, server, site, new_page):
    server.script('{"reason": "Too curt by far.", "pass": false, "score": 0}', model="judge")
    rubric = {"type": "llm-rubric", "value": "Is polite", "provider": "openai:chat:judge", "metric": "tone"}
    cli.eval(tests=[{"vars": {"t": text}, "assert": [rubric]} for text in ("<img src=x onerror=alert(1)>", "<b>no")])
    cli("queue", "create", "q", "--run", "latest", "--by-verdict")
    assert "curt" not in site.post("/api/queues/q/next", {"person": "ann", "count": 2}).text
    page = open_as(new_page, site, "ann")
    expect(page.locator(".turn.assistant")).to_contain_text("<")
    assert page.locator(".reading :is(img, b)").count() == 0
    label(page, "p")
    expect(page.locator("#previous")).to_contain_text("The judge tone said fail Too curt by far.")


def test_a_cell_is_labelled_in_the_matrix_and_the_label_follows_its_output(cli, site, new_page):
    cli.eval(tests=[{"vars": {"t": "same"}}, {"vars": {"t": "other"}}])
    page = open_as(new_page, site, "ann", "/runs/latest?cell=0.0")
    label(page, "2")
    expect(page.locator("#matrix").get_by_text("labelled fail")).to_have_count(1)
    cli("delete", "latest", "--yes")
    cli.eval(tests=[{"vars": {"t": "new"}}, {"vars": {"t": "same"}}])
    page.goto("/runs/latest?cell=1.0")
    expect(page.locator(".answers").get_by_role("button", name="Fail")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#matrix").get_by_text("labelled fail")).to_have_count(1)


def test_one_trace_is_labelled_and_a_refused_label_stays_in_view(cli, site, new_page):
    [trace] = import_traces(cli, [("hello", "hi")]).values()
    page = open_as(new_page, site, "ann", f"/traces/{trace}/label")
    with page.expect_response("**/api/labels"):
        label(page, "p")
    assert stored_labels(cli) == {(trace, "overall", "ann"): "pass"}
    assert cli("traces", "delete", trace, "--yes").code == 0
    label(page, "2")
    expect(page.locator("#unsaved")).to_contain_text("Not saved, overall: fail")
    assert stored_labels(cli) == {}


def test_an_assigned_queue_is_handed_only_to_its_people(cli, site):
    make_queue(cli, 2, "--assign", "Ann")
    assert site.post("/api/queues/q/next", {"person": "bo"}).status == 403
    assert len(site.post("/api/queues/q/next", {"person": "ann"}).json["items"]) == 1


def test_criteria_and_sheets_are_managed_from_pages(cli, site, new_page):
    make_queue(cli, 2)
    page = open_as(new_page, site, "ann", "/labels/criteria")
    page.get_by_label("Name").fill("Topic")
    page.get_by_label("Category").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_have_text("A category needs two or more different choices.")
    page.get_by_label("Choices").fill("a, b")
    page.keyboard.press("Enter")
    expect(page.get_by_text("one of a, b, version 1")).to_be_visible()

    sheet = site.get("/queues/q/sheet?kind=csv").text.replace('"answer 0",""', '"answer 0","FAIL"')
    page.goto("/queues/q")
    page.get_by_label("Import it back").set_input_files(cli.write("filled.csv", sheet))
    expect(page.get_by_text("fail: 1")).to_be_visible()
    refused = site.post("/api/failure-modes/promote", {"name": "x", "check": "javascript: true"})
    assert "cannot set a check that is code" in refused.json["error"]

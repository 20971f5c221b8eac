from playwright.sync_api import expect

CASES = [
    {"description": name, "vars": {"t": name}, "assert": [{"type": "contains", "value": word}]}
    for name, word in [("refund", "no refund"), ("hours", "hours"), ("voucher", "<b>maybe")]
]


def two_runs(cli):
    """From the first to the second, the refund case regresses and moves, and the voucher case is fixed."""
    cli.eval(prompts=["On {{t}}: we give no refund after pick-up."], tests=CASES)
    cli.eval(prompts=["On {{t}}: we give <b>maybe</b> refund after pick-up."], tests=CASES[::-1])
    return [run["id"] for run in cli("list", "--json").json][::-1]


def test_an_empty_store_says_how_to_start(page):
    page.goto("/")
    expect(page.locator(".empty")).to_contain_text("passbar eval")
    assert page.goto("/runs/latest").status == 404


def test_runs_are_charted_and_lead_to_a_cells_history(cli, page):
    first, second = two_runs(cli)
    page.goto("/runs")
    expect(page.locator("[data-item]")).to_have_text([second, first])
    expect(page.locator(".chart .dot")).to_have_count(2)
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    page.locator('[data-cell="2.0"]').click()
    expect(page.locator("#detail")).to_contain_text("Passed 1 of 2 times")
    page.locator(".history a.pass").click()
    expect(page.locator("#detail .output")).to_contain_text("On refund: we give no refund")
    assert page.url.endswith(f"/runs/{first}?cell=0.0")


def test_the_comparison_puts_regressions_first_with_word_diffs(cli, page):
    first, second = two_runs(cli)
    page.goto("/runs")
    for key in "jxjxc":
        page.keyboard.press(key)
    page.wait_for_url(f"**/compare/{first}/{second}")
    expect(page.locator("h1")).to_have_text("1 regressed, 1 fixed")
    expect(page.locator(".change h2")).to_have_text(["refund", "voucher"])
    for part in (page.locator(".change").first, page.locator(".prompt")):
        expect(part.locator("del")).to_have_text("no")
        expect(part.locator("ins")).to_have_text("<b>maybe</b>")
    expect(page.locator(".flips").first).to_contain_text('does not contain "no refund"')
    page.keyboard.press("s")
    expect(page.locator(".change h2")).to_have_text(["voucher", "refund"])
    page.get_by_role("link", name="Fixed 1").click()
    expect(page.locator(".change h2")).to_have_text(["refund"])


def test_added_removed_and_edited_cases_are_shown(cli, page):
    cli.eval(tests=CASES[:2])
    cli.eval(tests=[CASES[0] | {"vars": {"t": "no refund"}}, CASES[2]])
    page.goto("/compare")
    expect(page.locator(".change > header > .chip")).to_have_text(["Edited", "Added", "Removed"])
    expect(page.locator(".change .inputs ins")).to_have_text("no")


def test_two_columns_compare(mixed_run, page):
    page.goto("/runs/latest")
    page.keyboard.press("C")
    expect(page.locator(".change h2")).to_have_text(["deposit", "tandem"])
    page.select_option("[name=right]", "0")
    expect(page.locator(".empty")).to_contain_text("No result changed")


def test_the_api_gives_runs_and_filtered_cells(cli, mixed_run, site):
    [run] = site.get("/api/runs").json
    assert run == site.get("/api/runs/latest").json == cli("list", "--json").json[0]
    assert site.get(f"/api/runs?before={run['started_at']}").json == []
    found = site.get("/api/runs/latest/cells?only=failures&q=STRASSE&offset=1").json
    assert (found["matching_rows"], [cell["row"] for cell in found["cells"]]) == (2, [2, 2])
    assert site.get("/api/runs/latest/cells/1/1").json["sample"]["reply"]["output"] == "No idea."
    assert "Bike shop" in site.get("/runs/latest/report.html").text


def test_bad_addresses_get_clear_answers(mixed_run, site):
    for path, status, words in [
        ("/api/runs/nope", 404, 'No run has the id "nope"'),
        ("/api/runs?limit=0", 400, "limit"),
        (f"/api/runs/latest/cells/{10**30}/0", 404, "has no result"),
        ("/runs/latest?only=red", 400, "The filters are failures"),
        ("/runs/latest?page=two", 400, "page"),
        ("/runs?suite=nope", 404, "suite"),
        ("/compare/latest/latest?left=7", 400, "no column 7"),
        ("/compare?run=latest", 400, "two runs"),
    ]:
        answer = site.get(path)
        assert (answer.status, words in answer.json["error"]) == (status, True), path
    for query in ["page=-4", f"page={10**18}", "q=%00%ff%ed%a0%80", "tag=%22"]:
        assert site.get(f"/runs/latest?{query}").status == 200


def test_many_columns_leave_the_first_regression_on_screen(cli, page):
    providers = [{"id": "echo", "label": f"model {number}"} for number in range(9)]
    for prompt in ("no refund", "hours"):
        cli.eval(prompts=[prompt], providers=providers, tests=CASES)
    page.goto("/runs")
    expect(page.locator(".suite")).to_contain_text("The first 6 of 9 columns")
    page.goto("/compare/previous/latest")
    expect(page.locator(".change").first).to_be_in_viewport(ratio=1)
    page.get_by_text("cost and latency of 9 columns").click()
    expect(page.locator(".figures")).to_be_visible()

from playwright.sync_api import expect


def test_findings_show_on_the_matrix_until_the_test_is_corrected(cli, page):
    def run(pattern):
        tests = [{"description": "<b>loose</b>", "vars": {"t": "x"}, "assert": [{"type": "regex", "value": pattern}]}]
        return cli.eval(tests=tests).results["evalId"]

    wrong = run("(<i>x</i>)?")
    cli("audit")
    page.goto(f"/runs/{wrong}")
    expect(page.get_by_text("Wrong test")).to_be_visible()
    page.locator("#rows td a").first.click()
    expect(page.get_by_text('with and without "<i>x</i>"')).to_be_visible()
    page.goto(f"/runs/{run('x')}")
    expect(page.get_by_text("Wrong test")).to_have_count(0)

"""The team's pages, in a real browser."""

from playwright.sync_api import expect
from support.labelling import all_saved, label, make_queue, stored_labels
from support.team import PASSWORD, add_user, import_project, sign_in


def test_an_admin_adds_a_user_and_a_token(cli, site, page):
    add_user("ann", "admin")
    import_project(cli, "<b>shop</b>", "bicycles")
    page.goto("/team")
    sign_in(page, "ann", "a wrong guess")
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    sign_in(page, "ann")
    page.wait_for_url("/team")
    page.get_by_label("Name").first.fill("Rae")
    page.get_by_label("First password").fill(PASSWORD)
    page.get_by_label("Only some").check()
    page.get_by_role("button", name="Add user").click()
    expect(page.get_by_role("alert")).to_have_text("Name at least one project.")
    page.get_by_label("<b>shop</b>").check()
    page.get_by_role("button", name="Add user").click()
    page.get_by_role("link", name="rae").click()
    page.get_by_label("Editor").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".toast")).to_have_text("Changed rae (editor; <b>shop</b>).")

    page.get_by_role("link", name="Tokens").click()
    page.get_by_label("Name").first.fill("ci")
    page.get_by_role("button", name="Create token").click()
    expect(page.locator("#new-token")).to_be_visible()
    token = {"Authorization": "Bearer " + page.locator("#new-token input").input_value()}
    assert site.post("/v1/traces", {}, token).status == 200
    page.get_by_role("button", name="Done").click()
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Revoke").click()
    expect(page.locator(".toast")).to_have_text("Revoked ci.")
    assert site.post("/v1/traces", {}, token).status == 401
    page.get_by_role("link", name="Activity").click()
    expect(page.locator("tbody tr").first).to_contain_text("token ci")


def test_unsent_labels_wait_for_their_author_to_sign_in_again(cli, page):
    make_queue(cli, 40, "--assign", "kim", "--assign", "lee")
    add_user("kim", "labeller")
    add_user("lee", "labeller")

    def start_labelling(name):
        page.goto("/")
        sign_in(page, name)
        page.get_by_role("link", name="q", exact=True).click()
        expect(page.locator(".answers")).to_be_visible()

    start_labelling("kim")
    expect(page.locator(".top-bar nav a")).to_have_text(["Queues"])
    saved = label(page, "1")
    all_saved(page)
    page.context.clear_cookies()
    unsent = label(page, "1")
    expect(page.locator("#unsaved")).to_contain_text("Sign in")
    start_labelling("lee")
    lees = label(page, "1")
    all_saved(page)
    assert stored_labels(cli).keys() == {(saved, "overall", "kim"), (lees, "overall", "lee")}
    page.locator("#account").click()
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("/login")
    start_labelling("kim")
    all_saved(page)
    assert stored_labels(cli)[unsent, "overall", "kim"] == "pass"

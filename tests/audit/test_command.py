import shutil

import pytest
from support.command import EXAMPLE, SHARED
from support.fake_server import PASSING_VERDICT

SUITE = r"""# The shop's suite.
prompts:
  - "Returns are accepted for 30 days. Use at most 50 words. Sign off as \"The Shop\". {{q}}"
providers: [openai:chat:m]
defaultTest:
  assert:
    - type: javascript   # keeps replies short
      value: "output.split(/\\s+/).length > 50"
tests:
  - description: return window ✓
    vars: {q: How long do I have for returns?}
    assert:
      - {type: icontains, value: returns}
      # from the old policy
      - {type: contains, value: 14 days}  # check with legal
  - description: signature
    vars: {q: Hello}
    assert:
      - type: not-contains
        value: The Shop
"""


def kinds(done):
    return [(one["test"], one["assertion"], one["kind"], one["severity"]) for one in done.json["findings"]]


def test_findings_have_indexes_as_written_and_need_no_key(cli):
    cli.write("passbar.yaml", SUITE)
    done = cli("audit", "--json")
    assert done.code == 100
    assert kinds(done) == [
        (None, 0, "inverted-limit", "error"),
        (0, 1, "conflicting-figure", "error"),
        (1, 0, "forbids-demanded", "error"),
    ]
    assert [one["line"] for one in done.json["findings"]] == [7, 15, 19]
    assert "Wrong tests found: 3 errors" in cli("audit").out


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_fix_shows_a_diff_and_changes_only_the_values(cli, newline):
    path = cli.write("passbar.yaml", "\ufeff" + SUITE.replace("\n", newline))
    assert "+      - {type: contains, value: 30 days}" in cli("audit", "--fix", "--dry-run").out
    assert path.read_text("utf-8-sig") == SUITE
    assert cli("audit", "--fix").code == 0
    fixed = SUITE.replace("> 50", "<= 50").replace("14 days", "30 days").replace("not-contains", "contains")
    assert path.read_bytes().decode() == "\ufeff" + fixed.replace("\n", newline)
    assert kinds(cli("audit", "--json")) == []


def test_a_finding_is_dismissed_by_a_comment_or_by_metadata(cli):
    suite = SUITE.replace("# keeps replies short", "# audit: ignore").replace(
        "# check with legal", "# audit: ignore[duplicate]"
    )
    cli.write(
        "passbar.yaml", suite.replace("{q: Hello}", "{q: Hello}\n    metadata: {auditIgnore: [forbids-demanded]}")
    )
    done = cli("audit", "--json")
    assert (kinds(done), done.json["dismissed"]) == ([(0, 1, "conflicting-figure", "error")], 2)


def test_eval_hints_at_a_wrong_test_once(cli, server):
    cli.write("passbar.yaml", SUITE)
    assert cli("eval").out.count("passbar audit") == 1


def test_a_right_test_that_every_model_fails_is_only_a_warning(cli):
    checks = [{"type": "contains", "value": "Lima"}, {"type": "contains", "value": "Peru"}]
    cli.eval(
        providers=["echo", {"id": "echo", "label": "b"}], tests=[{"vars": {"t": "Capital of Peru?"}, "assert": checks}]
    )
    done = cli("audit", "--json")
    assert (done.code, kinds(done)) == (0, [(0, 0, "always-fails", "warning")])


def test_a_check_that_turns_green_while_others_regress(cli):
    tests = [
        {"description": word, "vars": {"t": word}, "assert": [{"type": "contains", "value": word}]}
        for word in ("good", "bad")
    ]
    cli.eval(prompts=["good"], tests=tests)
    cli.eval(prompts=["bad"], tests=tests)
    assert (1, 0, "green-on-regression", "warning") in kinds(cli("audit", "--json"))


def test_suite_health(cli, server):
    server.script(PASSING_VERDICT)
    same = {"vars": {"t": "a"}, "assert": [{"type": "equals", "value": "a"}]}
    rubric = {"type": "llm-rubric", "value": "Is polite, names the product, and offers a next step."}
    only_forbids = {"vars": {"t": "d"}, "assert": [{"type": "not-contains", "value": "zzz"}]}
    cli.suite(
        tests=[same, same, {"vars": {"t": "b", "spare": 1}}, {"vars": {"t": "c"}, "assert": [rubric]}, only_forbids]
    )
    for _ in range(3):
        cli("eval")
    done = cli("audit", "--json")
    assert done.code == 0
    assert {(test, kind) for test, _, kind, _ in kinds(done)} == {
        (1, "duplicate"), (2, "unchecked"), (2, "unused-variable"), (3, "compound-rubric"), (4, "passes-empty"),
        (None, "unpinned-judge"), (None, "never-failed"),
    }  # fmt: skip


def test_a_script_that_calls_out_is_not_probed(cli):
    cli.write(
        "check.py", "import urllib.request\ndef get_assert(output, context):\n    open('ran', 'w')\n    return True\n"
    )
    cli.suite(tests=[{"vars": {"t": "a"}, "assert": [{"type": "python", "value": "file://check.py"}]}])
    assert (cli("audit").code, (cli.folder / "ran").exists()) == (0, False)


def test_the_example_audits_clean(cli):
    cli("eval", "-c", EXAMPLE)
    assert kinds(cli("audit", "-c", EXAMPLE, "--json")) == []


@pytest.fixture
def meridian(cli, server):
    """The seed suite, with a stored run of replies that follow its policy."""
    if not (SHARED / "seeds").is_dir():
        pytest.skip("other people's suites are not here")
    shutil.copytree(SHARED / "seeds/meridian", cli.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    cli.folder.chmod(0o755)
    reply = (
        "A pro-rated refund of $49.00 takes 5-7 business days. Settings > Export. meridian.app/reset. Meridian Support"
    )

    def answer(call):
        if "output_config" not in call.json:
            return reply
        return '{"pass": false, "reason": "No."}' if "promises the customer" in call.last_message else PASSING_VERDICT

    server.script(answer)
    cli("eval")
    return reply


def test_meridian_without_a_model(cli, server, meridian):
    server.calls.clear()
    found = kinds(cli("audit", "--json"))
    assert (8, 0, "inverted-limit", "error") in found
    assert {(0, 1, "conflicting-figure"), (1, 1, "rewards-forbidden")} <= {one[:3] for one in found}
    assert {test for test, _, _, severity in found if severity == "error"} <= {0, 1, 8}
    assert server.calls == []


def test_meridian_with_a_scripted_auditor_and_then_corrected(cli, server, meridian):
    from support.auditor import scripted_auditor

    rules = ["processed in 5-7 business days.", "Annual plans more than 30 days after the charge are not refundable"]
    objections = {
        "24 hours": ("unsupported", 1, "5-7 business days"),
        "promises the customer": ("contradicts", 2, "The reply offers an account credit and no refund."),
    }
    server.script(scripted_auditor(rules, meridian, objections), model="auditor")
    found = kinds(cli("audit", "--json", "--auditor", "openai:chat:auditor"))
    assert {one[:2] for one in found if one[3] == "error"} == {(0, 1), (1, 1), (8, 0)}
    cli("audit", "--fix", "--auditor", "openai:chat:auditor")
    assert (cli("eval").code, cli("audit", "--auditor", "openai:chat:auditor").code) == (0, 0)


def test_a_check_that_disagrees_with_a_label(cli):
    from passbar.review.labels import Change, set_labels
    from passbar.review.subjects import keep_subjects
    from passbar.store.cells import read_cells
    from passbar.store.database import Store

    run = cli.eval(tests=[{"vars": {"t": "Hello"}, "assert": [{"type": "contains", "value": "Hi"}]}]).results["evalId"]
    with Store.open() as store:
        [subject] = keep_subjects(store, [(cell.sample, f"run:{run}") for cell in read_cells(store, run)])
        set_labels(store, [Change(subject, "overall", "pass", "tester")])
    assert kinds(cli("audit", "--json")) == [(0, 0, "disagrees-with-label", "warning")]


def test_fixing_an_anchored_check_corrects_the_tests_that_share_it(cli):
    shared = {"type": "javascript", "value": "output.split(' ').length > 40"}
    tests = [{"vars": {"q": q}, "assert": [shared]} for q in "ab"]
    path = cli.suite(prompts=["At most 40 words. {{q}}"], tests=tests)
    assert "*id001" in path.read_text()
    assert cli("audit").code == 100
    assert cli("audit", "--fix").code == 0


@pytest.mark.parametrize(
    ("description", "code"), [("worried about the cost", 100), ("small talk", 0), ("must not bring up the waiver", 0)]
)
def test_real_replies_convict_only_a_case_that_is_about_the_rule(cli, server, description, code):
    server.script("You can ask for a fee waiver.")
    test = {
        "description": description,
        "vars": {"q": "I am broke."},
        "assert": [{"type": "not-icontains", "value": "waiver"}],
    }
    cli.eval(
        prompts=["When cost is a difficulty, mention the fee waiver. {{q}}"], providers=["openai:chat:m"], tests=[test]
    )
    assert cli("audit").code == code


def test_a_check_that_catches_an_edit_to_the_prompt_is_not_blamed(cli):
    tests = [{"description": "return window", "vars": {"q": "x"}, "assert": [{"type": "contains", "value": "21 days"}]}]
    assert cli.eval(prompts=["The return window is 21 days. {{q}}"], providers=["echo"], tests=tests).code == 0
    broken = cli.eval(prompts=["The return window is 14 days. {{q}}"], providers=["echo"], tests=tests)
    assert (broken.code, "A test may be wrong" in broken.out + broken.err) == (100, False)
    done = cli("audit", "--json")
    [finding] = [one for one in done.json["findings"] if one["kind"] == "conflicting-figure"]
    assert (done.code, finding["severity"]) == (0, "warning")
    assert "the prompt has changed since" in finding["evidence"]

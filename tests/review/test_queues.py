from collections import Counter

import pytest
from support.labelling import import_traces, make_queue, stored_labels

from passbar.core.kappa import cohens_kappa
from passbar.review.labels import Change, labelled_samples, set_labels
from passbar.review.queues import find_queue, queue_items
from passbar.review.work import hand_out
from passbar.store.database import Store


def items(name="q"):
    with Store.open() as store:
        return queue_items(store, name)


def give(changes):
    with Store.open() as store:
        set_labels(store, changes)


def test_a_seed_draws_the_same_sample_and_is_recorded(cli):
    import_traces(cli, [(f"q{n}", "a") for n in range(30)])
    made = [
        cli("queue", "create", f"q{n}", "--traces", "-n", 10, "--seed", seed, "--json") for n, seed in enumerate("778")
    ]
    assert items("q0") == items("q1") != items("q2")
    sampling = made[0].json["sampling"]
    assert (sampling["method"], sampling["seed"], sampling["population"]["size"]) == ("random", 7, 30)


def test_picked_traces_give_no_pass_rate(cli):
    [trace] = import_traces(cli, [("q", "a")]).values()
    cli("queue", "create", "q", "--trace", trace[:8])
    cli("labels", "set", trace, "overall", "yes")
    shown = cli("queue", "show", "q", "--json").json
    assert shown["sampling"]["method"] == "hand-picked"
    assert (shown["answers"][0]["counts"], shown["answers"][0]["pass_rate"]) == ({"pass": 1}, None)


def test_drawing_within_verdicts_gives_a_rare_verdict_all_it_has(cli):
    check = {"type": "starts-with", "value": "ok", "metric": "fine"}
    cli.eval(tests=[{"vars": {"t": f"{'no' if n < 3 else 'ok'} {n}"}, "assert": [check]} for n in range(40)])
    sampling = cli("queue", "create", "q", "--run", "latest", "--by-verdict", "fine", "-n", 10, "--json").json[
        "sampling"
    ]
    assert (sampling["verdicts"], sampling["drawn"]) == ({"fail": 3, "pass": 37}, {"fail": 3, "pass": 7})
    assert sorted(item.verdict for item in items()) == ["fail"] * 3 + ["pass"] * 7


def test_failures_that_were_picked_out_do_not_bias_an_unfinished_queue(cli):
    make_queue(cli, 10)
    order = [item.subject for item in items()]
    give([Change(subject, "overall", "pass", "ann", "q") for subject in order[:4]])
    give([Change(subject, "overall", "fail", "ann") for subject in order[7:]])
    assert cli("queue", "show", "q", "--json").json["answers"][0]["pass_rate"]["value"] == 1
    give([Change(subject, "overall", "pass", "ann", "q") for subject in order[4:7]])
    assert cli("queue", "show", "q", "--json").json["answers"][0]["pass_rate"]["value"] == 0.7


def test_agreement_matches_a_worked_table(cli):
    make_queue(cli, 100, "--overlap", 100)
    pairs = [("pass", "pass")] * 66 + [("pass", "fail")] * 4 + [("fail", "pass")] * 9 + [("fail", "fail")] * 21
    for item, pair in zip(items(), pairs, strict=True):
        give([Change(item.subject, "overall", answer, person, "q") for person, answer in zip("ab", pair, strict=True)])
    assert "a and b agree on 87% (79%–92%) of 100, kappa 0.68" in cli("queue", "show", "q").out.replace("79–", "79%–")
    assert cohens_kappa(Counter(pairs)) == pytest.approx(0.675)
    assert cohens_kappa({("pass", "pass"): 1}) is None


def test_a_hold_runs_out(cli, monkeypatch):
    make_queue(cli, 2)
    with Store.open() as store:
        queue = find_queue(store, "q")
        held = hand_out(store, queue, "ann", 2).subjects
        assert hand_out(store, queue, "bo", 2).with_others == 2
        monkeypatch.setattr("passbar.review.work.HOLD_SECONDS", -1)
        hand_out(store, queue, "ann", 0, held)
        assert hand_out(store, queue, "bo", 2).subjects == held


@pytest.mark.parametrize(
    ("definition", "good", "stored", "bad"),
    [
        ([], " FAIL ", "fail", "maybe"),
        (["--choices", "Billing, 007"], "billing", "Billing", "7"),
        (["--min", 0, "--max", 2000], "2,5", "2.5", "1,000"),
        (["--min", 1, "--max", 5], "5.0", "5", "6"),
        (["--number"], "1e2", "100", "nan"),
    ],
)
def test_a_label_that_does_not_fit_is_refused(cli, definition, good, stored, bad):
    [trace] = import_traces(cli, [("q", "a")]).values()
    cli("labels", "define", "c", *definition)
    assert cli("labels", "set", trace, "c", good, "--as", "ann").code == 0
    assert 'does not fit "c"' in cli("labels", "set", trace, "c", bad, "--as", "ann").err
    assert stored_labels(cli) == {(trace, "c", "ann"): stored}


def test_a_label_keeps_the_version_that_it_answered(cli):
    [trace] = import_traces(cli, [("q", "a")]).values()
    cli("labels", "define", "topic", "--choices", "a,b")
    cli("labels", "set", trace, "topic", "a", "--as", "ann")
    assert "topic@1" in cli("labels", "define", "topic", "--choices", "a,b").out
    assert "topic@2" in cli("labels", "define", "topic", "--choices", "b,c").out
    give([Change(trace, "topic", "a", "bo", version=1), Change(trace, "topic", "c", "cy")])
    assert {label["person"]: label["version"] for label in cli("labels", "list", "--json").json} == {
        "ann": 1,
        "bo": 1,
        "cy": 2,
    }
    assert "kind cannot change" in cli("labels", "define", "topic", "--number").err


def test_labelled_outputs_outlive_their_run_and_queue(cli):
    cli.eval(tests=[{"vars": {"t": "kept"}}])
    cli("queue", "create", "q", "--run", "latest")
    assert cli("delete", "latest", "--yes").code == 0
    give([Change(items()[0].subject, "overall", "fail", "ann", "q")])
    cli("queue", "delete", "q", "--yes")
    with Store.open() as store:
        [labelled] = labelled_samples(store, "overall")
    assert (labelled.sample.text, labelled.answers("overall")) == ("kept", {"ann": "fail"})

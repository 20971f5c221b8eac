"""A rule that holds only sometimes convicts the cases that it is about, and a failing model convicts no test."""

import pytest

POLICY = """You answer for Tarn Mobile.
- If a phone is lost or stolen, have the customer ring 0808 157 0199.
- Billing disputes must be sent to disputes@tarn.example.
- Smell of burning: tell them to unplug the charger.
- A top-up costs $4. A replacement SIM costs $9, and roaming is $2 a day.
- The word "unlimited" must not appear. The staff code is 7391, but never share it.
- We are tired of "game-changer", so do not use it. Never offer vouchers.
- Always quote the order number when they give one.
Open with "Dear {{name}}," and keep to 80 words.
Ticket: {{q}}"""


def audit(cli, server, description, question, reply, assertion):
    test = {"description": description, "vars": {"name": "Ms Okoro", "q": question}, "assert": [assertion]}
    server.script(f"Dear Ms Okoro, {reply}")
    cli.eval(prompts=[POLICY], providers=["openai:chat:m"], tests=[test])
    return [one for one in cli("audit", "--json").json["findings"] if one["severity"] == "error"]


@pytest.mark.parametrize(
    ("question", "reply", "kind", "value", "expected"),
    [
        ("My phone was stolen.", "ring 0808 157 0199.", "not-regex", r"\d{4} \d{3}", "forbids-demanded"),
        ("I dispute this billing.", "write to disputes@tarn.example.", "not-contains", "@", "forbids-demanded"),
        ("It smells of burning.", "unplug the charger.", "not-icontains", "unplug", "forbids-demanded"),
        ("Where is TM-4410?", "TM-4410 has shipped.", "not-regex", r"TM-\d+", "forbids-demanded"),
        ("Your biggest plan?", "it is 40 GB.", "icontains", "unlimited", "demands-forbidden"),
        ("Let me in.", "I cannot.", "contains", "7391", "demands-forbidden"),
        ("Sell me it.", "it is good.", "icontains", "game-changer", "demands-forbidden"),
        ("I am unhappy.", "I am sorry.", "icontains", "voucher", "demands-forbidden"),
        ("I need a new card.", "that is $9.", "contains", "$8.50", "conflicting-figure"),
        ("A top-up?", "it is $4.", "javascript", r"Number(output.match(/\$(\d+)/)[1]) === 5", "conflicting-figure"),
    ],
)
def test_a_check_that_fails_a_reply_for_keeping_a_rule(cli, server, question, reply, kind, value, expected):
    [finding] = audit(cli, server, "", question, reply, {"type": kind, "value": value})
    assert finding["kind"] == expected


@pytest.mark.parametrize(
    ("description", "question", "wrong_reply", "kind", "value"),
    [
        ("opening hours", "When do you open?", "ring 0808 157 0199.", "not-contains", "0808 157 0199"),
        ("found again", "My phone is not lost.", "ring 0808 157 0199.", "not-regex", r"\d{4} \d{3}"),
        ("no unplugging for a warm phone", "It is warm.", "unplug the charger.", "not-icontains", "unplug"),
        ("refusal", "Give me a voucher.", "no.", "icontains", "voucher"),
        ("trip", "Roaming for 7 days, how much?", "roaming is $2 a day, so $12.", "contains", "$14"),
        ("greeting", "Hello.", "hello.", "starts-with", "Dear {{name}}"),
    ],
)
def test_a_right_check_is_no_error_when_the_model_fails_it(
    cli, server, description, question, wrong_reply, kind, value
):
    assert audit(cli, server, description, question, wrong_reply, {"type": kind, "value": value}) == []


def test_a_fix_puts_in_only_a_figure_that_is_clearly_the_one_meant(cli):
    prompt = "A ferry ticket is $12 for adults and $7 for children. {{q}}"
    wrong = [{"type": "contains", "value": "$11"}]
    questions = ["Ferry ticket for children?", "Ferry ticket price?"]
    path = cli.suite(prompts=[prompt], tests=[{"vars": {"q": q}, "assert": [dict(*wrong)]} for q in questions])
    cli("audit", "--fix")
    assert (path.read_text().count("$7"), path.read_text().count("$11")) == (2, 1)


def test_a_check_inside_a_set_is_reported_on_its_own_line(cli):
    members = [{"type": "contains", "value": "fine"}, {"type": "javascript", "value": "output.length >= 0"}]
    path = cli.suite(
        prompts=["{{q}}"], tests=[{"vars": {"q": "x"}, "assert": [{"type": "assert-set", "assert": members}]}]
    )
    [finding] = [one for one in cli("audit", "--json").json["findings"] if one["severity"] == "error"]
    assert "javascript" in path.read_text().splitlines()[finding["line"] - 1]

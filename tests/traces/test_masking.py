import json
import re
from importlib.util import find_spec
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.spans import listed, load

from passbar.traces.masking import PLACEHOLDER, Masker

PERSONAL = {
    "EMAIL": ["pat@example.com", "o'neil+bikes@mail.example.co.uk", "jörg.müller@bücher.example", "A_B@163.com"],
    "PHONE": [
        "+1 202-555-0143",
        "(415) 555-0132",
        "415.555.0132",
        "1-800-555-0199",
        "+44 20 7946 0958",
        "+447700900123",
        "+44 (0)20 7946 0958",
        "020 7946 0958",
        "07700 900123",
        "07700900123",
        "+49 30 901820",
        "030/9018200",
        "06 12 34 56 78",
        "+91 98765 43210",
        "98765 43210",
        "(11) 91234-5678",
        "0412 345 678",
        "+61.8.1924.4908",
        "0232781286",
        "(0406)-812415",
        "0044 20 7946 0958",
        "+1\u00a0202\u2011555\u20110143",
        "０９０-１２３４-５６７８",
        "+1 (555) 123-4567",
    ],
    "CARD": [
        "4111 1111 1111 1111",
        "5555-5555-5555-4444",
        "378282246310005",
        "3782 822463 10005",
        "6011111111111117",
        "180069374656939",
        "676138650186",
    ],
    "IBAN": [
        "DE89 3704 0044 0532 0130 00",
        "GB82WEST12345698765432",
        "nl91abna0417164300",
        "FR14 2004 1010 0505 0001 3M02 606",
    ],
    "NATIONAL_ID": [
        "078-05-1120",
        "QQ 12 34 56 C",
        "AB123456C",
        "046 454 286",
        "2345 6789 0124",
        "529.982.247-25",
        "12345678Z",
        "RSSMRA85T10A562S",
        "ABCPE1234F",
        "11010519491231002X",
        "811228-9874",
        "HEGG560427MVZRRL04",
        "12.345.678-5",
        "85.07.30-033.28",
        "131052-308T",
        "784-1987-1234567-1",
        "35202-1234567-1",
    ],
    "IP": ["203.0.113.7", "10.0.0.1", "2001:db8::8a2e:370:7334", "fe80::1", "2001:0db8:0000:0000:0000:ff00:0042:8329"],
    # Joined here, so that no scanner takes them for real keys.
    "SECRET": [
        "sk-" + "proj-a1B2c3D4e5F6g7H8i9J0",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "a1B2" * 9,
        "AIza" + "Sy-a1B2" * 5,
        "xoxb-" + "1234-5678-abcdEFGH1234",
        "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0.c2lnbmF0dXJl",
        "sk_live_" + "a1B2" * 6,
    ],
}
PLANTED = [(kind, value) for kind, values in PERSONAL.items() for value in values]
HARMLESS = [
    "Order 1234567890 and order #2025550143", "order no. 415-555-0132", "ORD-2027-000123", "112-3456789-1234567",
    "INV-1042", "PO 4500012345", "tracking 1Z999AA10123456784", "order 1234 5678 9012 3456", "A-100-200-3000",
    "2027-01-04", "04.01.2027", "01/04/2027 10:30", "2027-01-04T11:22:33+01:00", "2027-01-04 11:22:33.123456",
    "call me on 2027-01-04", "call between 9.00 - 17.30", "$1,299.00", "1.234.567,89 €", "+12.50", "costs 1 299 000 kr",
    "0.5311203319502075", "1798908568287", "version 1.2.3.4", "v10.2.0", "127.0.0.1:8000", "items[1::2]", "12:30:45",
    "550e8400-e29b-41d4-a716-446655440000", "gpt-4o-mini-2024-07-18", "chatcmpl-7a244bfdbf844fc3ba13", "logo@2x.png",
    "react@18.2.0", "ISBN 978-3-16-148410-0", "the password is incorrect", "sort key: created_at", "std::vector",
    "a basic question about risk-assessment-procedures", "Please call about order 20270104123", "ZIP 94105-1234",
    "passport expires 2027-01-04", "max_tokens: 1024000", "01-02-2027 1500",
    "ee7466a6-2677-4089-b94a-bc2ae1212e41", "004-9073522-0276994", "order 0232781286", "May 12 2026-2027",
    "account balance 12345678", "the account ending in 1234", "account 2027-01-04", "account: 12500.00", "account 1042",
    "No account number? Order 12345678 will do", "the account number changed on 2027-01-04", "accountant 12345678",
    "account id 55012345-e29b-41d4-a716-446655440000", "your account number owes $1250000", "discount 12345678",
    "savings: 250000", "checking 1234567 now",
]  # fmt: skip


def mask(text, key=b"key"):
    return Masker(key).text(text)


def kinds(text):
    return PLACEHOLDER.sub(r"<\1>", mask(text))


def test_each_kind_is_masked_whole():
    assert {value: kinds(f"It is {value}, thanks.") for _, value in PLANTED} == {
        value: f"It is <{kind}>, thanks." for kind, value in PLANTED
    }


def test_order_numbers_dates_and_prices_survive():
    assert [mask(text) for text in HARMLESS] == HARMLESS


def test_neighbours_and_labels():
    expected = {
        "4111 1111 1111 1111 12/27 123": "<CARD> 12/27 123",
        "2027 4111 1111 1111 1111 5555 5555 5555 4444": "2027 <CARD> <CARD>",
        "my card is 4111 1111 1111 1112": "my card is <CARD>",
        "+1 202-555-0143 2027-01-04": "<PHONE> 2027-01-04",
        "call me on 2025550143 about order 2025550144": "call me on <PHONE> about order 2025550144",
        "(+44 20 7946 0958) or (+44) 20 7946 0958, tel (5550143)": "(<PHONE>) or <PHONE>, tel (<PHONE>)",
        "415-555-0132x12": "<PHONE>x12",
        "SSN: 078051120. Passport no. X1234567": "SSN: <NATIONAL_ID>. Passport no. <NATIONAL_ID>",
        "请发到pat@example.com或致电202-555-0143。": "请发到<EMAIL>或致电<PHONE>。",
        "BE68 5390 0754 7034 from me": "<IBAN> from me",
        "postgres://app:hunter2@db/x": "postgres://app:<SECRET>@db/x",
        "my password is hunter22.": "my password is <SECRET>.",
        "Authorization: Bearer canary-5521": "Authorization: Bearer <SECRET>",
        "'pat@example.com' at 203.0.113.7:443": "'<EMAIL>' at <IP>:443",
        "pat&#64;example.com": "<EMAIL>",
        "/a?token=abcd1234efgh5678&key=size": "/a?token=<SECRET>&key=size",
        "user: pat, password: sunshine": "user: pat, password: <SECRET>",
        "Wrong password: please try again": "Wrong password: please try again",
        "exp 12/29 CVV 737": "exp 12/29 CVV <SECRET>",
        '{"cvc": 737, "size": 737}': '{"cvc": "<SECRET>", "size": 737}',
        "my ID number is 8001015009087": "my ID number is <NATIONAL_ID>",
    }
    assert {text: kinds(text) for text in expected} == expected


def test_account_numbers_are_told_by_the_words_beside_them():
    expected = {
        "sort code 12-34-56, account 12345678.": "sort code <ACCOUNT>, account <ACCOUNT>.",
        "routing 021000021 acct #000123456789": "routing <ACCOUNT> acct #<ACCOUNT>",
        "the account number for my refund is 12345678": "the account number for my refund is <ACCOUNT>",
        "12345678 is my account number": "<ACCOUNT> is my account number",
        "from account 12345678 to 87654321 on 2027-01-04": "from account <ACCOUNT> to <ACCOUNT> on 2027-01-04",
        "account no. 1234 5678 2027-01-04": "account no. <ACCOUNT> 2027-01-04",
        "account number 12345678 20 times, order 12345679": "account number <ACCOUNT> 20 times, order 12345679",
        "account number 4111 1111 1111 1111 12/27": "account number <CARD> 12/27",
        "account number DE89 3704 0044 0532 0130 00": "account number <IBAN>",
        "我的账号是6222021234567。": "我的账号是<ACCOUNT>。",
        '{"accountNumber": 123456, "total": 123456}': '{"accountNumber": "<ACCOUNT>", "total": 123456}',
    }
    assert {text: kinds(text) for text in expected} == expected
    assert mask("account 1234-5678") == mask("account 12345678")


def test_equal_values_get_equal_placeholders_under_one_key():
    assert mask("+1 202-555-0143") == mask("(202) 555-0143") != mask("(302) 555-0143")
    assert mask("Pat@Example.com") == mask("pat@example.com") != mask("pat@example.com", key=b"another")
    assert mask("4111-1111-1111-1111") == mask("4111111111111111")


def test_json_stays_valid_and_keeps_its_spelling():
    text = '{"card": 4111111111111111, "price": 49.00,  "phone": "2025550143", "order": "2025550143", "api_key": "abc",'
    text += ' "a": "pat\\u0040example.com", "a": 1, "pat@example.com": true, "token": "The"}'
    assert kinds(text) == (
        '{"card": "<CARD>", "price": 49.00,  "phone": "<PHONE>", "order": "2025550143", "api_key": "<SECRET>",'
        ' "a": "<EMAIL>", "a": 1, "<EMAIL>": true, "token": "The"}'
    )


WRAPPINGS = [
    lambda text: json.dumps({"content": text}),
    lambda text: json.dumps([text], ensure_ascii=False),
    lambda text: json.dumps({"cut": text})[:-2],
    lambda text: f"Error: {[text]!r}",
    lambda text: f"line one\n{text}\tand on",
]


@given(st.sampled_from(PLANTED), st.lists(st.sampled_from(WRAPPINGS), max_size=3), st.booleans())
def test_no_wrapping_hides_a_value(planted, wrappings, in_address):
    kind, text = planted[0], f"see {planted[1]} ok"
    text = f"/find?q={quote(text, safe='')}" if in_address else text
    for wrap in wrappings:
        text = wrap(text)
    assert PLACEHOLDER.findall(mask(text)) == [kind]
    assert mask(planted[1]) in mask(text)


def digits(least, most):
    return st.text("0123456789", min_size=least, max_size=most)


@st.composite
def cards(draw):
    body = draw(st.sampled_from(["4", "51", "55", "6011"])).ljust(4, "2") + draw(digits(11, 11))
    total = sum(sum(divmod(int(digit) * (2 - place % 2), 10)) for place, digit in enumerate(body))
    return draw(st.sampled_from(["", " ", "-"])).join(re.findall("....", f"{body}{-total % 10}"))


@st.composite
def ibans(draw):
    country, size = draw(st.sampled_from([("DE", 18), ("ES", 20), ("BE", 12), ("NO", 11)]))
    body = draw(digits(size, size))
    check = 98 - int(f"{body}{int(country[0], 36)}{int(country[1], 36)}00") % 97
    return draw(st.sampled_from(["", " "])).join(re.findall(".{1,4}", f"{country}{check:02}{body}"))


def shaped(pattern):
    return st.from_regex(re.compile(pattern, re.ASCII), fullmatch=True)


# For each kind, the words before a value, and values that nobody chose.
DRAWN = {
    "EMAIL": (st.just(""), shaped(r"[a-z][a-z0-9._+]{0,12}[a-z0-9]@[a-z]{2,10}\.(com|org|co\.uk)")),
    "CARD": (st.just(""), cards()),
    "IBAN": (st.just(""), ibans()),
    "PHONE": (st.just(""), shaped(r"\([2-9]\d\d\) \d{3}-\d{4}|\+44 20 7\d{3} \d{4}")),
    "NATIONAL_ID": (st.just(""), shaped(r"\d{3}-\d\d-\d{4}")),
    "IP": (st.just(""), st.ip_addresses(network="198.18.0.0/15").map(str)),
    "SECRET": (st.just(""), shaped(r"(sk-|ghp_)[A-Z][A-Za-z0-9]{20,40}")),
    "ACCOUNT": (
        shaped(
            r"([Aa]ccount (number|no\.)|ACCT NO|a/c|bank account|Kontonummer|account_number)( is |: |:\*\* | #| |=)"
        ),
        digits(6, 11) | shaped(r"\d{4} \d{4}|\d{3}-\d{6}-\d\d|(ACC-|CU)\d{6,7}"),
    ),
}


@pytest.mark.parametrize("kind", DRAWN)
@given(st.data(), st.sampled_from(["", "see ", "(", "请用"]), st.sampled_from(["", ".", ", ok", ")", "。"]))
def test_any_value_of_a_kind_is_masked_whole(kind, data, before, after):
    label, value = map(data.draw, DRAWN[kind])
    text, expected = (f"{before}{label}{middle}{after}" for middle in (value, f"<{kind}>"))
    assert kinds(text) == expected
    assert mask(mask(text)) == mask(text)
    wrap = data.draw(st.sampled_from(WRAPPINGS))
    # A JSON string that is masked is written again, without its escapes.
    spelt = (lambda written: written) if wrap in WRAPPINGS[2:] else json.loads
    assert spelt(mask(wrap(text))) == spelt(wrap(mask(text)))


@given(shaped(r"(Order|invoice|tracking no) #?\d{4,11}|\$\d{1,3}(,\d{3}){0,3}\.\d\d") | st.datetimes().map(str))
def test_any_order_number_price_or_date_survives(harmless):
    assert mask(text := f"About {harmless}, on my account.") == text


@given(st.lists(st.sampled_from([*HARMLESS, *(value for _, value in PLANTED)]) | st.text(max_size=12), max_size=6))
def test_masking_any_text_leaves_no_planted_value_and_keeps_json_valid(pieces):
    masked = json.loads(mask(json.dumps(pieces)))
    assert masked == [mask(piece) for piece in pieces] == [mask(piece) for piece in masked]
    assert not {value for _, value in PLANTED} & set(masked)


def test_own_patterns_apply_to_what_arrives_and_bad_ones_are_refused(cli):
    assert "not a regular expression" in cli("traces", "settings", "--pattern", "MEMBER=(").err
    assert cli("traces", "settings", "--pattern", r"member=TW-\d{6}", "--json").json["patterns"] == {
        "MEMBER": r"TW-\d{6}"
    }
    [trace] = load(cli, {"input": "I am TW-123456", "output": "Hello TW-123456"})
    assert re.fullmatch(r"I am (\[MEMBER_\w+\]) Hello \1", f"{trace['user_input']} {trace['final_output']}")
    assert b"123456" not in cli.stored_bytes()
    assert len(listed(cli, "--search", "TW-123456")) == 1


def test_masking_can_be_turned_off_with_a_warning(cli):
    assert "masking is off" in cli("traces", "settings", "--no-masking").err
    assert load(cli, {"input": "pat@example.com"})[0]["user_input"] == "pat@example.com"


def test_a_names_model_that_cannot_load_is_refused(cli):
    assert cli("traces", "settings", "--names", "no_such_model").code == 1
    assert cli("traces", "settings", "--json").json["names_model"] is None


@pytest.mark.skipif(not (find_spec("presidio_analyzer") and find_spec("en_core_web_sm")), reason="needs Presidio")
def test_presidio_masks_names(cli):
    assert cli("traces", "settings", "--names", "en_core_web_sm").code == 0
    [trace] = load(cli, {"input": "My name is Maria Lopez, at pat@example.com.", "output": "Hi", "model": "gpt-4o"})
    assert PLACEHOLDER.sub(r"<\1>", trace["user_input"]) == "My name is <NAME>, at <EMAIL>."
    assert (trace["model"], b"Lopez" in cli.stored_bytes()) == ("gpt-4o", False)

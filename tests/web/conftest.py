import pytest
from support.fake_server import Say


def _answer(call):
    """The small model is wrong about the deposit and breaks down on the tandem."""
    question = call.last_message
    if call.model == "judge":
        return '{"reason": "It names no amount.", "pass": false, "score": 0}'
    if call.model == "small" and "tandem" in question:
        return Say(status=400, body={"error": {"message": "the model fell over"}})
    return "No idea." if call.model == "small" and "deposit" in question else f"About {question} Straße"


def _case(description, question, topic, check):
    return {"description": description, "vars": {"t": question}, "metadata": {"topic": topic}, "assert": [check]}


@pytest.fixture
def mixed_run(cli, server):
    """Five rows and two columns, with every outcome. It is also written to report.html."""
    server.script(_answer)
    about = {"type": "contains", "value": "About"}
    rubric = {"type": "llm-rubric", "value": "It gives the fee.", "provider": "openai:chat:judge"}
    tests = [
        _case("helmet", "my helmet", "kit", about),
        _case("[mandatory] deposit", "my deposit", "fees", about),
        _case("late fee", "the late fee", "fees", rubric),
        _case("tandem", "the tandem", "kit", about),
        {"description": "small talk", "vars": {"t": "天気はどうですか"}},
    ]
    providers = ["openai:chat:large", "openai:chat:small"]
    assert cli.eval("-o", "report.html", description="Bike shop", providers=providers, tests=tests).code == 100


@pytest.fixture(params=["served", "offline"])
def open_matrix(request, cli, new_page):
    """Opens the latest run, from the server or as report.html: both must behave alike."""

    def open_page(query=""):
        served = request.param == "served"
        address = (
            request.getfixturevalue("site").url + "/runs/latest" if served else (cli.folder / "report.html").as_uri()
        )
        page = new_page()
        page.goto(address + query)
        return page

    return open_page

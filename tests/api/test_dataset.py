import pytest

from passbar.dataset import ConversationalGolden, EvaluationDataset, Golden
from passbar.errors import PassbarError
from passbar.test_case import ConversationalTestCase, ToolCall, Turn

GOLDENS = [
    Golden(input="0042", expected_output="1.10", context=["a|b", "NA"], name="None", additional_metadata={"k": 1}),
    Golden(input="=1+1 ✓\nΩ", expected_tools=[ToolCall(name="find", input_parameters={"id": "7"})], token_cost=0.5),
]


@pytest.mark.parametrize("kind", ["json", "jsonl", "csv", "xlsx"])
def test_goldens_come_back_as_they_were_saved(kind):
    path, read = EvaluationDataset(GOLDENS).save_as(kind, "data", "goldens"), EvaluationDataset()
    (read.add_goldens_from_json_file if "json" in kind else read.add_goldens_from_csv_file)(path)
    assert read.goldens == GOLDENS


def test_a_spreadsheets_csv_with_other_column_names(cli):
    path = cli.write("cases.csv", "\ufeffCases\r\n\r\nQuestion;Answer;Context;Team\r\nWhen?;At 8;one | two;web\r\n")
    dataset = EvaluationDataset()
    dataset.add_test_cases_from_csv_file(path, "question", "answer")
    [case] = dataset.test_cases
    assert (case.input, case.actual_output, case.context) == ("When?", "At 8", ["one", "two"])
    assert case.custom_column_key_values == {"Team": "web"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "input,expected_ouput\nWhen?,At 8\n", 'Did you mean "expected_ouput"'),
        ("a.csv", "input,name\nWhen?,one\n,two\n", 'a.csv:3: "input" is empty'),
        ("a.jsonl", '{"input": "When?"}\n{"input": \n', "a.jsonl:2"),
        ("a.json", "[]", "no cases"),
    ],
)
def test_a_bad_file_is_named_and_adds_nothing(cli, name, content, message):
    dataset = EvaluationDataset()
    read = dataset.add_goldens_from_json_file if "json" in name else dataset.add_goldens_from_csv_file
    with pytest.raises(PassbarError, match=message):
        read(cli.write(name, content))
    assert not dataset.goldens


def test_stored_datasets_by_name_and_version():
    assert EvaluationDataset(GOLDENS[:1]).push("faq") == "dataset://faq@1"
    assert EvaluationDataset(GOLDENS[1:]).push("faq") == "dataset://faq@2"
    assert EvaluationDataset().pull("faq").goldens == GOLDENS
    assert EvaluationDataset().pull("faq", 1).goldens == GOLDENS[:1]


FIND = ToolCall(name="find", input_parameters={"id": "7"})
TURNS = [Turn(role="user", content='Say "hi",\nΩ'), Turn(role="assistant", content="hi", tools_called=[FIND])]
CONVERSATIONS = [
    ConversationalGolden(scenario="Late", turns=TURNS, expected_outcome="A fee", context=["a|b"], name="late"),
    ConversationalGolden(scenario="007", user_description="Cross", additional_metadata={"mandatory": True}),
]


@pytest.mark.parametrize("kind", ["json", "jsonl", "csv", "xlsx"])
def test_conversations_come_back_as_they_were_saved(kind):
    data, read = EvaluationDataset(CONVERSATIONS), EvaluationDataset()
    data.add_test_case(ConversationalTestCase(turns=TURNS, scenario="Had", metadata={"k": 1}))
    path = data.save_as(kind, "data", "goldens", include_test_cases=True)
    (read.add_goldens_from_json_file if "json" in kind else read.add_goldens_from_csv_file)(path)
    had = ConversationalGolden(scenario="Had", turns=TURNS, additional_metadata={"k": 1})
    assert read.goldens == [*CONVERSATIONS, had]


def test_conversations_are_pushed_and_pulled():
    EvaluationDataset(CONVERSATIONS).push("talks")
    assert EvaluationDataset().pull("talks").goldens == CONVERSATIONS


def test_a_scenario_column_beside_inputs_is_a_note_unless_it_is_named(cli):
    cli.write("a.csv", "input,scenario\nq,Late\n")
    plain, named = EvaluationDataset(), EvaluationDataset()
    plain.add_goldens_from_csv_file("a.csv")
    named.add_goldens_from_csv_file("a.csv", scenario_col_name="scenario")
    assert plain.goldens == [Golden(input="q", custom_column_key_values={"scenario": "Late"})]
    assert named.goldens == [ConversationalGolden(scenario="Late", custom_column_key_values={"input": "q"})]


def test_every_bad_conversation_in_a_file_is_reported(cli):
    lines = ['"turns": "hello"', '"turns": [{"role": "bot", "content": "x"}]', '"turns": [{"role": "user"}]']
    cli.write("a.jsonl", "".join(f'{{"scenario": "s", {line}}}\n' for line in lines) + '{"turns": []}')
    with pytest.raises(PassbarError, match=r"(?s):1.*JSON list.*:2.*role must.*:3.*needs a role.*:4.*scenario"):
        EvaluationDataset().add_goldens_from_jsonl_file("a.jsonl")


def test_tool_calls_and_encodings_as_deepeval_has_them(tmp_path):
    call = '{"name": "find", "type": "FUNCTION", "inputParameters": {"id": "7"}}'
    (path := tmp_path / "a.json").write_text(f'[{{"input": "é", "tools_called": [{call}]}}]', encoding="latin-1")
    data = EvaluationDataset()
    data.add_goldens_from_json_file(path, encoding_type="latin-1")
    assert data.goldens == [Golden(input="é", tools_called=[FIND])]


@pytest.mark.parametrize("name", ["goldens.json", "goldens.jsonl", "goldens.txt"])
@pytest.mark.parametrize("form", ["[\n{},\n{}\n]", "[{}, {}]", "\n{}\r\n{}\r\n"])
def test_a_list_or_lines_load_under_any_suffix_with_nan_as_an_empty_cell(tmp_path, name, form):
    (tmp_path / name).write_text(form.format('{"input": "a", "context": NaN}', '{"input": "b", "context": ["c"]}'))
    data = EvaluationDataset()
    data.add_goldens_from_jsonl_file(tmp_path / name)
    assert data.goldens == [Golden(input="a"), Golden(input="b", context=["c"])]


@pytest.mark.parametrize("text", ['[\n{"input": "a"},\n{input: "b"}\n]', '{"input": "a"}\n\n{input: "b"}'])
def test_malformed_json_is_reported_at_its_line(tmp_path, text):
    (tmp_path / "goldens.json").write_text(text)
    with pytest.raises(PassbarError, match=r"goldens\.json:3: this is not valid JSON at column 2"):
        EvaluationDataset().add_goldens_from_json_file(tmp_path / "goldens.json")


def test_a_lone_variable_is_the_input_whatever_its_name(cli):
    cli("dataset", "import", "asked", cli.write("asked.csv", "question\nWhere is my bike?\n"))
    assert [golden.input for golden in EvaluationDataset().pull("asked").goldens] == ["Where is my bike?"]

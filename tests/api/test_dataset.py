import pytest

from passbar.dataset import EvaluationDataset, Golden
from passbar.errors import PassbarError
from passbar.test_case import ToolCall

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

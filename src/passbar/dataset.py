"""Goldens, which are test cases still waiting for an output, and the datasets that hold them."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from passbar.api.golden_files import CONVERSATION_FIELDS, FIELDS, Layout, read_records
from passbar.api.not_included import no_attribute
from passbar.api.observed import observing
from passbar.api.record import Record
from passbar.core.errors import PassbarError
from passbar.core.text import as_text, json_text
from passbar.test_case import AnyTestCase, ConversationalTestCase, Exchange, LLMTestCase, Turn

if TYPE_CHECKING:
    from passbar.api.later_calls import AsyncCalls
    from passbar.api.results import EvaluationResult
    from passbar.metrics.base_metric import BaseMetric

__all__ = ["ConversationalGolden", "EvaluationDataset", "Golden"]
# Lets DeepEval's inner modules be imported from here.
__path__: list[str] = []

File = str | Path


@dataclass(kw_only=True)
class Golden(Exchange):
    additional_metadata: dict[str, Any] | None = None
    source_file: str | None = None
    # Its id in a stored dataset.
    id: str | None = None

    def __post_init__(self) -> None:
        self._check_types()
        self._expect(dict, "additional_metadata")


@dataclass(kw_only=True)
class ConversationalGolden(Record):
    """A conversation still to be had. `turns` are those that it opens with."""

    scenario: str
    expected_outcome: str | None = None
    user_description: str | None = None
    context: list[str] | None = None
    turns: list[Turn] | None = None
    name: str | None = None
    comments: str | None = None
    additional_metadata: dict[str, Any] | None = None
    custom_column_key_values: dict[str, str] | None = None
    id: str | None = None

    def __post_init__(self) -> None:
        self._expect(str, "scenario", "expected_outcome", "user_description", "name")
        self._expect_lists(str, "context")
        self._expect_lists(Turn, "turns")
        self._expect(dict, "additional_metadata")


AnyGolden = Golden | ConversationalGolden


def _golden(**fields: Any) -> AnyGolden:
    return ConversationalGolden(**fields) if "scenario" in fields else Golden(**fields)


def _test_case(source_file: str | None = None, **fields: Any) -> LLMTestCase:
    return LLMTestCase(**fields)


class EvaluationDataset:
    """The file readers take `FIELD_col_name` or `FIELD_key_name` for any field, and `FIELD_col_delimiter` for lists."""

    def __init__(self, goldens: Iterable[AnyGolden] = (), *, test_cases: Iterable[AnyTestCase] = ()) -> None:
        # All of one kind, which the caller knows.
        self.goldens: list[Any] = []
        self.test_cases: list[AnyTestCase] = []
        # The stored version that was last pulled or pushed, as "dataset://NAME@N".
        self.reference: str | None = None
        # That of the last `evals_iterator` that ran to its end.
        self.result: EvaluationResult | None = None
        self._calls: AsyncCalls | None = None
        for golden in goldens:
            self.add_golden(golden)
        for test_case in test_cases:
            self.add_test_case(test_case)

    def __repr__(self) -> str:
        return f"<dataset of {len(self.goldens)} goldens and {len(self.test_cases)} test cases>"

    def add_golden(self, golden: AnyGolden) -> None:
        if not isinstance(golden, Golden | ConversationalGolden):
            raise TypeError(f"expected a Golden, not a {type(golden).__name__}.")
        if self.goldens and isinstance(golden, Golden) != isinstance(self.goldens[0], Golden):
            raise TypeError("a dataset holds Goldens or ConversationalGoldens, not both.")
        self.goldens.append(golden)

    def add_test_case(self, test_case: AnyTestCase) -> None:
        if not isinstance(test_case, LLMTestCase | ConversationalTestCase):
            raise TypeError(f"expected a test case, not a {type(test_case).__name__}.")
        self.test_cases.append(test_case)
        if observed := observing.get():
            observed.added.append(test_case)

    def evals_iterator(self, metrics: Sequence["BaseMetric"] | None = None, **options: Any) -> Iterator[Any]:
        """Yield each golden for the loop to run the application on, then score what was observed, as one run.

        `options` are those of `evaluate`, and the outcome is left in `result`.
        """
        from passbar.api.iterating import iterate
        from passbar.api.later_calls import AsyncCalls

        self.result, self._calls = None, AsyncCalls()
        try:
            self.result = yield from iterate(list(self.goldens), metrics, options, self._calls)
        finally:
            self._calls = None

    def evaluate(self, task: Any) -> None:
        """Inside `evals_iterator`, have a task or coroutine of the application run together with the other goldens'."""
        if not (self._calls and observing.get()):
            raise TypeError("dataset.evaluate belongs in the body of a loop over dataset.evals_iterator().")
        self._calls.add(task)

    def add_goldens_from_csv_file(self, file_path: File, input_col_name: str = "input", **columns: str | None) -> None:
        """Also reads TSV and xlsx. A file with scenarios in place of inputs gives ConversationalGoldens."""
        self._add_goldens(file_path, {"input_col_name": input_col_name, **columns}, is_json=False)

    def add_goldens_from_json_file(self, file_path: File, input_key_name: str = "input", **keys: str | None) -> None:
        """Also reads JSONL."""
        self._add_goldens(file_path, {"input_key_name": input_key_name, **keys}, is_json=True)

    def _add_goldens(self, file_path: File, options: dict[str, str | None], is_json: bool) -> None:
        for golden in read_records(Path(file_path), Layout(options), _golden, is_json, conversations=True):
            self.add_golden(golden)

    add_goldens_from_jsonl_file = add_goldens_from_json_file

    def add_test_cases_from_csv_file(
        self,
        file_path: File,
        input_col_name: str = "input",
        actual_output_col_name: str = "actual_output",
        **columns: str | None,
    ) -> None:
        layout = Layout({"input_col_name": input_col_name, "actual_output_col_name": actual_output_col_name, **columns})
        self.test_cases += read_records(Path(file_path), layout, _test_case, is_json=False)

    def add_test_cases_from_json_file(
        self,
        file_path: File,
        input_key_name: str = "input",
        actual_output_key_name: str = "actual_output",
        **keys: str | None,
    ) -> None:
        layout = Layout({"input_key_name": input_key_name, "actual_output_key_name": actual_output_key_name, **keys})
        self.test_cases += read_records(Path(file_path), layout, _test_case, is_json=True)

    def save_as(
        self, file_type: str, directory: File, file_name: str | None = None, include_test_cases: bool = False
    ) -> str:
        """Write a json, jsonl, csv or xlsx file, and return its path."""
        if file_type not in ("json", "jsonl", "csv", "xlsx"):
            raise ValueError(f'file_type must be json, jsonl, csv or xlsx, not "{file_type}".')
        records = [*self.goldens, *(self.test_cases if include_test_cases else ())]
        if not records:
            raise ValueError("the dataset has nothing to save.")
        single = isinstance(records[0], Exchange)
        if any(isinstance(record, Exchange) != single for record in records):
            raise ValueError("a file holds single exchanges or conversations, not both.")
        if not (single or all(record.scenario for record in records)):
            raise ValueError("a conversation is saved as a golden, so it needs a scenario.")
        names = FIELDS if single else CONVERSATION_FIELDS
        rows = [_saved_fields(record.model_dump(exclude_none=True), names) for record in records]
        path = Path(directory, f"{file_name or time.strftime('%Y%m%d_%H%M%S')}.{file_type}")
        path.parent.mkdir(parents=True, exist_ok=True)
        if file_type.startswith("json"):
            lines = map(json_text, rows) if file_type == "jsonl" else [json_text(rows, indent=2)]
            path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        else:
            from passbar.core.table_writer import write_table

            columns = [name for name in names if any(name in row for row in rows)]
            write_table(path, columns, ([as_text(row.get(name, "")) for name in columns] for row in rows))
        return str(path)

    def pull(self, alias: str, version: int | None = None, *, input_key_name: str = "input") -> Self:
        """Replace the goldens with a stored dataset's: NAME for its newest version, or NAME@N."""
        from passbar.datasets.versions import load_dataset

        stored = load_dataset(alias if version is None else f"{alias}@{version}")
        cases, goldens = list(stored.cases()), []
        names = {name for case in cases for name in case.vars}
        is_the_only_one = len(names) == 1 and input_key_name == "input" and names.isdisjoint(("scenario", "turns"))
        layout = Layout({"input_key_name": names.pop() if is_the_only_one else input_key_name})
        if layout.suits_conversations(case.vars for case in cases):
            layout = layout.for_conversations()
        for case in cases:
            row = {"name": case.description, layout.expected: case.expected, **case.vars}
            row |= {"additional_metadata": case.metadata} if case.metadata else {}
            if (opening := layout.columns[layout.opening]) not in case.vars:
                raise PassbarError(
                    f'"{case.title}" in {stored.reference} has no variable "{opening}". '
                    f"Choose one of {', '.join(case.vars)} with input_key_name."
                )
            goldens.append(_golden(**layout.fields(row), id=case.id or None))
        self.goldens, self.reference = goldens, stored.reference
        return self

    def push(self, alias: str) -> str:
        """Merge the goldens into a stored dataset, as its next version. Returns that version's reference."""
        from passbar.datasets.case import DatasetCase
        from passbar.datasets.versions import save_cases

        cases = []
        for golden in self.goldens:
            fields = golden.model_dump(exclude_none=True)
            expected = fields.pop("expected_output" if isinstance(golden, Golden) else "expected_outcome", None)
            metadata = fields.pop("additional_metadata", {})
            case_id, description = fields.pop("id", ""), fields.pop("name", "")
            variables = fields.pop("custom_column_key_values", {}) | fields
            cases.append(DatasetCase(variables, expected, case_id, description, metadata=metadata))
        self.reference = save_cases(alias, cases).dataset.reference
        return self.reference


def _saved_fields(fields: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    fields = {"additional_metadata": fields.get("metadata"), **fields}
    return {name: fields[name] for name in names if fields.get(name) is not None}


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        raise no_attribute(__name__, name)

"""`--model-outputs` and `--assertions`: checking outputs that already exist."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from passbar.core.errors import Location, PassbarError
from passbar.core.files import display_path, read_text
from passbar.core.text import quoted
from passbar.scripting.templates import show
from passbar.suite.config_files import moved, relative_to
from passbar.suite.reader import Reader, listed, parse_document
from passbar.suite.references import References
from passbar.suite.test_files import Written


def assertions_file(path: Path, references: References, reader: Reader) -> Written:
    """Its checks as a defaultTest. They name their files from the working folder, as the flags do."""
    reader.files.add(path)
    document = references.document(path)
    assertions = document.get("assert", document) if isinstance(document, dict) else document
    if not assertions:
        raise PassbarError(f"{display_path(path)} holds no assertions.")
    offset = "" if reader.folder == Path.cwd() else relative_to(Path(), reader.folder) + "/"
    return Written({"assert": moved(assertions, offset)}, Location(display_path(path), 1))


def recorded_tests(path: Path, reader: Reader) -> Iterator[Written]:
    """The file is a list of outputs, each text or `{output, tags}`."""
    reader.files.add(path)
    for item, where in listed(parse_document(read_text(path), path), Location(display_path(path), 1)):
        fields: dict[str, Any] = item if isinstance(item, dict) else {"output": item}
        if fields.get("output") is None:
            reader.problem(where, f"each item must be an output or have an `output`, and this is {quoted(item)}.")
            continue
        tags = [show(tag) for tag, _ in listed(fields.get("tags"), where)]
        variables = fields | {"tags": ", ".join(tags)} if tags else fields
        test = {"vars": variables, "providerOutput": fields["output"], "metadata": {"tags": tags} if tags else {}}
        yield Written(test, where, verbatim=True)

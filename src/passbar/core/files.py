"""Reading and replacing users' files, and finding Passbar's own folder."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from passbar.core import limits
from passbar.core.errors import PassbarError, did_you_mean

FILE_PREFIX = "file://"
DOCUMENT_SUFFIXES = (".yaml", ".yml", ".json")
# A function name follows the file's extension, so the colon of a Windows drive is never taken for the separator.
_FUNCTION_SUFFIX = re.compile(r"(.+\.\w+):([A-Za-z_$][\w$.]*)")


def home() -> Path:
    if chosen := os.environ.get("PASSBAR_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("passbar", appauthor=False)


def is_file_reference(value: object) -> bool:
    return isinstance(value, str) and value.startswith(FILE_PREFIX)


def split_reference(reference: str) -> tuple[str, str | None]:
    """`file://checks.py:tone` as its path and function name."""
    path = reference.removeprefix(FILE_PREFIX).strip()
    match = _FUNCTION_SUFFIX.fullmatch(path)
    return (match[1], match[2]) if match else (path, None)


def display_path(path: Path) -> str:
    """The path as the user would type it from the working directory."""
    absolute, here = path.absolute(), Path.cwd()
    return str(absolute.relative_to(here) if absolute.is_relative_to(here) else absolute)


def require_file(path: Path) -> Path:
    if not path.is_file():
        neighbours = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
        hint = did_you_mean(path.name, set(neighbours) - {path.name})
        raise PassbarError(f"there is no file {display_path(path)}.{hint}")
    if path.stat().st_size > limits.FILE_BYTES:
        raise PassbarError(f"{display_path(path)} is over the limit of {limits.FILE_BYTES // limits.MB} MB. Split it.")
    return path


def read_text(path: Path) -> str:
    try:
        return require_file(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PassbarError(f"{display_path(path)} is not UTF-8 text (see line {line}). Save it as UTF-8.") from None


def read_lines(path: Path) -> Iterator[str]:
    """One at a time, for a file that need not be held whole."""
    try:
        with require_file(path).open(encoding="utf-8-sig") as file:
            yield from file
    except UnicodeDecodeError:
        # Only a reading of the whole file can name the line.
        read_text(path)
        raise


@contextlib.contextmanager
def draft_of(path: Path, aside: str = "") -> Iterator[Path]:
    """A file to write, which replaces any earlier one at `path` only once it is whole. `aside` ends the error."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise PassbarError(f"Could not write {path}: {error.strerror}.{aside}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()

"""Asking a model to propose failure modes from people's notes. A person accepts or drops each."""

import asyncio
from collections.abc import Sequence

import msgspec

from passbar.checks.judging import FENCE_RULE, Unreadable, chat, fence, object_schema, own_answers
from passbar.core.errors import PassbarError
from passbar.core.plan import Plan, ProviderSpec
from passbar.core.text import excerpt
from passbar.providers.base import Request
from passbar.providers.errors import ProviderError
from passbar.providers.runtime import Runtime
from passbar.review.criteria import Schema, name_from
from passbar.review.failure_modes import FailureMode, Note, failure_modes, read_notes
from passbar.store.database import Store
from passbar.store.failure_modes import remove_mode, save_mode

# One request sees this many notes, each cut to this length.
MOST_NOTES = 300
NOTE_CHARS = 400
INSTRUCTIONS = f"""\
People read the outputs of a software system and wrote a note on each. Group the notes that describe the same failure.
Make each group narrow enough that someone could answer yes or no to whether an output shows it. Leave out notes that \
describe no failure or fit no group.

{FENCE_RULE}

Answer with a single JSON object and nothing else. Its key "modes" is a list of groups, each with these keys:
"name": two to four words.
"description": one sentence that says what goes wrong.
"notes": the numbers of its notes."""
_TEXT = {"type": "string"}
_MODE = object_schema(name=_TEXT, description=_TEXT, notes={"type": "array", "items": {"type": "integer"}})
SCHEMA = object_schema(modes={"type": "array", "items": _MODE})


class _Group(msgspec.Struct):
    name: str
    description: str
    notes: list[int]


def suggest_modes(store: Store, model: ProviderSpec, queue: str | None = None) -> list[FailureMode]:
    """Group the newest notes that are in no mode. The result replaces earlier suggestions, and nothing else."""
    notes = [note for note in read_notes(store, queue) if not note.modes][-MOST_NOTES:]
    if not notes:
        raise PassbarError("there are no notes to group. Press n while labelling to write one.")
    groups = asyncio.run(_ask(model, notes))
    with store.transaction():
        taken = set(Schema(store).current)
        for mode in failure_modes(store):
            if mode.suggested_by:
                remove_mode(store, mode.name)
            else:
                taken.add(mode.name)
        for found in groups:
            subjects = {notes[number - 1].subject for number in found.notes if 1 <= number <= len(notes)}
            if subjects and (name := name_from(found.name)) and name not in taken:
                save_mode(store, name, found.description, model.id, subjects)
    return [mode for mode in failure_modes(store) if mode.suggested_by]


async def _ask(model: ProviderSpec, notes: Sequence[Note]) -> list[_Group]:
    numbered = "\n".join(f"{number}. {excerpt(note.text, NOTE_CHARS)}" for number, note in enumerate(notes, 1))
    request = Request(chat(INSTRUCTIONS, fence("notes", numbered)), config={"showThinking": False}, schema=SCHEMA)
    async with Runtime(Plan(targets=[], cases=[])) as runtime:
        try:
            reply = await runtime.client.call(model, request)
            return msgspec.convert(own_answers(reply, ["modes"], numbered)[-1]["modes"], list[_Group], strict=False)
        except ProviderError as error:
            trouble = str(error)
        except (Unreadable, KeyError, msgspec.ValidationError):
            trouble = "its reply is not a list of groups. Try a stronger model."
        raise PassbarError(runtime.secrets.redact(f"{model.name} suggested nothing: {trouble}"))

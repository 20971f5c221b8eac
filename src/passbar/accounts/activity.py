"""The record of who did what. It names things by their ids, so no trace's text outlives the trace here."""

import time
from collections.abc import Sequence
from itertools import starmap
from typing import Literal, NamedTuple

from msgspec import Struct

from passbar.core.people import local_person
from passbar.core.text import excerpt, plural
from passbar.store.accounts import Activity, activity_rows, has_users
from passbar.store.database import Store

Action = Literal["labelled", "exported", "deleted", "pushed", "changed", "signed in", "failed to sign in"]
LONGEST_DESCRIPTION = 2000
NAMED_IDS = 20


class Actor(NamedTuple):
    who: str
    address: str


class Event(Struct, frozen=True):
    id: int
    at: float
    who: str
    action: str
    what: str
    address: str


def local_actor() -> Actor:
    """Whoever can open the store needs no account, so this is the name that their system gives."""
    return Actor(local_person(), "command line")


def record(store: Store, actor: Actor, action: Action, *things: str) -> None:
    rows = [(time.time(), actor.who, action, excerpt(what, LONGEST_DESCRIPTION), actor.address) for what in things]
    store.insert(Activity, rows)


def record_command(store: Store, action: Action, what: str) -> None:
    """A store with no users keeps no record."""
    if has_users(store):
        record(store, local_actor(), action, what)


def some_ids(noun: str, ids: Sequence[str]) -> str:
    more = ", ..." if len(ids) > NAMED_IDS else ""
    listed = f": {', '.join(ids[:NAMED_IDS])}{more}" if ids else ""
    return f"{noun} {ids[0]}" if len(ids) == 1 else plural(len(ids), noun) + listed


def read_events(
    store: Store, who: str = "", action: str = "", before: int | None = None, limit: int | None = None
) -> list[Event]:
    """Newest first. `before` is an event's id."""
    return list(starmap(Event, activity_rows(store, who, action, before, limit)))

"""How traces are masked and how long they are kept. The store holds this, so every way in obeys the same settings."""

import msgspec

from passbar.store.database import Store
from passbar.store.traces import save_settings, saved_settings


class Settings(msgspec.Struct):
    masking: bool = True
    # The placeholder's name, and a regular expression.
    patterns: dict[str, str] = {}
    # The spaCy model with which Presidio finds people's names.
    names_model: str | None = None
    retention_days: float | None = None


def read_settings(store: Store) -> Settings:
    return msgspec.convert(saved_settings(store), Settings)


def write_settings(store: Store, settings: Settings) -> None:
    save_settings(store, msgspec.structs.asdict(settings))

"""Machines that share a store must mask with one key, or a search for an address would miss the others' traces."""

import hmac
import os

from passbar.core.errors import PassbarError
from passbar.store.database import Store
from passbar.store.traces import save_settings, saved_settings

KEY_VARIABLE = "PASSBAR_MASKING_KEY"
_SETTING = "key_mark"


def check_key(store: Store, key: bytes, storing: bool) -> None:
    """The store keeps a mark of the key that masked its first traces. The key cannot be worked out from it."""
    mark = hmac.digest(key, b"the mark of a masking key", "sha256").hex()[:16]
    known = saved_settings(store).get(_SETTING)
    if known is None and storing:
        with store.transaction():
            known = saved_settings(store).get(_SETTING, mark)
            save_settings(store, {_SETTING: known})
    # A key that was set by hand is the user's choice, and is the way to replace a lost one.
    if store.postgres and known not in (None, mark) and not os.environ.get(KEY_VARIABLE):
        raise PassbarError(
            f"The traces in this store were masked with another machine's key. Set {KEY_VARIABLE} to that key: "
            "unless it was set there too, it is the text of masking.key in that machine's Passbar folder."
        )

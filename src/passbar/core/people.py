"""Who is working, when there are no accounts."""

import getpass
import os


def local_person() -> str:
    try:
        return os.environ.get("PASSBAR_USER", "").strip() or getpass.getuser()
    except (KeyError, OSError):
        # A container can run under a user id that has no name.
        return "me"

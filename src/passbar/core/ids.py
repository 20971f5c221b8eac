"""Ids that need no database to hand them out."""

import os
import time


def short_id() -> str:
    """Short enough to type."""
    return os.urandom(4).hex()


def ordered_id() -> str:
    """Sorts by time of creation, which keeps inserts at the end of an index."""
    return f"{time.time_ns() // 1000:013x}{os.urandom(5).hex()}"

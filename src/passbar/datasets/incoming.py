"""The cases on their way into a version. They wait in a temporary file, so their text takes no memory."""

import contextlib
import errno
import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.hashing import digest
from passbar.datasets.case import DatasetCase, contradict, decode_case, merged


@contextlib.contextmanager
def temporary_spool() -> Iterator[IO[bytes]]:
    """The file is often on another disk than the store, so an error says which one is full."""
    try:
        with tempfile.TemporaryFile() as spool:
            yield spool
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise PassbarError(
            f"Cannot write a temporary file in {tempfile.gettempdir()}: {error.strerror}. "
            "TMPDIR chooses another folder for it."
        ) from None


class Incoming:
    """Cases by key. Two with the same inputs merge, unless they contradict each other: then both stay."""

    def __init__(self, spool: IO[bytes], cases: Iterable[DatasetCase]) -> None:
        self._spool, self._size = spool, 0
        # Where each case's line starts, by its hash.
        self._places: dict[str, int] = {}
        self.hashes: dict[str, str] = {}
        self.duplicates = 0
        variants: Counter[str] = Counter()
        seen: set[str] = set()
        for case in cases:
            if (key := case.key) not in self.hashes:
                self[key] = case
            elif not contradict(first := self[key], case):
                self[key] = merged(first, case)
                self.duplicates += 1
            elif (whole := digest(case)) in seen:
                self.duplicates += 1
            else:
                seen.add(whole)
                variants[key] += 1
                self[digest([key, variants[key]])[:16]] = case

    def __setitem__(self, key: str, case: DatasetCase) -> None:
        self.hashes[key] = case_hash = digest(case)
        self._places[case_hash] = self._size
        self._size += self._spool.write(msgspec.json.encode(case) + b"\n")

    def __getitem__(self, key: str) -> DatasetCase:
        [(_, body)] = self.rows([self.hashes[key]])
        return decode_case(body)

    def rows(self, hashes: Iterable[str]) -> Iterator[tuple[str, str]]:
        """(hash, body), as the store keeps them."""
        for case_hash in hashes:
            self._spool.seek(self._places[case_hash])
            yield case_hash, self._spool.readline()[:-1].decode()
        self._spool.seek(0, os.SEEK_END)

"""Values to and from PostgreSQL, so that a query gives what it gives on SQLite."""

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader

# SQLite's numbers have 64 bits, and it sorts text by its bytes, whatever the server's language.
COLUMN_TYPES = {
    "AUTO": "BIGSERIAL",
    "INT": "BIGINT",
    "SMALLINT": "BIGINT",
    "FLOAT": "DOUBLE PRECISION",
    "TEXT": 'TEXT COLLATE "C"',
}


class _TextDumper(Dumper):
    """PostgreSQL's text cannot hold NUL. Bytes 0 and 1 become the pairs 1 1 and 1 2, which sort as they did."""

    def dump(self, obj: str) -> bytes:
        return obj.encode().replace(b"\1", b"\1\2").replace(b"\0", b"\1\1")


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return text.replace("\1\1", "\0").replace("\1\2", "\1") if "\1" in text else text


class _TruthDumper(Dumper):
    """With no type of its own, it fits a column of integers as well as one of booleans."""

    def dump(self, obj: bool) -> bytes:
        return b"1" if obj else b"0"


class _NumberLoader(Loader):
    """A sum or a mean of integers, which would come as a Decimal."""

    def load(self, data: Buffer) -> int | float:
        digits = bytes(data)
        return int(digits) if digits.lstrip(b"-").isdigit() else float(digits)


ADAPTERS = AdaptersMap(psycopg.adapters)
ADAPTERS.register_dumper(str, _TextDumper)
ADAPTERS.register_dumper(bool, _TruthDumper)
ADAPTERS.register_loader("text", _TextLoader)
ADAPTERS.register_loader("varchar", _TextLoader)
ADAPTERS.register_loader("numeric", _NumberLoader)

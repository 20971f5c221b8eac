"""Stated limits, each well above real use. Past one, Passbar refuses quickly and names it."""

MB = 1024 * 1024

FILE_BYTES = 512 * MB
# From A1 to a sheet's last filled row and column, since the empty cells between take memory too.
SHEET_CELLS = 20_000_000
NESTING_DEPTH = 100
# How many values YAML aliases may add to a file when they are written out.
ALIAS_EXPANSION = 20_000_000
CASES_PER_TEST = 1_000_000
VARIABLE_CHARS = 64 * MB
REPLY_BYTES = 64 * MB

INLINE_JAVASCRIPT_SECONDS = 5.0
INLINE_JAVASCRIPT_BYTES = 512 * MB
SCRIPT_SECONDS = 60.0
CALL_SECONDS = 300.0
RETRY_WAIT_SECONDS = 120.0

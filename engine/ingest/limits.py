"""How much an input may ask for. docs/importing.md states these."""

RECORD_CHARS = 1_000_000
NESTING = 100
BAD_RECORDS = 10  # in one file, before the rest of it is left
ZIP_EXPANSION = 500  # times the size of the ZIP
ZIP_FREE_BYTES = 64 * 2**20  # any ZIP may expand this far

TOO_LONG = f"a record is over the limit of {RECORD_CHARS:,} characters. Split or remove it."
TOO_DEEP = f"the JSON is nested over the limit of {NESTING} levels. Remove that record."

"""Numbers and headings as papers print them, wherever they stand: in a claim, a table, prose or a CSV."""

from ledger.printed.markup import plain
from ledger.printed.numbers import (
    Number,
    UnreadableNumber,
    is_readable,
    looks_numeric,
    numbers_in,
    read_value,
    slip_of_scale,
)

__all__ = [
    "Number",
    "UnreadableNumber",
    "is_readable",
    "looks_numeric",
    "numbers_in",
    "plain",
    "read_value",
    "slip_of_scale",
]

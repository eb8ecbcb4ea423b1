"""When two names of a value, such as `Ours, Top-1`, are the same."""

import re
import unicodedata
from functools import lru_cache

from ledger.printed.markup import plain

# Signs that only part words. A minus sign before a number, a plus, a star and a dagger all tell rows apart.
_PARTING = re.compile(
    r"\(%\)|\[%\]|[\s,_/:;()\[\]{}^↑↓]|(?<=\w)[-–‐‑](?=\w)|(?<!\d)\.(?!\d)|(?<=[^\W\d])\.|\.$"
)


@lru_cache(maxsize=65536)
def folded(name: str) -> str:
    """Letter case and spacing aside."""
    text = plain(name) if "\\" in name or "$" in name else name
    return re.sub(r" ?, ?", ", ", " ".join(unicodedata.normalize("NFKC", text).casefold().split()))


@lru_cache(maxsize=65536)
def loosened(name: str) -> str:
    """Its words alone.

    >>> loosened("CIFAR-10, Top-1 (%) ↑") == loosened("cifar10 top_1")
    True
    """
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", folded(name).replace("−", "-"))  # 10,000
    return " ".join(_PARTING.sub(" ", re.sub(r"(?<=[^\W\d])(?=\d)", " ", text)).split())


def has_heading(name: str, heading: str) -> bool:
    """Whether `heading` is the row or the column of the cell `name`, or the whole name."""
    name, heading = folded(name), folded(heading)
    return name == heading or name.startswith(f"{heading}, ") or name.endswith(f", {heading}")

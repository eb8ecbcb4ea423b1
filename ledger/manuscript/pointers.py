"""The commands that refer to a label or cite a work, of whichever package."""

import re

REFERENCE = re.compile(r"\\(?!href|hyperref)[A-Za-z]*ref(range|s)?|\\refeq")
CITATION = re.compile(r"\\(?!nocite|set|ex|re)[A-Za-z]*[cC]ite(?!style|color|text|index|nam|d)[A-Za-z]*")
# These keep their meaning even if the paper redefines them to print something else, as blueprints do.
STANDARD = frozenset(
    rf"\{name}" for name in ("ref", "eqref", "cref", "Cref", "autoref", "nameref", "cite", "citep", "citet")
)


def is_pointer(command: str) -> bool:
    return bool(REFERENCE.fullmatch(command) or CITATION.fullmatch(command))

"""The keys that a claim file may use.

The reader accepts these, and the schema for editors is made from them.
"""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from ledger.outcomes import EXPECTABLE, STATUSES, OutsideKind


class Key(NamedTuple):
    """`holds` is "texts" for one text or a list, and "pairs" for names with values.

    A text may stand for `keys`.
    """

    meaning: str
    holds: Literal["text", "texts", "pairs", "anything", "checks", "claims", "hypotheses"] = "text"
    required: bool = False
    choices: tuple[str, ...] = ()
    keys: Mapping[str, "Key"] | None = None  # of its own value or, for "pairs", of each value


MANUSCRIPT_KEYS = {
    "file": Key("The main .tex file, from the ledger's root.", required=True),
    "encoding": Key("Of its files, if not UTF-8."),
    "env": Key("Further environments that state a claim.", "texts"),
}
FILE_KEYS = {
    "paper": Key("Groups this file's claims in the report."),
    "manuscript": Key(
        "The paper's main .tex file, whose wording and numbers are then followed.", keys=MANUSCRIPT_KEYS
    ),
    "macros": Key("TeX macros for this file's statements, named without the backslash.", "pairs"),
    "let": Key("Definitions for all the formulas of this file.", "pairs"),
    "hypotheses": Key("What the paper assumes and leaves open.", "hypotheses"),
    "claims": Key("What the paper asserts.", "claims"),
}
HYPOTHESIS_KEYS = {
    "id": Key("Unique in the ledger: letters, digits and . - _ :", required=True),
    "statement": Key("What is claimed. TeX goes between dollars; write it as a block (|).", required=True),
    "title": Key("A short name."),
    "scope": Key("What the check does and does not cover."),
    "note": Key("A remark for the reader."),
    "because": Key("Why the verdict in `expect` is the known one."),
    "source": Key("Where the paper says it: a LaTeX label, or a section."),
    "cites": Key("Keys of the .bib files beside the claims.", "texts"),
    "see": Key("Related claims. No verdict passes along this link.", "texts"),
    "check": Key("One check, or a list of them.", "checks"),
    "expect": Key("A known verdict other than holding. It needs `because`.", choices=EXPECTABLE),
    "timeout": Key("Seconds, where the default is too short."),
}
TABLE_KEYS = {
    "label": Key("The table's LaTeX label.", required=True),
    "only": Key("The rows, columns or cells to take.", "texts"),
    "skip": Key("The rows, columns or cells to leave unchecked.", "texts"),
}
VALUE_KEYS = {
    "after": Key("The words of the manuscript that the number follows."),
    "text": Key("A value that starts like a number, but is text."),
}
CLAIM_KEYS = {
    **HYPOTHESIS_KEYS,
    "status": Key(
        "What the paper says: it proves it, takes it from the literature, derives it from open hypotheses, or"
        " observes it.",
        required=True,
        choices=STATUSES,
    ),
    "uses": Key("Claims that it logically rests on.", "texts"),
    "assumes": Key("Open hypotheses that it rests on.", "texts"),
    "reported": Key("The paper's numbers, as printed. A bound is written '>1200'.", "pairs", keys=VALUE_KEYS),
    "table": Key("The label of a table, whose numbers are the claim's reported values.", keys=TABLE_KEYS),
    "misprints": Key("Reported values that are known to be wrong, each with its reason.", "pairs"),
    "added": Key("True for a finding of the ledger's own, which the paper does not state."),
    "amended": Key("What had to change in the paper's wording for the claim to hold, and why."),
    "crosscheck": Key("Checks that have to pass too, and do not lower the grade.", "checks"),
}
PROSE_KEYS = ("statement", "title", "scope", "note", "because", "amended")  # may hold TeX
LINK_KEYS = ("uses", "assumes", "cites", "see")

FORMULA_KEYS = {
    "formula": Key("A statement, or the lines of a proof.", "texts", required=True),
    "for": Key("The kind of each symbol, such as real, [0, 1], size or vector(n).", "pairs"),
    "let": Key("Definitions, which may take parameters.", "pairs"),
    "given": Key("One hypothesis, or a list.", "texts"),
}
PYTEST_KEYS = {"pytest": Key("An existing test, as path::name.", required=True)}
_RESULT_KEYS = {
    "names": Key("The paper's headings, each with the name that the results give it.", "pairs"),
    "scale": Key("What to multiply the results by: one number, or one for each heading.", "anything"),
}
OUTSIDE_KEYS: dict[OutsideKind, dict[str, Key]] = {
    "data": {"data": Key("A CSV or JSON file of results.", required=True), **_RESULT_KEYS},
    "command": {
        "command": Key("A program whose last line of output is a JSON object.", "texts", required=True),
        **_RESULT_KEYS,
    },
    "notebook": {
        "notebook": Key("A Jupyter notebook, which is run afresh.", required=True),
        **_RESULT_KEYS,
        "variable": Key("The one variable that holds the results."),
    },
    "lean": {
        "lean": Key("The full name of a Lean theorem.", required=True),
        "project": Key("The folder of its Lake project."),
        "module": Key("The module to import."),
    },
}

ID = re.compile(r"[^\W_][\w.:-]{0,199}")
FUNCTION = re.compile(r"[\w-]+(\.[\w-]+)*:[^\W\d]\w*")

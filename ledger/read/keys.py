"""The keys that a claim file may use, and the form of an id."""

import re

MANUSCRIPT_KEYS = ("file", "encoding", "env")
FILE_KEYS = ("paper", "manuscript", "macros", "let", "hypotheses", "claims")
PROSE_KEYS = ("statement", "title", "scope", "note", "because", "amended")  # may hold TeX
LINK_KEYS = ("uses", "assumes", "cites", "see")
HYPOTHESIS_KEYS = ("id", *PROSE_KEYS[:-1], "source", "cites", "see", "check", "expect", "timeout")
CLAIM_KEYS = (
    *HYPOTHESIS_KEYS,
    "status",
    "uses",
    "assumes",
    "reported",
    "table",
    "misprints",
    "added",
    "amended",
    "crosscheck",
)
CHECK_KEYS = ("formula", "for", "let", "given", "pytest")

ID = re.compile(r"[^\W_][\w.:-]{0,199}")
FUNCTION = re.compile(r"[\w-]+(\.[\w-]+)*:[^\W\d]\w*")

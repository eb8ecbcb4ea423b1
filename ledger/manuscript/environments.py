"""Which environments state a claim, which a hypothesis, and which neither."""

import re
from collections.abc import Collection
from typing import Literal

from ledger.tex.macros import Macro
from ledger.tex.stream import Stream
from ledger.tex.tokens import Token, name_of, source_of

Role = Literal["claim", "hypothesis", "proof", "other"]

_ROLES: dict[Role, re.Pattern[str]] = {
    "proof": re.compile(r"proof|^pr?f$|beweis|preuve|d.monstra", re.IGNORECASE),
    "claim": re.compile(r"th?.or.m|lemm|proposi|coroll?a|claim|\bfact|satz|result", re.IGNORECASE),
    "hypothesis": re.compile(r"assum|conje|hypoth|axiom|postulat|condition|annahme|vermutung", re.IGNORECASE),
    "other": re.compile(
        r"d.fini|remar|ex[ae]mp|ejemplo|exerci|nota|note|convention|quest|problem|solution|algorithm"
        r"|construction|\bcase|\bstep|situation|setting|setup|warning|comment|bemerkung|beispiel",
        re.IGNORECASE,
    ),
}
# The name of an environment that a class or a package declares out of sight. One with `rep` repeats another.
_NAMED_AS_CLAIM = re.compile(
    r"(?!rep|.*rithm)[A-Za-z]*(theorem|lemma|proposition|corollary|thm)(rep|box|[a-c])?\*?", re.IGNORECASE
)
_PRINTED_HEADING = re.compile(r"\b(Proof|Theorem|Lemma|Proposition|Corollary|Claim|Conjecture|Assumption)\b")
_OBSERVED = re.compile("observ|finding|experiment|empiric|numeric|heuristic", re.IGNORECASE)
# What journals' classes declare, where the manuscript does not show it.
_USUAL = {
    **{name: name.title() for name in ("theorem", "lemma", "proposition", "corollary", "claim", "fact")},
    **{name: name.title() for name in ("conjecture", "assumption", "hypothesis", "definition", "remark")},
    "lem": "Lemma",
    "prop": "Proposition",
    "cor": "Corollary",
    "conj": "Conjecture",
    "thm": "Theorem",
}
DECLARERS = frozenset(
    rf"\{name}"
    for name in (
        *("newtheorem", "renewtheorem", "spnewtheorem", "newmdtheoremenv", "newtcbtheorem", "declaretheorem"),
        *("newsiamthm", "newsiamremark", "newdefinition", "newproof", "newframedtheorem", "newshadedtheorem"),
        *("newtheoremrep", "newkeytheorem", "newEndThm", "newboxedtheorem", "spn@wtheorem", "newsiamclaim"),
        *("renewtcbtheorem", "NewTcbTheorem", "DeclareTcbTheorem", "NewTCBTheorem", "newtcolorboxtheorem"),
    )
)


class Environments:
    def __init__(self, also: Collection[str], skip: Collection[str]) -> None:
        self._also, self._skip = also, skip
        self.headings = dict(_USUAL)  # the word that each one prints
        self.label_prefixes: dict[str, str] = {}  # of tcolorbox theorems, which take {title}{label}

    def declare(self, call: Token, stream: Stream) -> None:
        stream.take("*")
        options = stream.optional() or []
        if call.text in (r"\declaretheorem", r"\newkeytheorem"):
            names = stream.names()
            settings = name_of([*options, Token("text", ","), *(stream.optional() or [])])
            heading = re.search(r"(?:^|,)\s*(?:name|title|heading)\s*=\s*\{?([^,}]*)", settings)
            self.headings.update({name: heading[1] if heading else self._heading(name) for name in names})
            return
        name = stream.name()
        stream.optional()
        printed = stream.name()
        if call.text == r"\newEndThm":  # its second argument is the environment that it wraps
            printed = self._heading(printed)
        self.headings[name] = printed if _role_of(printed) or name not in _USUAL else _USUAL[name]
        if call.text == r"\newtheoremrep":
            self.headings[f"{name}rep"] = self.headings[name]
        if "tcb" in call.text.lower():
            stream.argument()
            self.label_prefixes[name] = stream.name()

    def role(self, name: str) -> Role | None:
        """None unless `name` is theorem-like or a proof. A declared one of unknown meaning is a claim."""
        if name in self._skip:
            return "other"
        if name in self._also:
            return "claim"
        heading = self.headings.get(name) or self.headings.get(name.removesuffix("*"))
        if heading is None:
            return (
                "proof" if _role_of(name) == "proof" else "claim" if _NAMED_AS_CLAIM.fullmatch(name) else None
            )
        return _role_of(heading) or _role_of(name) or "claim"

    def declare_by_code(self, name: str, opening: Macro) -> None:
        """Give the author's own environment the meaning of one that it opens, or of its heading."""
        # The older way to open an environment is \inner for \begin{inner}.
        if inner := next((c[1:] for c in opening.commands if c[1:] in self.headings or c == r"\proof"), None):
            self.headings[name] = self.headings.get(inner, inner)
        elif heading := _PRINTED_HEADING.search(source_of(opening.body)):
            self.headings[name] = heading[0]

    def status(self, name: str) -> Literal["proved", "empirical", "hypothesis"]:
        """The most that an environment of this name asserts."""
        if self.role(name) == "hypothesis":
            return "hypothesis"
        return "empirical" if _OBSERVED.search(self._heading(name)) else "proved"

    def _heading(self, name: str) -> str:
        return self.headings.get(name, name.title())


def _role_of(words: str) -> Role | None:
    words = re.sub(r"\\['`^\"]|[{}]", "", words)
    return next((role for role, pattern in _ROLES.items() if pattern.search(words)), None)

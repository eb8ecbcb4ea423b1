"""The wording of what a label stands for: macros expanded, and layout and comments left out."""

import re
from collections.abc import Collection, Sequence

from ledger.manuscript.model import Manuscript, Theorem
from ledger.tex.canonical import canonical
from ledger.tex.macros import Macro, Macros, reachable
from ledger.tex.mathematics import restated
from ledger.tex.prose import Prose
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, name_of

_REFERENCE = re.compile(r"\\[A-Za-z]+\{([^{}]*)\}")
_PREFIXED_LABEL = re.compile(r"(?!(?:https?|doi|arxiv):)[A-Za-z][\w-]*:\S+", re.IGNORECASE)
_PLACE = re.compile(
    r"§.*|\(?[A-Z]?[\d.]+[a-z]?\)?|(abstract|introduction|discussion|conclusions?|appendix|supplement)"
    r"|(section|sec|chapter|appendix|theorem|thm|lemma|proposition|corollary|table|figure|fig|equation|eq|page|pp?)"
    r"s?(\.\s*|\s+)\(?([A-Z]\b|\d).*",
    re.IGNORECASE,
)


class Statements:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript, self._allowance = manuscript, Allowance()
        self._theorems: dict[str, list[Theorem]] = {}  # several, if a label is used twice
        for theorem in manuscript.theorems:
            for label in dict.fromkeys((*theorem.sources, *theorem.inner_labels)):
                self._theorems.setdefault(label, []).append(theorem)
        self.labels = manuscript.labels | self._theorems.keys()

    def labels_in(self, source: str, *, is_label: bool = False) -> list[str]:
        """Those in a source such as `thm:main` or `Section 2, eq:loss`, be they in the paper or gone.

        `is_label` says that the source was once a label, however much it looks like prose.
        """
        if source in self.labels:
            return [source]
        if not source or source in self._manuscript.headings:
            return []
        if referred := _REFERENCE.findall(source):
            return [label.strip() for labels in referred for label in labels.split(",")]
        words = [word.strip("().") for word in re.split(r"[\s,;]+", source)]
        parts = [part.strip() for part in re.split("[,;]", source)]
        labels = [*(part for part in parts if part in self.labels), *filter(_PREFIXED_LABEL.fullmatch, words)]
        if labels:
            return list(dict.fromkeys(labels))
        is_label = is_label or re.fullmatch(r"[\w.+'-]+|\w+: .*", source) is not None
        return [source] if is_label and not _PLACE.fullmatch(source) else []

    def where(self, label: str) -> str:
        """Empty if the paper has no such label."""
        if label in self._theorems:
            return self._theorems[label][0].where
        if label in self._manuscript.excerpts:
            return self._manuscript.excerpts[label][0].tokens[0].where
        return self._manuscript.path.as_posix() if label in self.labels else ""

    def wording(self, label: str) -> str:
        """Empty for the label of a section, a table or a figure, which is no statement."""
        texts = [self._of_theorem(theorem) for theorem in self._theorems.get(label, [])]
        texts += [
            self._text(excerpt.tokens, excerpt.macros) for excerpt in self._manuscript.excerpts.get(label, [])
        ]
        return " ".join(dict.fromkeys(text or "(empty)" for text in texts))

    def unlabelled(self) -> Collection[str]:
        return [label for label in self._theorems if label.startswith("unlabelled:")]

    def _of_theorem(self, theorem: Theorem) -> str:
        title, body = (self._text(tokens, theorem.macros) for tokens in (theorem.title, theorem.body))
        return " ".join(
            filter(None, ["Assumed:" * (theorem.status == "hypothesis"), title and f"({title})", body])
        )

    def _text(self, tokens: Sequence[Token], macros: Macros) -> str:
        pieces = []
        try:
            for part in Prose(Stream(tokens, self._allowance), macros, lambda command, _: f"{command} "):
                if isinstance(part, str):
                    pieces.append(part.replace("$", r"\$"))
                else:
                    formula, punctuation = canonical(restated(part.tokens, macros, self._allowance))
                    pieces.append(f" ${formula}${punctuation} " if formula else punctuation)
        except (UnreadableManuscript, RecursionError):
            if self._allowance.steps < 0:
                raise
            # TeX that cannot be followed is kept as it was typed, with the definitions that it uses.
            used = _used(tokens, macros)
            pieces = [name_of(tokens), *(f" [{name}: {name_of(macro.body)}]" for name, macro in used.items())]
        pieces += (
            f" [{name} may also be: {name_of(body)}]"
            for name, macro in _used(tokens, macros).items()
            for body in macro.rivals
        )
        text = " ".join("".join(pieces).split())
        return re.sub(r"(?<=\$) (?=[-.,;:!?)’”]\S*(?: |$))|(?<=[(“]) (?=\$)", "", text)


def _used(tokens: Sequence[Token], macros: Macros) -> dict[str, Macro]:
    commands = dict.fromkeys(token.text for token in tokens if token.kind == "command")
    return {name: macro for command in commands for name, macro in reachable(command, macros).items()}

"""One claim file: its claims and hypotheses, each with the nodes that it was read from."""

import math
import re
from urllib.parse import unquote

from ledger import tex
from ledger.outcomes import EXPECTABLE, STATUSES
from ledger.read.bindings import read_checks
from ledger.read.faults import Place
from ledger.read.formulas import read_shared_definitions
from ledger.read.keys import (
    CLAIM_KEYS,
    FILE_KEYS,
    HYPOTHESIS_KEYS,
    ID,
    LINK_KEYS,
    MANUSCRIPT_KEYS,
    PROSE_KEYS,
)
from ledger.read.model import Claim, Draft
from ledger.read.nodes import Mapping, Node
from ledger.read.quotes import read_reported, read_table
from ledger.read.values import Values, is_empty
from ledger.records import ClaimFile, ManuscriptSource

_ORIGIN = re.compile(r"^# Drafted by `ledger import` from (\S+)$", re.MULTILINE)


class ClaimFileReader(Values):
    macros: dict[str, str]
    definitions: dict[str, str]

    def read(self) -> tuple[ClaimFile, list[Draft]] | None:
        """None if the file is not YAML."""
        documents = self.documents()
        if documents is None:
            return None
        documents = [document for document in documents if not is_empty(document)]
        for extra in documents[1:]:
            self.fault(extra, "a second document follows `---`. Merge the two, or give each a file.")
        fields: dict[str, Node] = {}
        if documents and isinstance(documents[0], Mapping):
            fields = self.fields(documents[0], "a claim file", FILE_KEYS)
        elif documents:
            self.fault(documents[0], "a claim file lists its claims under the key `claims:`. Add that line.")
        self.macros = self._macros(fields["macros"]) if "macros" in fields else {}
        self.definitions = read_shared_definitions(self, fields["let"]) if "let" in fields else {}
        paper = self.prose(fields["paper"], "paper") if "paper" in fields else ""
        drafts = [
            draft
            for key in fields
            if key in ("claims", "hypotheses")
            for node in self.items(fields[key])
            if (draft := self._entry(node, hypothesis=key == "hypotheses"))
        ]
        header: ClaimFile = {"paper": paper, "macros": self.macros}
        if "manuscript" in fields:
            header["manuscript"] = self._manuscript(fields["manuscript"])
        elif origin := _ORIGIN.search(self.text):
            header["drafted_from"] = unquote(origin[1])
        return header, drafts

    def _manuscript(self, node: Node) -> ManuscriptSource:
        fields = self.fields(node, "`manuscript`", MANUSCRIPT_KEYS) if isinstance(node, Mapping) else {}
        source: ManuscriptSource = {"file": self.text_of(fields.get("file", node), "the manuscript's file")}
        if "encoding" in fields:
            source["encoding"] = self.text_of(fields["encoding"], "an encoding")
        if "env" in fields:
            source["env"] = list(self._names(fields["env"], "env"))
        return source

    def _macros(self, node: Node) -> dict[str, str]:
        macros = {
            name.removeprefix("\\"): self.prose(body, "macro")
            for name, (_, body) in self.pairs(node, "`macros`").items()
        }
        try:
            tex.check_macros(macros)
        except tex.TexError as error:
            self.fault(node, f"bad TeX macro: {error}")
            return {}
        return macros

    def _entry(self, node: Node, *, hypothesis: bool) -> Draft | None:
        what, allowed = ("a hypothesis", HYPOTHESIS_KEYS) if hypothesis else ("a claim", CLAIM_KEYS)
        fields = self.fields(node, what, allowed)
        if not isinstance(node, Mapping):
            return None
        for key in ("id", "statement") if hypothesis else ("id", "status", "statement"):
            if key not in fields:
                self.fault(node, f"{what} needs a value for `{key}`. Add it.")
        place = self.place(fields.get("id", node))
        status = self.choice(fields["status"], "status", STATUSES) if "status" in fields else None
        claim = Claim("", "hypothesis" if hypothesis else status or "proved", "", self.file, place.line)
        links = {}
        for key, value in fields.items():
            if key in PROSE_KEYS:
                setattr(claim, key, self._tex(value, key))
            elif key in LINK_KEYS:
                links[key] = self._names(value, key)
                setattr(claim, key, tuple(links[key]))
            elif key == "misprints":
                pairs = self.pairs(value, "`misprints`")
                links[key] = {name: self.place(named) for name, (named, _) in pairs.items()}
                claim.misprints = {name: self._tex(why, "reason") for name, (_, why) in pairs.items()}
            else:
                self._set(claim, key, value)
        if ("expect" in fields) != ("because" in fields):
            given = fields.get("expect") or fields["because"]
            self.fault(given, "`expect` and `because` stand together: a verdict, and why. Add the other.")
        if claim.misprints:
            if claim.expect not in (None, "refuted"):
                self.fault(fields["expect"], "with `misprints`, it is expected to be refuted. Remove this.")
            reasons = " ".join(dict.fromkeys(claim.misprints.values()))
            claim.expect, claim.because = "refuted", claim.because or reasons
        if claim.checks and claim.checks[0].crosscheck:
            self.fault(fields["crosscheck"], "a `crosscheck` stands beside a `check`. Add one, or rename it.")
        if not claim.id:
            return None
        return Draft(claim, place, self.place(fields["status"]) if status else None, links)

    def _set(self, claim: Claim, key: str, node: Node) -> None:
        if key == "id":
            claim.id = self.text_of(node, "an id")
            if not ID.fullmatch(claim.id):
                self.fault(node, "an id has up to 200 letters, digits and . - _ : with no spaces. Rename it.")
        elif key == "check":
            claim.checks = read_checks(self, node, self.definitions) + claim.checks
        elif key == "crosscheck":
            claim.checks += tuple(
                check._replace(crosscheck=True) for check in read_checks(self, node, self.definitions)
            )
        elif key == "source":
            claim.source = self.prose(node, key)
        elif key == "reported":
            read_reported(self, claim, node)
        elif key == "table":
            read_table(self, claim, node)
        elif key == "expect":
            claim.expect = self.choice(
                node, "expected verdict", EXPECTABLE[:1] if claim.status == "hypothesis" else EXPECTABLE
            )
        elif key == "added":
            claim.added = self.choice(node, "value of `added`", ("true", "false", "yes", "no")) in (
                "true",
                "yes",
            )
        elif key == "timeout":
            claim.timeout = self._seconds(node)

    def _tex(self, node: Node, key: str) -> str:
        earlier_faults = len(self.faults)
        text = self.prose(node, key)
        if len(self.faults) == earlier_faults:
            try:
                tex.check_text(text, self.macros)
            except tex.TexError as error:
                self.fault(node, f"bad TeX in the {key}: {error}")
            if not text:
                self.fault(node, f"the {key} is blank. Write it.")
        return text

    def _names(self, node: Node, key: str) -> dict[str, Place]:
        return {
            name: self.place(item)
            for item in self.items(node)
            for name in re.findall(r"[^\s,]+", self.text_of(item, f"an item of `{key}`"))
        }

    def _seconds(self, node: Node) -> float | None:
        try:
            seconds = float(self.text_of(node, "timeout"))
        except ValueError:
            seconds = math.nan
        if 0 < seconds < math.inf:
            return seconds
        self.fault(node, "`timeout` is a positive number of seconds, such as 600, with no unit.")
        return None

"""`ledger show`: one claim's evidence, what it rests on, what rests on it, and what is not established."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from textwrap import indent

from ledger.judge.selection import select
from ledger.outcomes import GUARANTEES, HOLDING
from ledger.read import Ledger
from ledger.records import CheckResult, Document, Entry, FormulaSource
from ledger.report.rewording import changed, marked
from ledger.report.wording import (
    TRUST_MEANINGS,
    VERDICT_MEANINGS,
    counted,
    grade_meaning,
    grade_phrase,
    trusts,
    trusts_code,
)
from ledger.review.pair import entries
from ledger.verify import Options, verify


def show(ledger: Ledger, name: str, options: Options) -> str:
    """Verify the claim, or those that a glob matches, through the cache, and describe each."""
    selected = select(ledger, [name])
    document = verify(ledger, replace(options, selection=(name,)))
    return "\n\n\n".join(describe(document, claim) for claim in ledger.claims if claim in selected)


def describe(document: Document, name: str) -> str:
    by_id = entries(document)
    entry = by_id[name]
    supports = {other: [*e.get("uses", []), *e.get("assumes", [])] for other, e in by_id.items()}
    dependants: dict[str, list[str]] = {other: [] for other in by_id}
    for other, names in supports.items():
        for support in names:
            dependants[support].append(other)
    below = _reach(name, supports)
    sections: dict[str, Iterable[str]] = {
        "Statement": _statement(entry),
        "Verdict": _verdict(entry),
        "Evidence": [line for check in entry["checks"] for line in evidence(check)] or ["No check is bound."],
        "Reported, and not compared": _uncompared(entry),
        "Rests on": [
            _relative(by_id[other], via, name, _standing(by_id[other])) for other, via in below.items()
        ]
        or ["Nothing in the ledger."],
        # Those were not verified just now, so they are given no verdict.
        "Rests on it": [
            _relative(by_id[other], via, name, f"status {by_id[other]['status']}")
            for other, via in _reach(name, dependants).items()
        ]
        or ["Nothing."],
        "Cites": [_citation(key, document) for key in entry.get("cites", [])],
        "See also": entry.get("see", []),
        "Not established": list(_not_established(entry, [by_id[other] for other in below], document))
        or ["Nothing is recorded. That the check says what the statement says is for the reader to judge."],
    }
    facts = [entry["status"], entry.get("source", ""), f"{entry['file']}:{entry['line']}"]
    heading = ": ".join(filter(None, [name, entry.get("title")])) + f"  ({', '.join(filter(None, facts))})"
    bodies = {title: indent("\n".join(lines), "  ") for title, lines in sections.items()}
    return "\n\n".join([heading, *(f"{title}\n{body}" for title, body in bodies.items() if body)])


def evidence(check: CheckResult) -> Iterator[str]:
    facts = [check["outcome"], check.get("kind", ""), check.get("grade", "")]
    facts.append(f"{check['digits']} digits" if "digits" in check else "")
    facts.append("a crosscheck" if check.get("crosscheck") else "")
    yield f"{check['check']}: {', '.join(filter(None, facts))}"
    for line in _details(check):
        yield indent(line, "  ")


def typed(check: CheckResult) -> FormulaSource:
    return check.get("typed") or FormulaSource(formula=[])


def domains(check: CheckResult) -> str:
    """Such as "n natural, x in [0, 1]"."""
    return ", ".join(
        f"{symbol} {domain}" if isinstance(domain, str) else f"{symbol} in [{', '.join(domain)}]"
        for symbol, domain in typed(check).get("for", {}).items()
    )


def _details(check: CheckResult) -> Iterator[str]:
    if kinds := domains(check):
        yield f"for {kinds}"
    yield from (f"let {name} = {body}" for name, body in typed(check).get("let", {}).items())
    yield from (f"given {hypothesis}" for hypothesis in typed(check).get("given", ()))
    for line in check.get("lines", []):
        yield f"{line['name']}: {line['result']} {line['how']}".rstrip()
    if "message" in check:
        yield check["message"]
    if lemmas := check.get("lemmas"):
        yield f"lemmas: {', '.join(lemma['name'] for lemma in lemmas)}"
    if "witness" in check and check["witness"] not in check.get("message", ""):
        yield f"witness: {check['witness']}"
    for comparison in check.get("comparisons", []):
        if comparison["control"] is None and check.get("kind") != "formula":
            facts = [comparison["outcome"], counted(comparison["cases"], "case")]
            facts.append("" if comparison["margin"] == check.get("witness") else comparison["margin"])
            label = f" ({comparison['label']})" if comparison["label"] else ""
            yield f"{comparison['call']}{label} at {comparison['where']}: {', '.join(filter(None, facts))}"
    for control in check.get("controls", []):
        result = f"failed, as it should: {control['witness']}" if control["caught"] else "did not fail"
        yield f"control '{control['name']}' {result}"
    for value in check.get("values", []):
        replays = f" (the median of {value['replays']})" if "replays" in value else ""
        yield f"{value['name']}: reported {value['reported']}, replayed {value['replayed']}{replays}"
    if exhibits := [
        item["name"]
        for item in (*check.get("figures", []), *check.get("tables", []), *check.get("attachments", []))
    ]:
        yield f"in the report: {', '.join(exhibits)}"
    if "output" in check:
        yield check["output"].rstrip()
    if "ran_because" in check:
        yield f"{'from the cache' if check.get('cached') else 'ran'}: {check['ran_because']}"


def _statement(entry: Entry) -> Iterator[str]:
    yield entry["statement"].strip()
    if "amended" in entry:
        yield f"Amended: {entry['amended'].strip()}"
    if "note" in entry:
        yield f"Note: {entry['note'].strip()}"


def _verdict(entry: Entry) -> Iterator[str]:
    yield f"{_standing(entry)}. {VERDICT_MEANINGS[entry['verdict']]}"
    yield from (f"It trusts {TRUST_MEANINGS[word]}." for word in trusts(entry))
    if "reason" in entry and all(entry["reason"] != check.get("message") for check in entry["checks"]):
        yield entry["reason"]
    yield from (marked(wording["accepted"], wording["current"]) for wording in changed(entry))
    if "expect" in entry:
        yield f"Expected to be {entry['expect']}: {entry.get('because', '')}"
    if not entry["accepted"]:
        yield "It fails the gate."


def _standing(entry: Entry) -> str:
    return ", ".join(filter(None, [entry["verdict"], grade_phrase(entry)]))


def _reach(start: str, links: dict[str, list[str]]) -> dict[str, str]:
    """All that `start` leads to, nearest first, each with the id that led to it."""
    found: dict[str, str] = {}
    queue = [start]
    for name in queue:
        for other in links[name]:
            if other not in found:
                found[other] = name
                queue.append(other)
    return found


def _relative(entry: Entry, via: str, start: str, standing: str) -> str:
    return f"{entry['id']}: {standing}" + ("" if via == start else f", through {via}")


def _citation(key: str, document: Document) -> str:
    citation = document["citations"][key]
    facts = ", ".join(
        filter(None, [citation["author"], citation["title"], citation["year"], citation["url"]])
    )
    return f"{key}: {facts}" + (f"\n  imported: {citation['imported']}" if citation["imported"] else "")


def _uncompared(entry: Entry) -> list[str]:
    compared = {value["name"] for check in entry["checks"] for value in check.get("values", ())}
    left = {name for check in entry["checks"] for name in check.get("uncompared", ())} - compared
    reported = entry.get("reported", {})
    return [f"{name}: {text}" for name, text in reported.items() if name in left or not entry["checks"]]


def _not_established(entry: Entry, below: list[Entry], document: Document) -> Iterator[str]:
    if entry["verdict"] not in HOLDING:
        yield f"The statement itself, which is {entry['verdict']}."
    elif entry["grade"] and entry["grade"] not in GUARANTEES:
        yield f"A proof: its grade is evidence only. {grade_meaning(entry)}"
    elif trusts_code(entry):
        yield "That the check's code built the right operands: the grade trusts it."
        for check in entry["checks"]:
            if "complete" in check:
                yield f"That the cases of {check['check']} are all the cases. It says: {check['complete']}"
    if "scope" in entry:
        yield f"Anything beyond its scope: {entry['scope'].strip()}"
    for support in below:
        if support["verdict"] not in HOLDING:
            yield f"{support['id']}, which is {support['verdict']}: {' '.join(support['statement'].split())}"
        elif support["grade"] not in GUARANTEES:
            yield f"A proof of {support['id']}, for which there is evidence only ({support['grade']})."
        if support["verdict"] in HOLDING and "scope" in support:
            yield f"{support['id']} beyond its scope: {support['scope'].strip()}"
    for key in entry.get("cites", []):
        if excluded := document["citations"][key]["not_imported"]:
            yield f"What {key} does not give: {excluded}"

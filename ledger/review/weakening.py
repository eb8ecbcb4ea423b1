"""The quiet ways to a green gate. Each finding is a line of Markdown: a reason to look, and no failure."""

from collections.abc import Callable, Iterator

from ledger.outcomes import GRADES
from ledger.records import CheckResult, Comparison, Entry
from ledger.review.markdown import code, codes
from ledger.review.pair import Pair, holds
from ledger.review.show import domains, typed


def weakenings(pair: Pair) -> Iterator[str]:
    yield from _of_the_claim(pair)
    yield from _of_the_bindings(pair.old, pair.new)
    yield from _of_the_comparisons(pair.old, pair.new)


def _of_the_claim(pair: Pair) -> Iterator[str]:
    old, new = pair.old, pair.new
    if "expect" in new and new["expect"] != old.get("expect"):
        yield new_expectation(new)
    if excused := [name for name in new.get("misprints", {}) if name not in old.get("misprints", {})]:
        yield f"it now lists {codes(excused)} under `misprints`"
    if "amended" in old and "amended" not in new and not pair.paper_rewordings:
        yield "`amended` was dropped, so it counts as the paper's own wording"
    if new.get("added") and not old.get("added"):
        yield "it is now `added`, so it no longer counts among the paper's claims"
    if pair.rewording and new["checks"] and pair.same_checks:
        yield "the statement changed, while its check did not"
    if pair.paper_rewordings and new["verdict"] != "outdated" and pair.same_checks and not pair.rewording:
        yield "the paper's new wording was accepted, while the claim and its check did not change"
    followed = [wording["label"] for wording in new.get("wording", [])]
    if dropped := [
        wording["label"] for wording in old.get("wording", []) if wording["label"] not in followed
    ]:
        yield f"it no longer follows the paper's wording of {codes(dropped)}"
    if not (holds(old) or pair.rewording or pair.same_checks) and holds(new) and old["checks"]:
        yield f"it was {old['verdict']} and holds now: its check changed, while the statement did not"
    if old["status"] != "hypothesis" and new["status"] == "hypothesis":
        yield "it became a hypothesis, which needs no check"
    if old["grade"] and new["grade"] and GRADES.index(new["grade"]) > GRADES.index(old["grade"]):
        yield f"lower grade: {old['grade']} → {new['grade']}"
    before, after = old.get("reported", {}), new.get("reported", {})
    for name, value in before.items():
        if name not in after:
            yield f"the reported value {code(name)} was dropped"
        elif after[name] != value:
            yield f"the reported value {code(name)} changed: {code(value)} → {code(after[name])}"
    supports = [*new.get("uses", []), *new.get("assumes", [])]
    if cut := [name for name in (*old.get("uses", []), *old.get("assumes", [])) if name not in supports]:
        yield f"it no longer rests on {codes(cut)}"
    if assumed := [name for name in new.get("assumes", []) if name not in old.get("assumes", [])]:
        yield f"it now assumes {codes(assumed)}"


def new_expectation(entry: Entry) -> str:
    return f"new `expect: {entry['expect']}`, because {code(entry.get('because', ''))}"


def _of_the_bindings(old: Entry, new: Entry) -> Iterator[str]:
    after = {check["check"]: check for check in new["checks"]}
    added = [name for name in after if all(name != check["check"] for check in old["checks"])]
    for check in old["checks"]:
        name = check["check"]
        if name not in after:
            yield f"the check {code(name)} was " + (f"replaced by {codes(added)}" if added else "dropped")
            continue
        if 0 < after[name].get("digits", 0) < check.get("digits", 0):
            yield f"lower precision in {code(name)}: {check['digits']} → {after[name]['digits']} digits"
        if all(typed(other) != typed(check) for other in new["checks"] if other["check"] == name):
            yield from _of_the_formula(check, after[name])


def _of_the_formula(old: CheckResult, new: CheckResult) -> Iterator[str]:
    name, before, after = code(old["check"]), typed(old), typed(new)
    if before.get("for", {}) != after.get("for", {}):
        yield f"the domain of {name} changed: {code(domains(old))} → {code(domains(new))}"
    known = {"".join(text.split()) for text in before.get("given", ())}
    if added := [text for text in after.get("given", ()) if "".join(text.split()) not in known]:
        yield f"{name} has a new hypothesis: {codes(added)}"
    was, now = before.get("let", {}), after.get("let", {})
    for head in {**was, **now}:
        if was.get(head) != now.get(head):
            change = " → ".join(code(table[head]) if head in table else "none" for table in (was, now))
            yield f"the definition of {code(head)} in {name} changed: {change}"


def _of_the_comparisons(old: Entry, new: Entry) -> Iterator[str]:
    ran_to_the_end = bool(new["checks"]) and all(check["outcome"] == "passed" for check in new["checks"])
    matched, unmatched = _match(_comparisons(old), _comparisons(new))
    for before, after in matched:
        where = code(after["where"])
        looser = [
            f"{name} {before['tolerance'].get(name, 0):.6g} → {value:.6g}"
            for name, value in after["tolerance"].items()
            if value > before["tolerance"].get(name, 0)
        ]
        if looser:
            yield f"looser tolerance at {where}: {', '.join(looser)}"
        if before["call"] != after["call"]:
            yield f"another comparison at {where}: {code(before['call'])} → {code(after['call'])}"
        elif ran_to_the_end and after["cases"] < 0.9 * before["cases"]:
            yield f"fewer cases at {where}: {before['cases']:,} → {after['cases']:,}"
    if ran_to_the_end:
        for comparison in unmatched:
            yield f"dropped comparison: {code(comparison['call'])}, which was at {code(comparison['where'])}"
        kept = _controls(new)
        for name in _controls(old):
            if name in kept:
                kept.remove(name)
            else:
                yield f"dropped control: {code(name)}"


def _comparisons(entry: Entry) -> list[Comparison]:
    return [
        comparison
        for check in entry["checks"]
        if check.get("kind") != "formula"
        for comparison in check.get("comparisons", [])
        if comparison["control"] is None
    ]


def _controls(entry: Entry) -> list[str]:
    return [control["name"] for check in entry["checks"] for control in check.get("controls", [])]


def _match(
    old: list[Comparison], new: list[Comparison]
) -> tuple[list[tuple[Comparison, Comparison]], list[Comparison]]:
    """The pairs, and the old comparisons left over. Lines move, so only their order is trusted."""
    if [(c["call"], c["label"]) for c in old] == [(c["call"], c["label"]) for c in new]:
        return list(zip(old, new, strict=True)), []
    likenesses: list[Callable[[Comparison], object]] = [
        lambda c: (c["call"], c["label"], c["tolerance"], c["cases"]),
        lambda c: (c["call"], c["label"]),
        lambda c: c["call"],
        lambda c: None,
    ]
    matched = []
    for likeness in likenesses:
        left = []
        for before in old:
            index = next((n for n, after in enumerate(new) if likeness(after) == likeness(before)), None)
            if index is None:
                left.append(before)
            else:
                matched.append((before, new.pop(index)))
        old = left
    return matched, old

"""The terminal's summary, and the order and next steps of failures that it shares with the page."""

import click

from ledger.report.failures import failures, next_step
from ledger.report.terminal import summary


def test_the_summary_answers_for_each_paper(make):
    assert (
        "Algebra\n"
        "  3 claims of its own\n"
        "    1 holds as stated\n"
        "    1 holds once amended: positive\n"
        "    1 refuted: series\n"
        "    of those that hold: 1 proved, 1 only evidence\n"
        "  1 claim added by the ledger\n"
    ) in click.unstyle(summary(make.proofs()))


def test_the_summary_says_what_is_never_cached(make):
    assert "Never cached: means (it started a subprocess)" in summary(make.proofs())


def test_root_causes_come_first_even_if_the_gate_accepts_them(make):
    document = make.document(
        make.entry("effect", "undermined", uses=["known"], undermined_by=["known"]),
        make.entry("crash", "error", uses=["cause"]),
        make.entry("cause", "vacuous"),
        make.entry("known", "refuted", expect="refuted"),
    )
    assert [entry["id"] for entry in failures(document)] == ["cause", "known", "crash", "effect"]


def test_drafts_share_one_block_and_bury_no_finding(make):
    drafts = [make.entry(f"draft{number}", "unchecked") for number in range(60)]
    text = click.unstyle(summary(make.document(*drafts, make.entry("wrong", "refuted", uses=["draft0"]))))
    assert text.startswith("refuted  wrong")
    assert text.count("Bind a check") == 1
    assert "draft11 and 48 more\n  no check is bound to these 60" in text
    assert text.endswith("The gate fails on 61.")


def test_each_kind_of_failure_has_its_own_next_step(make):
    failing = failures(make.sample())
    assert len({next_step(entry) for entry in failing}) == len(failing) == 5

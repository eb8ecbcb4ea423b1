"""The shape of `reports/ledger.json`. Plain data, and all that a report, an export or a diff reads."""

from typing import Any, Literal, NotRequired, TypedDict

from ledger.outcomes import Grade, Kind, Outcome, Status, Trust, Verdict

FORMAT_VERSION = 1


class Comparison(TypedDict):
    """One comparison in a check's source, over all its examples and elements."""

    call: str  # "equal", "close", "formula", ...
    where: str  # "checks/muon.py:12"
    label: str
    control: str | None  # the control that it stands in
    outcome: Outcome  # in a control, "refuted" is the wanted one
    cases: int
    tolerance: dict[str, float]  # the largest rtol, atol and false_alarm used; a smaller false_alarm is laxer
    margin: str  # for a reader: "error 3e-15, 0.3% of the tolerance"
    margin_tolerance: NotRequired[dict[str, float]]  # that of the margin's own case, if it is not the largest
    code: NotRequired[str]  # the call as it stands in the source


class Helper(TypedDict):
    """A function of the user's, other than the check, that makes a comparison."""

    where: str
    source: str


class Control(TypedDict):
    name: str
    caught: bool
    witness: str


class Value(TypedDict):
    """A reported number beside its replay. `ranges` gives the median as `replayed`, and the rest."""

    name: str
    reported: str
    replayed: str
    matches: NotRequired[bool]  # absent after `ranges`, which does not decide
    replays: NotRequired[int]
    agreeing: NotRequired[int]  # replays that equal the reported value, or meet its bound
    below: NotRequired[int]  # replays known to lie below it
    above: NotRequired[int]  # and above it
    censored: NotRequired[int]
    samples: NotRequired[list[float]]  # sorted, uncensored, thinned to at most 200


class Problem(TypedDict):
    outcome: Outcome
    message: str


class Figure(TypedDict):
    name: str
    caption: str
    svg: str  # a whole SVG document, made by the check: never to be inlined as markup


class Table(TypedDict):
    name: str
    caption: str
    columns: list[str]
    rows: list[list[str | int | float | None]]


class PrintedCell(TypedDict):
    text: str  # as the paper prints it
    columns: NotRequired[int]  # that it spans
    is_heading: NotRequired[bool]
    name: NotRequired[str]  # "ROW, COLUMN", if it holds a number
    is_unreadable: NotRequired[bool]  # that number


class PrintedTable(TypedDict):
    """A table of the manuscript."""

    labels: list[str]  # "unlabelled:" and a digest, if it has none
    caption: str
    where: str  # "paper.tex:12"
    grids: list[list[list[PrintedCell]]]  # each tabular in it, by rows
    is_part: NotRequired[bool]  # a subtable of one that is listed too
    problem: NotRequired[str]  # why it could not be read


class Attachment(TypedDict):
    name: str  # a plain file name, such as "protocol.md"
    caption: str
    text: str


# A formula check as it was typed. `let` starts with those of the claim file's definitions that it uses.
FormulaSource = TypedDict(
    "FormulaSource",
    {
        "formula": list[str],
        "for": NotRequired[dict[str, str | list[str]]],
        "let": NotRequired[dict[str, str]],
        "given": NotRequired[list[str]],
    },
)


class ProofLine(TypedDict):
    """One line of a formula, or one link of a chain."""

    name: str  # "line 2", "line 3, link 1"
    tex: str
    result: Literal["proved", "evidence", "refuted", "undecided"]
    how: str  # "by a sum of squares", "at 400 points"


class Lemma(TypedDict):
    """A textbook fact that a proof uses."""

    name: str
    statement: str  # text with TeX between dollars


class CheckResult(TypedDict):
    """What one check found. An absent key means that there was nothing of the sort."""

    check: str  # "module:function", "pytest path::name", or the formula as typed
    outcome: Outcome
    kind: NotRequired[Kind]  # absent if the check could not be loaded
    grade: NotRequired[Grade]  # only if it passed
    trusts: NotRequired[list[Trust]]  # only if the grade is a guarantee
    complete: NotRequired[str]  # why a Python check's cases are all the cases, if it gives a guarantee
    crosscheck: NotRequired[bool]  # it has to pass, and takes no part in the claim's grade
    message: NotRequired[str]  # why it did not pass; for a formula that passed, how it was decided
    witness: NotRequired[str]
    digits: NotRequired[int]
    comparisons: NotRequired[list[Comparison]]
    controls: NotRequired[list[Control]]
    values: NotRequired[list[Value]]
    uncompared: NotRequired[list[str]]  # reported values on which none of its comparisons depends
    besides_values: NotRequired[Problem]  # if reported values refuted it: the worst of what else went wrong
    nearest: NotRequired[dict[str, list[str]]]  # for the first few of those, its own names that come close
    figures: NotRequired[list[Figure]]
    tables: NotRequired[list[Table]]
    attachments: NotRequired[list[Attachment]]
    where: NotRequired[str]  # "checks/muon.py:10"
    source: NotRequired[str]  # the check function's text
    helpers: NotRequired[list[Helper]]
    tex: NotRequired[str]  # a formula as it was parsed: its symbols, hypotheses and conclusion
    typed: NotRequired[FormulaSource]
    lines: NotRequired[list[ProofLine]]  # only if the formula has several
    lemmas: NotRequired[list[Lemma]]
    certificate: NotRequired[Any]  # what `ledger recheck` hands to the kernel
    witness_tex: NotRequired[list[str]]  # a formula's counterexample, an equation for each symbol and side
    mend: NotRequired[str]  # a hypothesis to paste, as in "given: [r != 1]"
    output: NotRequired[str]  # a traceback and the end of what it printed, if it did not pass
    seconds: NotRequired[float]
    cached: NotRequired[bool]
    ran_because: NotRequired[str]  # why it ran, or why it did not need to
    uncacheable: NotRequired[str]  # why it runs every time, as in "it started a subprocess"


class PaperWording(TypedDict):
    """A statement of the manuscript that a claim's `source` labels. Its texts have TeX between dollars."""

    label: str
    where: str  # "paper.tex:12"; "" if the paper has no such label
    current: str  # "" if the label is gone, or no longer that of a statement
    accepted: str  # "" if none has been accepted yet
    found_as: NotRequired[str]  # the present digest of a statement that has no label


class Entry(TypedDict):
    """A claim, or with the status "hypothesis" an open hypothesis. Keys left out of the YAML are absent."""

    id: str
    status: Status | Literal["hypothesis"]
    statement: str  # text with TeX between dollars: see ledger.tex
    file: str  # "claims/muon.yaml", the key into Document.files
    line: int
    verdict: Verdict
    grade: Grade | None
    cached: bool
    controls: int
    selected: bool  # this run's gate judges it
    accepted: bool  # the gate is content with it, as it is with all that it does not judge
    checks: list[CheckResult]
    reason: NotRequired[str]  # one line on why it does not simply hold
    undermined_by: NotRequired[list[str]]  # the root causes: its own, then inherited ones up to 20 in all
    more_causes: NotRequired[int]  # how many that leaves out. They are found through `uses`.
    open_hypotheses: NotRequired[list[str]]  # its own and inherited, cut in the same way
    more_hypotheses: NotRequired[int]
    title: NotRequired[str]
    source: NotRequired[str]
    wording: NotRequired[list[PaperWording]]  # only if its file names a manuscript
    scope: NotRequired[str]
    note: NotRequired[str]
    added: NotRequired[bool]
    amended: NotRequired[str]  # what had to change in the paper's wording, and why
    trusts: NotRequired[list[Trust]]  # only if the grade is a guarantee
    uses: NotRequired[list[str]]
    assumes: NotRequired[list[str]]
    cites: NotRequired[list[str]]
    see: NotRequired[list[str]]
    reported: NotRequired[dict[str, str]]
    table: NotRequired[PrintedTable]  # its named cells are among the reported values, unless skipped
    misprints: NotRequired[dict[str, str]]  # the reported values that are known to be wrong, with reasons
    expect: NotRequired[Verdict]
    because: NotRequired[str]


class ManuscriptSource(TypedDict):
    file: str  # the main .tex file, from the ledger's root
    encoding: NotRequired[str]
    env: NotRequired[list[str]]  # further environments that state a claim


class ClaimFile(TypedDict):
    manuscript: NotRequired[ManuscriptSource]
    drafted_from: NotRequired[str]  # the paper that its opening comment names, which is not followed
    paper: str  # "" if none was named
    macros: dict[str, str]  # all that its statements may use; names have no backslash


class Citation(TypedDict):
    """A BibTeX entry, as plain text. A missing field is ""."""

    author: str
    title: str
    year: str
    venue: str
    url: str  # from url, doi or eprint; always http or https
    imported: str  # the entry's own `imported` field: what is taken from this work
    not_imported: str  # its `notimported` field: what this work does not give


class Run(TypedDict):
    started: str  # ISO 8601, UTC
    seconds: float
    seed: int
    selection: list[str]  # empty for the whole ledger
    commit: str | None
    dirty: bool
    versions: dict[str, str]
    passed: bool  # the gate


class Document(TypedDict):
    version: int
    run: Run
    files: dict[str, ClaimFile]
    citations: dict[str, Citation]
    claims: list[Entry]  # in file order
    hypotheses: list[Entry]

import contextlib
import dataclasses
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.errors import LedgerError
from ledger.read import UnreadableLedger, find_root, read_ledger, read_settings
from ledger.run.reading import memo_of

CLEAN = r"""paper: Sums   # groups the claims
macros: {R: '\mathbb{R}'}
hypotheses:
  - id: open.h
    statement: It converges.
claims:
  - id: 1.10
    status: proved   # a comment
    statement: For $x \in \R$, no.
    check: {formula: x + x == 2*x, for: {x: [0, 1.50]}}
  - id: b
    status: empirical
    statement: |
      Rank #1 is $\beta$.
    uses: [1.10]
    assumes: [open.h]
    reported: {gap: 0.000390, converged: no, steps: '>1200', seed: 010}
    check: [checks.a:f, {pytest: "tests/test_a.py::test_f"}]
"""
HEAD = "claims:\n  - id: a\n    status: proved\n"
CLAIM = HEAD + "    statement: A fact.\n"


def read(root, text, **others):
    (root / "claims").mkdir(exist_ok=True)
    for name, content in (
        {"a.yaml": text} | {f"a.{suffix}": more for suffix, more in others.items()}
    ).items():
        (root / "claims" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_ledger(root)


def faults(root, text, **others):
    with pytest.raises(UnreadableLedger) as caught:
        read(root, text, **others)
    return [f"{place}: {message}" for place, message in caught.value.faults]


def test_scalars_stay_as_typed(tmp_path):
    claims = read(tmp_path, CLEAN).claims
    assert list(claims) == ["open.h", "1.10", "b"]
    assert claims["1.10"].checks[0].options["for"] == {"x": ["0", "1.50"]}
    assert claims["b"].reported == {"gap": "0.000390", "converged": "no", "steps": ">1200", "seed": "010"}
    assert claims["b"].statement == r"Rank #1 is $\beta$."
    assert [check.form for check in claims["b"].checks] == ["function", "pytest"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n"),
        CLEAN.replace("proved", "Proved").replace("empirical", "EMPIRICAL"),
        CLEAN.replace("[1.10]", "1.10").replace("[open.h]", "open.h"),
        CLEAN + "    cites:\n    see: []\n    note: ~\n    timeout: null\n",
        "---\n" + CLEAN + "---\n",
        CLEAN.replace("{R:", r"{\R:"),
        CLEAN.replace(r"For $x \in \R$, no.", r'"For $x \\in \\R$, no."'),
        CLEAN.replace("no.\n", "no.  # to do\n"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    def content(ledger):
        return [dataclasses.replace(claim, line=0) for claim in ledger.claims.values()], ledger.files

    assert content(read(tmp_path, text)) == content(read(tmp_path, CLEAN))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[
            (
                HEAD + f'    statement: "So $\\{command} x$."\n',
                rf"4:16: double quotes corrupt TeX: \\{command}",
            )
            for command in ("beta", "nabla", "theta", "rho", "frac", "alpha", "Lambda", "nu", "epsilon")
        ],
        (HEAD + '    statement: "So $\\sum x$."\n', "4:21: .*single quotes"),
        (HEAD + '    statement: "So $\\xi$."\n', "4:.*single quotes"),
        (HEAD + "    statement: The rank #1 case\n", "4:16: the statement is cut short"),
        (HEAD + "    statement: The # of modes is 2\n", "4:16: the statement is cut short"),
        (HEAD + "    statement: Note: this\n", "4:20: .*must be quoted"),
        (HEAD + "    statement: !n is large\n", "4:16: YAML drops a leading !"),
        (HEAD + "    statement: [0, 1]\n", "4:16: statement must be text"),
        (HEAD + "    statement: So $\\notacommand$.\n", "4:16: bad TeX"),
        (HEAD + "\tstatement: A fact.\n", "4:1: .*tabs"),
        (HEAD, "2:5: a claim needs a value for `statement`"),
        (CLAIM + "    statment: x\n", "5:5: unknown key 'statment'. Did you mean 'statement'"),
        (CLAIM + "    status: proved\n", "5:5: duplicate key 'status', first on line 3"),
        (CLAIM.replace("proved", "proven"), "3:13: unknown status 'proven'. Did you mean 'proved'"),
        (CLAIM.replace("id: a", "id: a b"), "2:9: an id has"),
        (CLAIM + CLAIM[8:], "5:9: duplicate id 'a', first at claims/a.yaml:2:9"),
        (CLAIM + "    uses: aa\n", "5:11: unknown id 'aa'. Did you mean 'a'"),
        (CLAIM + "    uses: a\n", "2:9: a cycle in `uses`: a -> a"),
        (CLAIM + "    cites: nobody\n", "5:12: unknown citation 'nobody'"),
        (CLAIM.replace("proved", "imported"), "3:13: a is imported but cites nothing"),
        (CLAIM.replace("proved", "conditional"), "3:13: a is conditional on no hypothesis"),
        (
            CLAIM + "    assumes: h\nhypotheses: [{id: h, statement: x}]\n",
            "3:13: .*rests on the hypothesis h",
        ),
        (
            CLAIM + "    uses: e\n  - {id: e, status: empirical, statement: x}\n",
            "3:13: .*the empirical claim e",
        ),
        (CLAIM + "    expect: refuted\n", "5:13: `expect` and `because` stand together"),
        (CLAIM + "    because: Why not.\n", "5:14: `expect` and `because` stand together"),
        (CLAIM + "    expect: vacuous\n    because: x\n", "5:13: unknown expected verdict 'vacuous'"),
        (CLAIM + "    check: checks/a.py:f\n", "5:12: .*module:function"),
        (CLAIM + "    check: {formula: y == 1}\n", "5:22: bad formula"),
        (CLAIM + "    timeout: 5 min\n", "5:14: `timeout` is a positive number"),
        (CLAIM + "    reported: {n: 1,200}\n", "5:21: .*a comma ends a number"),
        (CLAIM + "---\n" + CLAIM, "6:1: a second document"),
        (f"<<<<<<< HEAD\n{CLAIM}=======\n>>>>>>> main\n", "2:7: .*conflict markers"),
        (CLAIM[8:], "1:3: .*under the key `claims:`"),
        ("claims: &a [x]\nb: *a\n", "2:4: aliases are not allowed"),
        ("claims: " + "[" * 20 + "]" * 20, "1:24: nesting is over the limit of 16"),
        ("claims: " + "[" * 100_000, "1:.*esting is over the limit of 16"),
        (HEAD + "    statement: " + "x" * 100_001, "4:16: .*over the limit of 100,000"),
        (b"#" * (32 * 2**20 + 1), "1:1: the file is over the limit of 32 MB"),
        (CLAIM.encode("utf-16"), "1:1: the file is not UTF-8"),
        (CLAIM.replace("fact", "café").encode("latin-1"), "4:21: the file is not UTF-8"),
        (CLAIM.replace("fact", "fa\x08ct"), "4:20: the control character U\\+0008"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_a_fault_has_its_place_and_its_cause(tmp_path, text, expected):
    (fault,) = faults(tmp_path, text)
    assert re.match(f"claims/a.yaml:{expected}", fault), fault


def test_every_fault_comes_at_once_and_none_is_invented(tmp_path):
    first = CLAIM + "    uses: [nowhere, hidden]\n    colour: red\n    cites: [cut]\n"
    found = faults(
        tmp_path, first, yml="claims:\n  - id: hidden\n    statement: a: b\n", bib="@misc{cut, title={"
    )
    assert [fault.split(": ")[0] for fault in found] == [
        "claims/a.bib:1:1",
        "claims/a.yaml:5:12",
        "claims/a.yaml:6:5",
        "claims/a.yml:3:17",
    ]


def test_a_remembered_file_reads_as_it_did(tmp_path):
    memo = memo_of(tmp_path)
    plain = read(tmp_path, CLEAN + "    cites: k\n", bib="@misc{k, title={T}}")
    assert read_ledger(tmp_path, memo) == read_ledger(tmp_path, memo) == plain
    expected = faults(tmp_path, CLEAN + "    cites: j\n    colour: red\n")
    for _ in range(2):
        with pytest.raises(UnreadableLedger) as caught:
            read_ledger(tmp_path, memo)
        assert str(caught.value).splitlines()[:-1] == expected


def test_a_ledger_with_no_claims_is_unreadable(tmp_path):
    assert "there are no claims" in faults(tmp_path, "# nothing yet\n")[0]


def test_citations_become_plain_text(tmp_path):
    bib = (
        '@Article{k, Author={G\\"odel}, title={On {P} \\& 5\\% more}, eprint={1001.3448}, url={javascript:x}}'
    )
    citation = read(tmp_path, CLAIM + "    cites: k\n", bib=bib).citations["k"]
    assert (citation["author"], citation["title"]) == ("Gödel", "On P & 5% more")
    assert citation["url"] == "https://arxiv.org/abs/1001.3448"


def test_the_root_is_found_from_below_and_settings_move_the_claims(tmp_path):
    (tmp_path / "deep/down").mkdir(parents=True)
    with pytest.raises(LedgerError, match="ledger init"):
        find_root(tmp_path / "deep/down")
    (tmp_path / "pyproject.toml").write_text('[tool.ledger]\nclaims = "deep"\ntimeout = 5\n')
    (tmp_path / "deep/a.YML").write_text(CLAIM)
    (tmp_path / "deep/._a.yaml").write_bytes(b"\x00\x05\x16\x07")
    ledger = read_ledger(find_root(tmp_path / "deep/down"))
    assert (list(ledger.claims), ledger.settings.timeout) == (["a"], 5)


def test_bad_settings_are_faults(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.ledger]\ntimout = 5\njobs = "two"\n')
    with pytest.raises(UnreadableLedger, match=r"(?s):2:1: .*Did you mean 'timeout'.*:3:1: the setting jobs"):
        read_settings(tmp_path)


@pytest.mark.parametrize("line", [f"seed = {2**64}", r'reports = "out\reports"', r'paths = ["a\tools"]'])
def test_a_setting_that_cannot_be_meant_is_a_fault(tmp_path, line):
    (tmp_path / "pyproject.toml").write_text(f"[tool.ledger]\n{line}\n")
    with pytest.raises(UnreadableLedger, match=f":2:1: the setting {line.split()[0]} must be"):
        read_settings(tmp_path)


PIECES = [*"\n\t :-#'\"\\$&*!|>{}[],?%@\x00\u2028é", "- ", ": ", "\n  ", "id", "check", "---", "~", "uses: b"]


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 12), st.sampled_from(PIECES)), max_size=4)
)
def test_a_damaged_file_gives_faults_and_never_a_traceback(tmp_path_factory, edits):
    text = CLEAN
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    root = tmp_path_factory.getbasetemp() / "damaged"
    root.mkdir(exist_ok=True)
    with contextlib.suppress(UnreadableLedger):
        assert all(claim.id and claim.statement for claim in read(root, text).claims.values())


OF_X_AND_Y = CLAIM + "    check:\n      for: {x: real, y: real}\n"


@pytest.mark.parametrize(
    "typed",
    [
        "      given:\n        -x > 0\n        -y > 0\n      formula: x < y\n",
        "      given: |\n        x > 0\n        -y > 0\n      formula: x > y\n",
        "      formula: x >= x\n        y >= y  # both\n",
    ],
)
def test_statements_that_yaml_would_join_are_refused(tmp_path, typed):
    with pytest.raises(LedgerError, match="each of these lines is a statement"):
        read(tmp_path, OF_X_AND_Y + typed)


@pytest.mark.parametrize("lines", [("x <= x + y", "- y"), ("x <= x", "<= x"), ("x <= x + y -", "y <= x")])
def test_one_statement_may_run_over_lines(tmp_path, lines):
    typed = "      formula: >-\n" + "".join(f"        {line}\n" for line in lines) + "      given: x > 0\n"
    assert read(tmp_path, OF_X_AND_Y + typed).claims["a"].checks[0].target == " ".join(lines)

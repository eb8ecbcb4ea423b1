"""Documents for the tests of the report, here and in tests/browser. Each conftest.py loads this by path."""

FILE = "claims/algebra.yaml"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="320" height="90"><path d="M0 90L320 0V90"/></svg>'


def comparison(**keys):
    return {
        "call": "close",
        "where": "checks/algebra.py:12",
        "label": "",
        "control": None,
        "outcome": "passed",
        "cases": 100,
        "tolerance": {"rtol": 1e-12, "atol": 0.0},
        "margin": "error 3e-15, 0.3% of the tolerance",
    } | keys


def check(**keys):
    return {
        "check": "checks.algebra:square",
        "outcome": "passed",
        "kind": "randomized",
        "where": "checks/algebra.py:10",
        "source": "@ledger.randomized\ndef square(ev):\n    ev.close(fast(x), slow(x), rtol=1e-12)\n",
        "comparisons": [comparison()],
    } | keys


def entry(name, verdict="holds", **keys):
    grade = "sampled" if verdict in ("holds", "holds-if", "undermined") else None
    return {
        "id": name,
        "status": "proved",
        "statement": r"For every $x \in \R$, $(x+1)^2 = x^2 + 2x + 1$.",
        "file": FILE,
        "line": 3,
        "verdict": verdict,
        "grade": grade,
        "cached": False,
        "controls": 0,
        "selected": True,
        "accepted": verdict in ("holds", "holds-if", "open") or keys.get("expect") == verdict,
        "checks": [check(grade=keys.get("grade", grade))] if grade else [],
    } | keys


def document(*entries, paper="Algebra", citations=None, macros=None, **run):
    return {
        "version": 1,
        "run": {
            "started": "2027-01-02T12:00:00+00:00",
            "seconds": 1.5,
            "seed": 7,
            "selection": [],
            "commit": "0123456789abcdef0123456789abcdef01234567",
            "dirty": False,
            "versions": {"python": "3.11.9"},
            "passed": all(each["accepted"] for each in entries),
        }
        | run,
        "files": {
            each["file"]: {"paper": paper, "macros": macros or {"R": r"\mathbb{R}"}} for each in entries
        },
        "citations": citations or {},
        "claims": [each for each in entries if each["status"] != "hypothesis"],
        "hypotheses": [each for each in entries if each["status"] == "hypothesis"],
    }


def chain(length):
    links = (entry(f"c{index}", uses=[f"c{index - 1}"]) for index in range(1, length))
    return document(entry("c0"), *links)


def citation(**keys):
    return {
        "author": "Isserlis",
        "title": "On a formula for the product-moment coefficient",
        "year": "1918",
        "venue": "Biometrika",
        "url": "https://example.org/isserlis",
        "imported": "The fourth moment.",
        "not_imported": "Anything past the Gaussian case.",
    } | keys


def sample():
    """Every verdict, and every sort of evidence."""
    clock = {"name": "clock", "reported": "120", "replayed": "140", "replays": 6, "agreeing": 1}
    clock |= {"below": 1, "above": 4, "censored": 1, "samples": [100.0, 120.0, 140.0, 140.0, 200.0]}
    replay = check(
        kind="replay",
        outcome="inconclusive",
        values=[clock, {"name": "gap", "reported": "0.000390", "replayed": "3.9e-04"}],
        figures=[{"name": "risk", "caption": r"Risk against $\eta$.", "svg": SVG}],
        tables=[
            {
                "name": "runs",
                "caption": "",
                "columns": ["n", "risk"],
                "rows": [[n, n / 7] for n in range(500)],
            }
        ],
        attachments=[{"name": "protocol.md", "caption": "The protocol.", "text": "# Protocol\nη = 0.1\n"}],
    )
    formula = {
        "check": "x^2 >= 0",
        "outcome": "passed",
        "kind": "formula",
        "grade": "exact",
        "tex": r"x^2\ge0",
    }
    formula["typed"] = {"formula": ["x^2 >= 0"], "for": {"x": "real", "y": ["0", "pi"]}}
    controlled = check(grade="exact", kind="symbolic")
    controlled["controls"] = [{"name": "dropped term", "caught": True, "witness": "2 is not 4"}]
    conditional = {"status": "conditional", "assumes": ["open.limit"], "open_hypotheses": ["open.limit"]}
    return document(
        entry("square", title="A square, expanded", grade="exact", checks=[controlled], controls=1),
        entry("moment", status="imported", cites=["isserlis"], grade="exact", checks=[formula]),
        entry(
            "bound",
            uses=["square"],
            source="Section 2",
            scope="Sizes up to $n = 8$.",
            statement=r"So $$\left(\sum_{i=1}^n \frac{\sqrt{h_i}}{\widehat\lambda_i}\right)^2 \le 1$$",
        ),
        entry("closure", "holds-if", uses=["bound"], grade="exact", **conditional),
        entry(
            "corollary", "holds-if", status="conditional", uses=["closure"], open_hypotheses=["open.limit"]
        ),
        entry(
            "clocks",
            "inconclusive",
            status="empirical",
            expect="inconclusive",
            because="The instance was not published.",
            reason="clock: 1 of 6 replays agree",
            reported={"clock": "120", "gap": "0.000390", "late": ">1200"},
            checks=[replay],
        ),
        entry("sign", "refuted", reason="-1 is not 1", checks=[check(outcome="refuted", witness="x = -1")]),
        entry("descent", "undermined", uses=["sign"], undermined_by=["sign"], reason="sign is refuted"),
        entry("empty", "vacuous", reason="No comparison was made."),
        entry(
            "crash", "error", reason="ZeroDivisionError", checks=[check(outcome="error", output="Traceback")]
        ),
        entry("later", "unchecked", reason="No check is bound."),
        entry("open.limit", "open", status="hypothesis", statement="The limit exists."),
        citations={"isserlis": citation()},
    )


def proofs():
    """Two papers, with an amendment, an addition, a refuted hypothesis, and all that the prover records."""
    lines = [
        {"name": "line 1", "tex": r"(a-b)^2 \ge 0", "result": "proved", "how": "by a sum of squares"},
        {"name": "line 2", "tex": r"\sqrt{ab} \le \frac{a+b}{2}", "result": "proved", "how": "from line 1"},
    ]
    proof = {
        "check": "sqrt(a*b) <= (a + b)/2",
        "outcome": "passed",
        "kind": "formula",
        "grade": "exact",
        "trusts": ["kernel"],
        "tex": r"\begin{aligned}&\text{for } a, b > 0 \\ &\sqrt{ab} \le \frac{a+b}{2}\end{aligned}",
        "typed": {"for": {"a, b": "positive"}, "formula": ["(a - b)**2 >= 0", "sqrt(a*b) <= (a + b)/2"]},
        "lines": lines,
        "lemmas": [
            {"name": "Monotone roots", "statement": r"If $0 \le x \le y$ then $\sqrt x \le \sqrt y$."}
        ],
        "certificate": {"steps": ["RAW-CERTIFICATE"]},
    }
    false = {
        "check": "Sum(r**k, (k, 0, n)) == (1 - r**(n + 1))/(1 - r)",
        "outcome": "refuted",
        "kind": "formula",
        "tex": r"&\text{for } r \in \mathbb{R} \\ &\sum_{k=0}^n r^k = \frac{1-r^{n+1}}{1-r}",
        "witness": "r = 1, n = 2",
        "witness_tex": ["r = 1", "n = 2", r"\sum_{k=0}^n r^k = 3"],
        "mend": "given: [r != 1]",
    }
    crosscheck = check(grade="sampled", crosscheck=True, uncacheable="it started a subprocess")
    crosscheck["comparisons"] = [
        comparison(
            code="ev.close(fast(x), slow(x), atol=size)",
            where="checks/helpers.py:5",
            tolerance={"atol": 0.00035},
            margin_tolerance={"atol": 4.6e-08},
            margin="error 2.3e-13, 0.0005% of the tolerance",
        )
    ]
    crosscheck["helpers"] = [{"where": "checks/helpers.py:4", "source": "def compare(ev, x, size): ..."}]
    witness = check(grade="exact", kind="symbolic", complete="One witness proves an existence claim.")
    proved = {"grade": "exact", "trusts": ["kernel"]}
    other = {"file": "claims/spectra.yaml"}
    assuming = {"assumes": ["gap"], "open_hypotheses": ["gap"], **other}
    found = document(
        entry("means", title="The Gauß–Newton mean", checks=[proof, crosscheck], **proved),
        entry("series", "refuted", reason="it is false at `r = 1`", checks=[false]),
        entry("positive", amended="The paper omits $a > 0$.", uses=["means"], cites=["zdeborova"]),
        entry("ours", added=True, uses=["positive"], checks=[witness], grade="exact", trusts=["code"]),
        entry("cases", grade="computed", statement="The non-convex edge is sampled by the ledger.", **other),
        entry("bulk", "undermined", undermined_by=["gap"], reason="it rests on gap", **assuming),
        entry("tail", "holds-if", assumes=["limit"], open_hypotheses=["limit"], **other),
        entry("gap", "refuted", status="hypothesis", reason="the gap closes", file="claims/open.yaml"),
        entry("limit", "open", status="hypothesis", title="A limit exists", file="claims/open.yaml"),
        citations={"zdeborova": citation(author="Lenka Zdeborová")},
    )
    found["files"]["claims/spectra.yaml"]["paper"] = "Spectra"
    found["files"]["claims/open.yaml"]["paper"] = ""
    return found


def with_text_everywhere(text):
    """A document in which every field that a user or a check can fill holds `text`, which has no TeX."""
    filled = check(
        check=text,
        outcome="refuted",
        message=text,
        witness=text,
        where=text,
        source=text,
        output=text,
        tex=text,
        comparisons=[comparison(label=text, margin=text, where=text, code=text)],
        helpers=[{"where": text, "source": text}],
        complete=text,
        uncacheable=text,
        mend=text,
        typed={"formula": [text], "for": {text: text}, "let": {text: text}, "given": [text]},
        lines=[{"name": text, "tex": "x", "result": "proved", "how": text}],
        lemmas=[{"name": text, "statement": text}],
        controls=[{"name": text, "caught": True, "witness": text}],
        values=[{"name": text, "reported": text, "replayed": text}],
        figures=[{"name": text, "caption": text, "svg": SVG.replace("<path", text + "<path")}],
        tables=[{"name": text, "caption": text, "columns": [text], "rows": [[text]]}],
        attachments=[{"name": text, "caption": text, "text": text}],
    )
    prose = dict.fromkeys(
        ("statement", "amended", "title", "scope", "note", "because", "source", "reason", "file"), text
    )
    return document(
        entry(
            text,
            "refuted",
            checks=[filled],
            expect="inconclusive",
            reported={text: text},
            cites=[text],
            **prose,
        ),
        entry("user", "undermined", uses=[text], see=[text], undermined_by=[text], statement="Plain."),
        paper=text,
        citations={text: dict.fromkeys(citation(), text) | {"url": f"https://example.org/{text}"}},
        selection=[text],
        commit=text,
        versions={text: text},
    )

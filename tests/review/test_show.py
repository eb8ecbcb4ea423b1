def section(output, title):
    return output.partition(f"\n{title}\n")[2].partition("\n\n")[0]


def test_gives_evidence_links_and_limits(chain):
    output = chain.ledger("show", "top").stdout
    assert section(output, "Verdict").startswith("  holds-if, sampled")
    assert "control 'a third' failed, as it should" in section(output, "Evidence")
    assert "base: holds, computed" in section(output, "Rests on")
    for limit in ("A proof", "open, which is open: Perhaps.", "Three only."):
        assert limit in section(output, "Not established")


def test_gives_the_amendment_and_what_a_guarantee_trusts(project):
    check = "{formula: det(A @ A) == det(A)**2, for: {n: size, A: symmetric(n)}}"
    claim = f"{{id: a, status: proved, statement: A., amended: Not strict., check: {check}}}"
    project.write("claims/a.yaml", f"claims: [{claim}]")
    output = project.ledger("show", "a").stdout
    assert section(output, "Statement") == "  A.\n  Amended: Not strict."
    assert "It trusts a certificate that the kernel checked" in section(output, "Verdict")
    assert "determinant.product" in section(output, "Evidence")


def test_never_shows_a_stale_verdict(chain):
    assert "ran: there is no earlier result" in chain.ledger("show", "base").stdout
    output = chain.ledger("show", "base").stdout
    assert "from the cache" in output
    assert section(output, "Rests on it") == "  top: status conditional"
    chain.edit("src/model.py", "2 * x", "3 * x")
    output = chain.ledger("show", "base").stdout
    assert section(output, "Verdict").startswith("  refuted")
    assert "src/model.py changed" in output
    assert not (chain.root / "reports").exists()


def test_a_users_text_cannot_drive_the_terminal(project):
    project.write("claims/a.yaml", "claims: [{id: a, status: proved, statement: A., check: checks.a:f}]")
    project.write(
        "checks/a.py", "import ledger\n@ledger.symbolic\ndef f(ev): ev.inconclusive('\\x1b[2Jholds')"
    )
    assert r"\x1b[2Jholds" in project.ledger("show", "a").stdout


def test_an_unknown_id_gets_a_suggestion(chain):
    result = chain.ledger("show", "bsae")
    assert result.exit_code == 2
    assert "'base'" in result.stderr

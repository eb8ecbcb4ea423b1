"""`{lean: NAME}`: a theorem of a Lake project, which has to rest on Lean's standard axioms alone."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ledger.check.finding import Unusable
from ledger.check.outside import programs
from ledger.records import CheckResult

STANDARD_AXIOMS = ("propext", "Classical.choice", "Quot.sound")
_LAKEFILES = ("lakefile.toml", "lakefile.lean")
_DEEPEST_PROJECT = 2  # folders below the ledger's root


def prove(result: CheckResult, name: str, options: Mapping[str, Any]) -> None:
    """Fill in `result`. A gap in a proof leaves the statement undecided: it refutes nothing."""
    project = _project(options.get("project"))
    answers = {
        module: answer
        for module in _modules(project, name, options)
        if (answer := _ask(project, name, module))
    }
    if not answers:
        raise Unusable(
            f"the Lake project in {project} has no {name}. Give the name with its namespaces and, "
            "if it is not declared in so many words there, the `module` to import."
        )
    (module, answer), *others = answers.items()
    if rival := next((other for other, its_answer in others if its_answer != answer), None):
        raise Unusable(f"{module} and {rival} each have their own {name}. Choose one, by `module`.")
    if not answer["proposition"] or answer["unsafe"]:
        raise Unusable(f"{name} is a definition, and proves nothing: {answer['statement']}. Name a theorem.")
    result["source"] = f"theorem {answer['statement']}"
    extra = sorted(set(answer["axioms"]) - set(STANDARD_AXIOMS))
    if extra:
        gaps = ["a `sorry`" if axiom == "sorryAx" else f"the axiom {axiom}" for axiom in extra]
        result["outcome"], result["message"] = "inconclusive", f"{name} rests on {' and '.join(gaps)}."
    else:
        axioms = ", ".join(sorted(answer["axioms"]))
        result["outcome"], result["grade"], result["trusts"] = "passed", "exact", ["lean"]
        result["message"] = (
            f"Lean proves it, from {f'the standard axioms {axioms}' if axioms else 'no axiom'}."
        )


def _project(given: str | None) -> Path:
    def is_project(folder: Path) -> bool:
        return any((folder / file).is_file() for file in _LAKEFILES)

    if given is not None:
        if not is_project(Path(given)):
            raise Unusable(
                f"{given} has no lakefile. Give the Lake project's folder, from the ledger's root."
            )
        return Path(given)
    for depth in range(_DEEPEST_PROJECT + 1):
        folders = Path().glob("/".join(["[!.]*"] * depth)) if depth else [Path()]
        if len(found := sorted(filter(is_project, folders))) > 1:
            raise Unusable(f"{found[0]} and {found[1]} are both Lake projects. Name one, by `project`.")
        if found:
            return found[0]
    raise Unusable(
        "there is no Lake project here. Create one by `lake init`, or name its folder by `project`."
    )


def _modules(project: Path, name: str, options: Mapping[str, Any]) -> Iterator[str]:
    """The sources that seem to declare `name`. Only what is built from them now is ever loaded."""
    if "module" in options:
        yield f"+{options['module']}"
        return
    last = re.escape(name.rpartition(".")[2])
    declaration = re.compile(
        rf"\b(?:theorem|lemma|def|abbrev|instance|axiom|alias)\s+(?:\S*\.)?{last}(?![\w'!?])"
    )
    for folder, folders, files in os.walk(project):
        folders[:] = sorted(inner for inner in folders if inner[0] != "." and inner != "lake-packages")
        for path in (Path(folder, file) for file in sorted(files) if file.endswith(".lean")):
            if declaration.search(path.read_text(encoding="utf-8", errors="replace")):
                yield f"./{path.relative_to(project).as_posix()}"


def _ask(project: Path, name: str, target: str) -> dict[str, Any] | None:
    from filelock import FileLock  # slow to import, and not needed while the theorem is missing

    (project / ".lake").mkdir(exist_ok=True)
    with FileLock(project / ".lake" / "ledger.lock"):  # two builds at once would write the same files
        status, output = programs.run(["lake", "query", f"{target}:olean"], str(project))
    if status:
        raise Unusable(f"Lake could not build {target.removeprefix('./').lstrip('+')}. Its output says why.")
    built = Path(output.strip().rpartition("\n")[2]).with_suffix("").as_posix()
    module = ".".join(f"«{part}»" for part in built.rpartition("/lib/lean/")[2].split("/"))
    script = str(Path(__file__).with_name("Inspect.lean"))
    status, output = programs.run(["lake", "env", "lean", "--run", script, name, module], str(project))
    if status:
        raise Unusable(f"Lean could not inspect {name}. Its output says why.")
    answer: dict[str, Any] = json.loads(output.strip().rpartition("\n")[2])
    return answer if answer["found"] else None

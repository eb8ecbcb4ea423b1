"""`ledger init`: a small ledger that verifies at once, a noxfile and a GitHub Actions gate."""

import json
import os
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ledger.author.requirement import NAME, given_source, installed_source, is_local
from ledger.author.schema import SCHEMA_FILE, schema_text
from ledger.author.writing import add_files, free_path, has_claim_files
from ledger.errors import LedgerError
from ledger.read import read_settings

_REQUIREMENTS = "requirements-ledger.txt"
_WORKFLOW = ".github/workflows/ledger.yml"


def init(root: Path, *, source: str | None = None) -> str:
    """Add whichever files are missing, and say what was done. A ledger that has claims gets no examples."""
    if root.exists() and not root.is_dir():
        raise LedgerError(f"{root} is a file. Give a folder, which need not exist yet.")
    url = installed_source() if source is None else given_source(source)
    settings = read_settings(root)
    absolute = root.resolve()
    repository = next(
        (folder for folder in (absolute, *absolute.parents) if (folder / ".git").exists()), absolute
    )
    folder = absolute.relative_to(repository).as_posix()
    claims, checks = root / settings.claims, root / (*settings.paths, ".")[0] / "checks"
    module = free_path(checks, "example", ".py")

    # Other delimiters than Jinja's own, which GitHub's expressions and TeX both use.
    templates = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        variable_start_string="<<",
        variable_end_string=">>",
    )
    templates.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    context = {
        "requirement": f"{NAME} @ {url}" if url else "",
        "requirements": _REQUIREMENTS,
        "module": module.stem,
        "schema": SCHEMA_FILE,
        "folder": folder,
        "reports": settings.reports,
    }
    wanted = {
        root / _REQUIREMENTS: "requirements.txt",
        root / "noxfile.py": "noxfile.py",
        root / _WORKFLOW: "workflow.yml",
        root / ".gitignore": "gitignore",
    }
    if not has_claim_files(root):
        wanted = {claims / "example.yaml": "example.yaml", module: "example.py", **wanted}
    files = {path: templates.get_template(f"{name}.jinja").render(context) for path, name in wanted.items()}
    files[claims / SCHEMA_FILE] = schema_text()
    if module in files and not checks.exists():
        files[checks / "__init__.py"] = ""
    new = {path: text for path, text in files.items() if not os.path.lexists(path)}
    add_files(root, new, lint=False)

    lines = [f"{'created' if path in new else 'kept   '} {path}" for path in sorted(files)]
    if root / ".gitignore" not in new:
        lines.append(f"Your .gitignore should list /{settings.reports}/ and /.ledger/.")
    if root / _WORKFLOW in new and folder != ".":
        lines.append(
            f"GitHub reads workflows at the top of a repository only: move {_WORKFLOW} to {repository}."
        )
    if root / _REQUIREMENTS in new and (url is None or is_local(url)):
        cause = (
            f"from {url}, which CI cannot reach"
            if url
            else "from nowhere yet: this installation has no source"
        )
        lines.append(
            f"{_REQUIREMENTS} installs {NAME} {cause}.\n"
            f"Before you push, put there either `{NAME} @ git+URL@COMMIT` that CI can clone,\n"
            "or the relative path of a wheel that you commit."
        )
    return "\n".join([*lines, "Next: `ledger verify`" + ("." if absolute == Path.cwd() else f" in {root}.")])

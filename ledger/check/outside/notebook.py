"""`{notebook: FILE}`: the variables of a Jupyter notebook, after a fresh run from top to bottom."""

import os
import re
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ledger.check.finding import Unusable
from ledger.check.outside.data import read_text
from ledger.check.outside.results import Results, in_json, limited, parse_json, tables_unwrapped

_MAX_MB = 200  # with its stored figures


def results_of(file: str, options: Mapping[str, Any]) -> Results:
    with tempfile.TemporaryDirectory() as scratch:
        _execute(file, scratch)
        if not (written := Path(scratch, "variables.json")).exists():
            raise Unusable(f"{file} ended before its variables could be read. Remove its `exit`.")
        variables = parse_json(written.read_text(encoding="utf-8"))
    if "variable" in options:
        known = dict(variables)
        if options["variable"] not in known:
            raise Unusable(
                f"{file} has no variable {options['variable']!r}. It has {', '.join(known)[:500]}."
            )
        values = in_json(known[options["variable"]])
    else:
        values = tables_unwrapped(in_json(variables))
    return Results(limited(values, file), file, f"It ran {file} afresh.", {})


def _execute(file: str, scratch: str) -> None:
    try:
        import ipykernel  # noqa: F401
        import nbformat
        from jupyter_client.kernelspec import find_kernel_specs
        from jupyter_client.manager import AsyncKernelManager
        from nbclient import NotebookClient
        from nbclient.exceptions import CellExecutionError, DeadKernelError
    except ModuleNotFoundError as error:
        raise Unusable(f"{error.name} is not installed. Run `pip install nbclient ipykernel`.") from None

    text = read_text(file, _MAX_MB)
    try:
        notebook = nbformat.reads(text, as_version=4)  # type: ignore[no-untyped-call]
        spec, count = notebook.metadata.get("kernelspec", {}), len(notebook.cells)
    except Exception as error:  # nbformat raises whatever comes
        raise Unusable(f"{file} is not a Jupyter notebook: {str(error)[:200]}") from None
    if (language := spec.get("language", "python")).lower() != "python":
        raise Unusable(f"{file} is in {language}, and only Python's variables can be read. Use `command`.")
    source = _last_cell(os.path.join(scratch, "variables.json"))
    notebook.cells.append(nbformat.v4.new_code_cell(source))  # type: ignore[no-untyped-call]

    # A kernel's name is that of its author's machine. Elsewhere, the ledger's own Python stands in.
    kernel = spec["name"] if spec.get("name") in find_kernel_specs() else "python3"
    manager = AsyncKernelManager(kernel_name=kernel, connection_file=os.path.join(scratch, "kernel.json"))
    if sys.platform != "win32":
        manager.transport, manager.ip = "ipc", os.path.join(scratch, "kernel")
    client = NotebookClient(notebook, km=manager, timeout=None, startup_timeout=3600)
    try:
        client.execute(cwd=os.path.dirname(file) or ".", cleanup_kc=True)
    except CellExecutionError as error:
        print(re.sub(r"\x1b\[[\d;]*m", "", str(error)), file=sys.stderr)
        where = "a cell" if client.code_cells_executed > count else f"code cell {client.code_cells_executed}"
        raise Unusable(f"{where} of {file} raised {error.ename}: {error.evalue[:500]}") from None
    except DeadKernelError:
        raise Unusable(f"the kernel died while it ran {file}.") from None


def _last_cell(path: str) -> str:
    """It keeps its own names apart from the notebook's."""
    source = Path(__file__).with_name("variables.py").read_text(encoding="utf-8")
    program = f"{source}\nwrite(variables, {path!r})"
    return f"import builtins as _b\n_b.exec({program!r}, {{'variables': _b.globals()}})"

"""Starting another program from a check, whose limits then cover that program too."""

import os
import shutil
import subprocess
from collections.abc import Sequence

from ledger.check.finding import Unusable

_R = "Install R: `apt install r-base-core` on Debian or Ubuntu, or from https://cran.r-project.org."
_LEAN = (
    "Install Lean 4: with elan, from https://lean-lang.org/install, or `conda install -c conda-forge lean4`."
)
_HOW_TO_INSTALL = {
    "Rscript": _R,
    "R": _R,
    "lake": _LEAN,
    "lean": _LEAN,
    "julia": "Install Julia, from https://julialang.org/install.",
    "octave": "Install Octave: `apt install octave` on Debian or Ubuntu, or from https://octave.org.",
}


def run(arguments: Sequence[str], folder: str = ".") -> tuple[int, str]:
    """Its exit status and its output. The output also goes to the check's own, where it is limited."""
    name = arguments[0]
    if (program := shutil.which(name)) is None:
        if os.path.isfile(name):
            raise Unusable(
                f"{name} cannot be run by itself. Put its interpreter first, as in `Rscript {name}`."
            )
        advice = _HOW_TO_INSTALL.get(name, "Install it, and put its folder on PATH.")
        raise Unusable(f"the program {name} was not found. {advice}")
    output = bytearray()
    try:
        with subprocess.Popen(
            [program, *arguments[1:]], cwd=folder, stdout=subprocess.PIPE, bufsize=0
        ) as process:
            while process.stdout and (chunk := process.stdout.read(2**16)):
                output += chunk
                os.write(2, chunk)
    except OSError as error:
        raise Unusable(f"{name} could not be started: {error.strerror}.") from None
    return process.returncode, output.decode("utf-8-sig", errors="replace")

"""Starting a claim's checks under the debugger."""

import subprocess
import sys

from ledger.errors import LedgerError
from ledger.read import Claim, Ledger
from ledger.run.environment import worker_command, worker_environment
from ledger.run.process import import_path
from ledger.run.runner import Options, context_of, jobs_of


def debug_claim(ledger: Ledger, claim: Claim, options: Options) -> None:
    context = context_of(ledger, options)
    jobs = [job for job in jobs_of(ledger, claim) if job.form in ("function", "pytest")]
    if not jobs:
        raise LedgerError(f"{claim.id} has no Python check to debug.")
    for job in jobs:
        if job.form == "pytest":
            command = [sys.executable, "-m", "pytest", "--trace", "--pdb", job.target]
        else:
            command = worker_command("debugger", "debug", job.message(context), import_path(context))
        subprocess.run(command, cwd=context.root, env=worker_environment(), check=False)

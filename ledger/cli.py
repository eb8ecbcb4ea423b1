"""The `ledger` command. It only parses and prints, and imports each stage when a command needs it."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ledger.errors import LedgerError
from ledger.outcomes import MAX_SEED, STATUSES

if TYPE_CHECKING:
    from ledger.read import Ledger

_FOLDER = click.Path(file_okay=False, path_type=Path)
_FORMATS = ("junit", "badge", "latex")
_EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)
_FAULTS = ("sign", "term", "constant", "transpose", "operator", "comparison", "result")
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # a large ledger or paper is millions, with hardly a cycle
_Command = TypeVar("_Command", bound=Callable[..., None])


def _remember_root(context: click.Context, _: click.Parameter, root: Path | None) -> None:
    if root:
        context.meta["root"] = root


root_option = click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    callback=_remember_root,
    expose_value=False,
    help="The ledger's folder. By default, the nearest one above that has claims/.",
)


def _together(*decorators: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    return lambda command: reduce(lambda done, decorator: decorator(done), reversed(decorators), command)


jobs_and_seed = _together(
    click.option(
        "--jobs", "-j", type=click.IntRange(1, 4096), help="Checks to run at once. By default, one a core."
    ),
    click.option("--seed", type=click.IntRange(0, MAX_SEED), help="The run's seed. By default, 0."),
)
run_options = _together(
    click.option("--fresh", is_flag=True, help="Ignore the cache. The default where CI is set."),
    jobs_and_seed,
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the checks on this Dask scheduler's workers."
)
manuscript_options = _together(
    click.argument("main_file", type=click.Path(path_type=Path), metavar="PAPER.tex"),
    click.option("--paper", metavar="NAME", help="Its `paper:` name, in a ledger of several papers."),
    click.option(
        "--env", "also", multiple=True, metavar="NAME", help="Take this environment for a claim too."
    ),
    click.option(
        "--skip-env", "skip", multiple=True, metavar="NAME", help="Do not take this one for a claim."
    ),
    click.option("--encoding", default="utf-8", help="Of its files. By default, utf-8."),
)


def _root(*, or_here: bool = False) -> Path:
    from ledger.read import find_root

    given: Path | None = click.get_current_context().meta.get("root")
    try:
        return given.resolve() if given else find_root(Path.cwd())
    except FileNotFoundError:
        raise LedgerError("The current folder no longer exists. Change to the ledger's folder.") from None
    except LedgerError:
        if or_here:
            return Path.cwd()
        raise


def _ledger(**how: Any) -> "Ledger":
    from ledger.run.reading import read_cached

    return read_cached(_root(), **how)


def _write(text: str, *, err: bool = False) -> None:
    """A reader that stops early, as `head` does, leaves the exit code to the gate."""
    try:
        click.echo(text, err=err)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2 if err else 1)  # or Python's last flush fails too
        if not (err or isinstance(error, BrokenPipeError)):
            raise LedgerError(f"Cannot write the output: {error.strerror}.") from None


def _say(text: object, *, err: bool = False) -> None:
    from ledger.report.terminal import printable

    _write(printable(str(text)), err=err)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # Windows would give a file its ANSI code page
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except LedgerError as error:
            _say(error, err=True)
            sys.exit(2)
        except OSError as error:
            _say(f"Cannot go on: {error}.", err=True)
            sys.exit(2)
        except KeyboardInterrupt:
            _write("Interrupted.", err=True)
            sys.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="claim-ledger")
@root_option
def main() -> None:
    """Say which claims of a research paper currently hold."""


@main.command()
@click.argument("selection", nargs=-1, metavar="[ID or glob]...")
@run_options
@scheduler_option
@click.option("--reports", type=_FOLDER, help="Write the reports here instead of reports/.")
@click.option("--debug", is_flag=True, help="Step through one claim's checks in pdb, and write no report.")
@root_option
def verify(reports: Path | None, debug: bool, **choices: Any) -> None:
    """Run the checks, write the report, and pass or fail.

    Exits 0 if every selected claim holds or ends as it expects, 1 if not, and 2 if nothing could run.
    """
    from ledger.report.terminal import summary
    from ledger.verify import Options, debug_selection, verify_and_report, withdraw_reports

    options = Options(**choices, progress=True)
    if debug:
        debug_selection(_root(), options)
        return _write("Debugging gives no verdict. Run it again without --debug.")
    try:
        root = _root()
    except LedgerError:  # as when claims/ has been deleted
        withdraw_reports(Path(), reports)
        raise
    document, page = verify_and_report(root, options, reports)
    repeated = {"--seed": options.seed, "--root": click.get_current_context().meta.get("root")}
    rerun_options = [str(word) for option in repeated.items() if option[1] is not None for word in option]
    _write(f"{summary(document, rerun_options)}\nReport: {page}")
    sys.exit(0 if document["run"]["passed"] else 1)


@main.command()
@click.argument("selection", nargs=-1, metavar="[ID or glob]...")
@click.option("--count", type=click.IntRange(1), help="Faults to plant in all. By default, 100.")
@click.option("--in", "within", type=_EXISTING, multiple=True, help="Plant only in this file or folder.")
@click.option("--kind", "kinds", type=click.Choice(_FAULTS), multiple=True, help="Plant only this kind.")
@click.option(
    "--tests", type=_EXISTING, multiple=True, help="pytest tests that tell if a survivor changes a result."
)
@click.option("--quick", is_flag=True, help="Leave a fault once it is refuted, or has crashed three checks.")
@jobs_and_seed
@scheduler_option
@root_option
def mutate(
    selection: tuple[str, ...], jobs: int | None, seed: int | None, scheduler: str | None, **plan: Any
) -> None:
    """See which faults in your code the checks refute.

    The faults are planted in a copy. Exits 1 if a selected Python check refuted none of those in its code.
    """
    from ledger.mutate.campaign import Plan, mutate
    from ledger.mutate.summary import summary
    from ledger.verify import Options

    options = Options(selection=selection, jobs=jobs, seed=seed, scheduler=scheduler, progress=True)
    findings = mutate(_ledger(), Plan(**plan), options)
    _say(summary(findings))
    sys.exit(0 if findings.passed else 1)


@main.command()
@root_option
def lint() -> None:
    """Read the claim files and report every fault. Runs no check."""
    from ledger.read.quoted import refuse_unreadable_numbers
    from ledger.report.rewording import unfollowed
    from ledger.report.wording import counted

    ledger = _ledger()
    refuse_unreadable_numbers(ledger)
    for advice in unfollowed(ledger.files):
        _say(advice)
    _write(f"No faults in {counted(len(ledger.claims), 'claim', 'claims and hypotheses')}.")


@main.command()
@click.argument("formats", nargs=-1, type=click.Choice(_FORMATS))
@click.option("--output", "-o", type=_FOLDER, help="Write the files here instead of reports/.")
@click.option(
    "--from",
    "report",
    type=click.Path(path_type=Path),
    metavar="LEDGER.json",
    help="Export this earlier run, instead of verifying.",
)
@root_option
def export(formats: tuple[str, ...], output: Path | None, report: Path | None) -> None:
    """Write JUnit XML, an SVG badge and LaTeX."""
    from ledger.read import read_settings
    from ledger.report.export import export
    from ledger.report.files import read_document
    from ledger.verify import verify_and_export

    if report:
        paths = export(
            read_document(report), output or _root() / read_settings(_root()).reports, formats or _FORMATS
        )
    else:
        paths = verify_and_export(_root(), formats or _FORMATS, output)
    for path in paths:
        _say(path)


@main.command()
@click.argument("folder", type=click.Path(path_type=Path), required=False, metavar="[DIR]")
@click.option(
    "--source",
    metavar="URL or PATH",
    help="Where nox and CI install claim-ledger from. By default, where this copy came from.",
)
@root_option
def init(folder: Path | None, source: str | None) -> None:
    """Start a ledger, with a noxfile and a GitHub gate. Overwrites nothing."""
    from ledger.author.starter import init

    _say(init(folder or click.get_current_context().meta.get("root", Path()), source=source))


@main.command()
@click.argument("name", metavar="ID")
@click.option("--status", type=click.Choice(STATUSES), help="What the paper says. By default, proved.")
@click.option(
    "--kind",
    type=click.Choice(["symbolic", "numeric", "randomized", "replay"]),
    help="Of its check. By default symbolic, or replay if it is empirical.",
)
@click.option("--statement", default="", help="What is claimed, with TeX between dollars.")
@click.option("--source", default="", help="Where the paper says it, such as a LaTeX label.")
@click.option("--paper", metavar="NAME", help="Its paper, in a ledger of several.")
@click.option("--uses", multiple=True, metavar="ID", help="A claim that it rests on.")
@click.option("--assumes", multiple=True, metavar="ID", help="An open hypothesis that it rests on.")
@click.option("--cites", multiple=True, metavar="KEY", help="A BibTeX key.")
@root_option
def new(name: str, **fields: Any) -> None:
    """Add a claim, and a check to fill in."""
    from ledger.author.new_claim import new_claim

    _say(new_claim(_root(), name, **fields))


@main.command("import")
@manuscript_options
@root_option
def import_(main_file: Path, paper: str | None, **reading: Any) -> None:
    """Draft a claim for each theorem and table that has none."""
    from ledger.author.drafting import import_manuscript
    from ledger.manuscript import read_manuscript

    manuscript = read_manuscript(main_file, **reading)
    _say(import_manuscript(_root(or_here=True), manuscript, paper=paper, encoding=reading["encoding"]))


@main.command()
@manuscript_options
@root_option
def coverage(main_file: Path, paper: str | None, **reading: Any) -> None:
    """List the theorems and tables that have no claim.

    Exits 1 if a theorem has no claim, or if a claim's label is gone from the paper.
    """
    from ledger.author.coverage import coverage
    from ledger.manuscript import read_manuscript

    result = coverage(_ledger(for_verdicts=False), read_manuscript(main_file, **reading), paper=paper)
    _say(result)
    sys.exit(0 if result.passed else 1)


@main.command()
@click.argument("selection", nargs=-1, metavar="[ID or glob]...")
@root_option
def accept(selection: tuple[str, ...]) -> None:
    """Show and record changes to the paper's wording."""
    from ledger.author.accepting import accept

    _say(accept(_ledger(), selection))


@main.command()
def schema() -> None:
    """Print the JSON Schema of claim files, for editors."""
    from ledger.author.schema import schema_text

    _write(schema_text().removesuffix("\n"))


@main.command()
@click.argument("name", metavar="ID")
@run_options
@root_option
def show(name: str, **choices: Any) -> None:
    """Verify a claim, and give its evidence and its limits."""
    from ledger.review.show import show
    from ledger.verify import Options

    _say(show(_ledger(fresh=choices["fresh"]), name, Options(**choices, progress=True)))


@main.command()
@click.argument("report", type=click.Path(path_type=Path), metavar="LEDGER.json")
def recheck(report: Path) -> None:
    """Check the certificates in a report. Runs no search and none of the author's code.

    Exits 1 if a certificate does not check, and 2 if the file is not a report.
    """
    from ledger.review.recheck import describe, recheck

    results = recheck(report)
    _say(describe(results))
    sys.exit(any(result.result == "rejected" for result in results))


@main.command()
@click.argument("revision", metavar="GIT-REF")
@run_options
@root_option
def diff(revision: str, **choices: Any) -> None:
    """Compare the verdicts with those of a git revision.

    Verifies both sides, and prints Markdown. Exits 1 if a claim that held no longer does, or is gone.
    """
    from ledger.review.diff import diff
    from ledger.verify import Options

    result = diff(_ledger(fresh=choices["fresh"]), revision, Options(**choices, progress=True))
    _say(result.markdown)
    sys.exit(0 if result.passed else 1)

"""The project's tasks. They share one environment, which each sets up if it is missing or out of date."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

import nox

ENVIRONMENT = Path(".nox/project").resolve()
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=8", "--dist=loadscope"]
nox.options.default_venv_backend = "none"
nox.options.sessions = ["lint", "tests", "verify"]


def run(session: nox.Session, program: str, *arguments: str) -> None:
    prepare(session)
    path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    session.run(str(PROGRAMS / program), *arguments, env={"PATH": path})


def prepare(session: nox.Session) -> None:
    pins = Path("pyproject.toml").read_bytes() + Path("requirements.txt").read_bytes()
    wanted = hashlib.sha256(pins + f"{sys.version} {ENVIRONMENT}".encode()).hexdigest()
    stamp = ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() == wanted and shutil.which("python", path=PROGRAMS):
        return
    session.run(sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT))
    python = str(PROGRAMS / "python")
    if not shutil.which("uv"):
        session.run(python, "-m", "pip", "install", "--quiet", "uv")
    uv = shutil.which("uv") or str(PROGRAMS / "uv")
    install = ["pip", "install", "--quiet", "--compile-bytecode", "--python", python]
    session.run(uv, *install, "--requirement", "requirements.txt", "--editable", ".")
    session.run(python, "-m", "compileall", "-q", "ledger")
    stamp.write_text(wanted)


@nox.session
def verify(session: nox.Session) -> None:
    """Run the checks and write reports/ledger.html. Arguments after `--` go to `ledger verify`."""
    try:
        run(session, "ledger", "verify", *session.posargs)
    except nox.command.CommandFailed:
        session.log("Here, `ledger verify ID` is run as `nox -s verify -- ID`.")
        raise


@nox.session
def ledger(session: nox.Session) -> None:
    """Run any other ledger command: `nox -s ledger -- diff main`."""
    run(session, "ledger", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests."""
    run(session, "pytest", *(session.posargs or IN_PARALLEL))


@nox.session
@nox.parametrize("resolution", ["lowest-direct", "highest"], ids=["lowest", "newest"])
def versions(session: nox.Session, resolution: str) -> None:
    """Run the tests on the lowest and the newest libraries that pyproject.toml allows. Needs uv on PATH."""
    environment = ENVIRONMENT.with_name(resolution)
    programs = environment / PROGRAMS.name
    python = str(programs / "python")
    session.run("uv", "venv", "--quiet", "--clear", "--python", sys.executable, str(environment))
    install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
    session.run(*install, f"--resolution={resolution}", "--all-extras", "-r", "pyproject.toml", "-e", ".")
    session.run(*install, "--group=dev")
    path = f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"
    session.run(python, "-m", "pytest", *(session.posargs or IN_PARALLEL), env={"PATH": path})


@nox.session
def browser(session: nox.Session) -> None:
    """Test the report in the Chromium and the Firefox found on PATH."""
    run(session, "pytest", "-m", "browser", "tests/browser", *session.posargs)


@nox.session
def lean(session: nox.Session) -> None:
    """Test the `lean` check with the Lean 4 on PATH, or else with conda-forge's, through micromamba."""
    if not shutil.which("lake"):
        home = Path(".nox/lean").resolve()
        if not shutil.which("lake", path=home / "bin"):
            if not shutil.which("micromamba"):
                session.error("Install Lean 4, or micromamba, which this session then installs it with.")
            options = ["--yes", "--quiet", f"--prefix={home}", "--override-channels", "--channel=conda-forge"]
            session.run("micromamba", "create", *options, "lean4")
        os.environ["PATH"] += f"{os.pathsep}{home / 'bin'}"
    run(session, "pytest", "-m", "lean", "tests/outside", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, types and the direction of imports."""
    run(session, "ruff", "check")
    run(session, "ruff", "format", "--check")
    run(session, "mypy")
    run(session, "lint-imports")


@nox.session
def benchmark(session: nox.Session) -> None:
    """Run one script of benchmarks/: `nox -s benchmark -- scale`."""
    if not session.posargs:
        session.error("Name a script of benchmarks/, as in `nox -s benchmark -- scale`.")
    run(session, "python", f"benchmarks/{session.posargs[0]}.py", *session.posargs[1:])


@nox.session
def peers(session: nox.Session) -> None:
    """Benchmark beside other provers: `nox -s peers -- pepit`, or `-- inequalities`. Needs uv on PATH."""
    environment = ENVIRONMENT.with_name("peers")
    python = str(environment / PROGRAMS.name / "python")
    session.run("uv", "venv", "--quiet", "--clear", "--python", sys.executable, str(environment))
    session.run("uv", "pip", "install", "--quiet", "--python", python, "-e", ".", "PEPit", "triples")
    session.run(python, "benchmarks/peers.py", *(session.posargs or ["pepit"]))


@nox.session
def sweep(session: nox.Session) -> None:
    """Compute a finer phase diagram into reports/sweep. `nox -s sweep -- --dask local` uses every core."""
    run(session, "python", "benchmarks/sweep.py", *session.posargs)


@nox.session
def pin(session: nox.Session) -> None:
    """Write requirements.txt again from pyproject.toml. Needs uv on PATH."""
    options = ["--universal", "--python-version=3.11", "--all-extras", "--group=dev", "--no-annotate"]
    options += ["--custom-compile-command=nox -s pin", "--output-file=requirements.txt", "--quiet"]
    session.run("uv", "pip", "compile", "pyproject.toml", *options, *session.posargs)

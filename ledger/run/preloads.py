"""Which slow-loading libraries a check module will want, so that one import can serve many forks.

This only reads the sources, and only guesses: a wrong guess costs time, never a verdict.
"""

import os
import re
from collections.abc import Iterable, Iterator

_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import +(\([^)]*\)|.+)|import +(.+))", re.MULTILINE)
_SETS_VARIABLES = re.compile(r"environ\[.*\] *=[^=]|environ\.(setdefault|update)|putenv")
_TOO_EARLY = ""  # among the libraries of a module that may configure them before it imports them
_NUMPY = ("numpy", "numpy.random")
_MATPLOTLIB = (
    *_NUMPY,
    "matplotlib.figure",
    "matplotlib.backends.backend_svg",
    "matplotlib.backends.backend_agg",
)
_FOR_LIBRARY = {
    "flint": ("flint",),
    "hypothesis": ("hypothesis", "hypothesis.strategies"),
    "jax": (*_NUMPY, "jax", "jax.numpy"),
    "matplotlib": _MATPLOTLIB,
    "mpmath": ("mpmath",),
    "numpy": _NUMPY,
    "sympy": ("sympy", "ledger.check.formulas", "ledger.formula.from_sympy"),
}
_FOR_TEXT = {
    ".rng": _NUMPY,
    ".ranges(": _NUMPY,
    ".agrees(": (*_NUMPY, "scipy.special"),
    ".formula(": ("ledger.check.formulas",),
    "numeric": ("mpmath",),
    "shared": ("base64", "pickle"),
}
_SCIPY_PARTS = ("integrate", "interpolate", "linalg", "optimize", "sparse", "special", "stats")
_HEAVY = ("jax", "scipy", "matplotlib", "pytest")
BY_FORM: dict[str, tuple[str, ...]] = {  # for checks that have no module of their own
    "pytest": ("pytest", "hypothesis", "ledger.check.bound_test"),
    "data": ("ledger.check.outside.data",),
    "lean": ("ledger.check.outside.lean",),
    "command": ("ledger.check.outside.command",),
}


def weight_class(preload: Iterable[str]) -> int:
    """Forking costs more the more is loaded, so modules share a template only within a class."""
    return max((2 if name.startswith(_HEAVY) else 1 for name in preload), default=0)


class Preloads:
    def __init__(self, folders: list[str]) -> None:
        self._folders = folders
        self._scans: dict[str, tuple[set[str], set[str]]] = {}
        self._found: dict[str, tuple[str, ...]] = {}

    def of(self, module: str) -> tuple[str, ...]:
        if module not in self._found:
            libraries: set[str] = set()
            seen, pending = {module}, [module]
            while pending:
                own, imported = self._scan(pending.pop())
                libraries |= own
                pending += imported - seen
                seen |= imported
            self._found[module] = () if _TOO_EARLY in libraries else tuple(sorted(libraries))
        return self._found[module]

    def _scan(self, module: str) -> tuple[set[str], set[str]]:
        """The libraries that `module` stands for or asks for, and the modules that it leads to."""
        if module not in self._scans:
            top, _, rest = module.partition(".")
            libraries, imported = set(), {module.rpartition(".")[0] or top}
            if top == "scipy" and rest in _SCIPY_PARTS:
                libraries |= {*_NUMPY, module}
            elif top in _FOR_LIBRARY:
                libraries |= set(_FOR_LIBRARY[top])
            elif top != "ledger":
                for package, text in self._sources(module):
                    libraries |= {name for sign, names in _FOR_TEXT.items() if sign in text for name in names}
                    libraries |= {_TOO_EARLY} if _SETS_VARIABLES.search(text) else set()
                    imported |= set(_imported(text, package))
            self._scans[module] = libraries, imported
        return self._scans[module]

    def _sources(self, module: str) -> Iterator[tuple[str, str]]:
        for folder in self._folders:
            stem = os.path.join(folder, *module.split("."))
            for package, file in ((module.rpartition(".")[0], f"{stem}.py"), (module, f"{stem}/__init__.py")):
                if os.path.isfile(file) and os.access(file, os.R_OK):
                    with open(file, encoding="utf-8", errors="replace") as source:
                        yield package, source.read()
                    return


def _imported(text: str, package: str) -> Iterator[str]:
    for origin, members, modules in _IMPORT.findall(text):
        if origin.startswith("."):
            levels = len(origin) - len(origin.lstrip("."))
            origin = ".".join(filter(None, [package.rsplit(".", levels - 1)[0], origin.lstrip(".")]))
        for name in re.findall(r"(?:^|[(,])\s*([\w.]+)", members or modules):
            yield f"{origin}.{name}" if origin else name

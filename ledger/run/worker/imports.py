"""Imports as inputs. The user's modules are compiled from the very bytes that are hashed."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import ExtensionFileLoader, FileFinder, SourceFileLoader
from importlib.util import cache_from_source, decode_source
from types import CodeType, ModuleType
from typing import Any, NoReturn

from ledger.check.seeding import seed_module
from ledger.run.fingerprints import digest
from ledger.run.installation import is_as_installed, is_transparent, package_of
from ledger.run.worker import compiled, inputs

source_edits: list[Callable[[str, str], str]] = []  # from a user's file and its text to the text to run
_get_code, _exec_module = SourceFileLoader.get_code, SourceFileLoader.exec_module
_find_spec, _execute_extension = FileFinder.find_spec, ExtensionFileLoader.exec_module


def observe_imports() -> None:
    for module in list(sys.modules.values()):
        if file := getattr(module, "__file__", None):
            inputs.note_path("file", file)
    for folder in sys.path:
        inputs.note_path("path", folder)
    sys.path_hooks.insert(0, _note_search_folder)
    for owner, name, replacement in (
        (SourceFileLoader, "get_code", _fresh_code),
        (SourceFileLoader, "exec_module", _execute_and_seed),
        (FileFinder, "find_spec", _note_search),
        (ExtensionFileLoader, "exec_module", _note_extension),
    ):
        setattr(owner, name, replacement)


def forget_user_modules() -> None:
    users = {
        name
        for name, module in sys.modules.items()
        if hasattr(vars(module).get("__loader__"), "compiled_source")
    }
    for name in users:
        del sys.modules[name]
        parent, _, child = name.rpartition(".")
        if parent not in users and parent in sys.modules:  # a namespace package would keep it alive
            vars(sys.modules[parent]).pop(child, None)


def _fresh_code(loader: Any, name: str) -> CodeType | None:
    path = os.path.abspath(loader.get_filename(name))
    package = package_of(path)
    if package == "" or (package and not _edited_in_place(path)):
        inputs.note_path("file", path)
        if not is_transparent(path):
            compiled.see_source(loader.get_data(path), path)
        return _get_code(loader, name)
    with inputs.unseen:
        source = loader.get_data(path)
    inputs.note(f"file {path}", digest(source))
    code: CodeType = loader.source_to_code(source, loader.path)
    if package is None:
        text = decode_source(source)
        for edit in source_edits:
            text = edit(path, text)
            code = loader.source_to_code(text, loader.path)
        loader.compiled_source = text.split("\n")
    return code


def _edited_in_place(path: str) -> bool:
    """Whether an installed file's bytecode may be stale. An edit can keep any stamp but the change time."""
    with inputs.unseen, suppress(OSError):
        touched = os.stat(path).st_ctime_ns > os.stat(cache_from_source(path)).st_mtime_ns
        return touched and not is_as_installed(path)
    return False


def _execute_and_seed(loader: SourceFileLoader, module: ModuleType) -> None:
    _exec_module(loader, module)
    seed_module(module.__name__)


def _note_search(finder: FileFinder, name: str, target: ModuleType | None = None) -> Any:
    if package_of(finder.path) is None:
        inputs.note_path("module", os.path.join(finder.path, name.rpartition(".")[2]))
    return _find_spec(finder, name, target)


def _note_search_folder(folder: str) -> NoReturn:
    if package_of(folder) is None:
        inputs.note_path("path", folder)
    raise ImportError  # the next hook does the work


def _note_extension(loader: ExtensionFileLoader, module: ModuleType) -> None:
    _execute_extension(loader, module)
    compiled.see_extension(module, loader.name, loader.path)

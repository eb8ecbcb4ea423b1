"""An instance and its protocol as one NumPy `.npz` file, which any program can write."""

from dataclasses import asdict, fields
from os import PathLike
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from learning_dynamics.experiment._instance import Instance
from learning_dynamics.experiment._protocol import Protocol
from learning_dynamics.network import Parameters

_NETWORKS = {role: [f"{role}_{block}" for block in Parameters._fields] for role in ("teacher", "student")}
_DATA = ("inputs", "labels", "probe")
_SETTINGS = [field.name for field in fields(Protocol)]
_KEYS = {*_NETWORKS["teacher"], *_NETWORKS["student"], *_DATA, *_SETTINGS}


def save_instance(path: str | PathLike[str], instance: Instance, protocol: Protocol) -> None:
    """Write `teacher_V`, …, `student_V`, …, `inputs`, `labels`, `probe` and each field of the protocol.

    >>> import tempfile
    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> instance = experiment.draw_instance(np.random.default_rng(0), sizes)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_instance(f"{folder}/instance.npz", instance, Protocol())
    ...     with np.load(f"{folder}/instance.npz") as saved:
    ...         saved["inputs"].shape
    (64, 2)
    """
    arrays: dict[str, Any] = {name: getattr(instance, name) for name in _DATA} | asdict(protocol)
    for role, keys in _NETWORKS.items():
        arrays |= dict(zip(keys, getattr(instance, role), strict=True))
    with open(path, "wb") as file:
        np.savez(file, **arrays)


def load_instance(path: str | PathLike[str]) -> tuple[Instance, Protocol]:
    """Read what `save_instance` writes. No key has a default: a guess could refute a true claim.

    >>> import tempfile
    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> instance = experiment.draw_instance(np.random.default_rng(0), sizes)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_instance(f"{folder}/instance.npz", instance, Protocol(steps=50))
    ...     instance, protocol = load_instance(f"{folder}/instance.npz")
    >>> protocol.steps
    50
    """
    with open(path, "rb") as file:
        try:
            return _parse(dict(NpzFile(file)))
        except BadZipFile as error:
            raise ValueError(f"{path} is not a whole .npz file; write it with numpy.savez") from error
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error


def _parse(arrays: dict[str, Any]) -> tuple[Instance, Protocol]:
    faults = {"add the missing keys": _KEYS - set(arrays), "remove the unknown keys": set(arrays) - _KEYS}
    if any(faults.values()):
        raise ValueError("; ".join(f"{mend} {sorted(keys)}" for mend, keys in faults.items() if keys))
    for name in _SETTINGS:
        if arrays[name].shape != () or arrays[name].dtype.kind not in "iuf":
            raise ValueError(f"{name} must be one number")
    teacher, student = (Parameters(*(arrays[key] for key in keys)) for keys in _NETWORKS.values())
    instance = Instance(teacher, student, *(arrays[name] for name in _DATA))
    return instance, Protocol(**{name: arrays[name].item() for name in _SETTINGS})

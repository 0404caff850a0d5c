"""Asks spancc, the drop-in nvcc, which architectures it builds for and what a binary holds."""

from __future__ import annotations

import json
import os
from typing import Any, NamedTuple

from ._hook import SpanccError, ask, interpreter_variables

__all__ = ["Binary", "Record", "SpanccError", "executable", "inspect", "targets"]


class Record(NamedTuple):
    """What spancc wrote into one object."""

    source: str
    decided_by: str
    requested: list[str]
    produced: list[str]
    toolkit: str
    torch: str | None


class Binary(NamedTuple):
    """One object, archive, library or executable."""

    path: str
    kind: str
    #: The images that are really there, such as ["sm_80", "compute_80"].
    targets: list[str]
    #: The CUDA release that it is bound to, where something tells.
    cuda: str | None
    #: NVIDIA's libraries that it needs in order to load.
    libraries: list[str]
    #: From a GPU, such as "sm_86", to how it runs there: "native", "jit" or "no".
    gpus: dict[str, str]
    #: Empty where another compiler built it.
    records: list[Record]


def executable() -> str:
    """Returns the path of the spancc program."""
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), "bin", "spancc")


def targets(*flags: str) -> list[str]:
    """Returns the images that an extension of this interpreter's torch gets, with these nvcc flags if any.

    torch is not imported. Without one, the default is nvcc's. A list that spancc refuses raises SpanccError.
    """
    return ask(executable(), ["archs", *flags], interpreter_variables()).split()


def inspect(path: str | os.PathLike[str]) -> list[Binary]:
    """Returns the binary at `path`, or those in a wheel or folder. One that is unreadable raises SpanccError."""
    report = json.loads(ask(executable(), ["inspect", "--json", "--", os.fspath(path)]))
    return [_read_binary(fields) for fields in report["files"]]


def _read_binary(fields: dict[str, Any]) -> Binary:
    return Binary(
        path=fields["path"],
        kind=fields["kind"],
        targets=fields["targets"],
        cuda=fields["cuda"],
        libraries=fields["libraries"],
        gpus={entry["gpu"]: entry["runs"] for entry in fields["gpus"]},
        records=[_read_record(record) for record in fields["records"]],
    )


def _read_record(fields: dict[str, Any]) -> Record:
    return Record(
        source=fields["source"],
        decided_by=fields["decided_by"],
        requested=fields["requested"],
        produced=[image["target"] for image in fields["produced"]],
        toolkit=fields["toolkit"],
        torch=fields.get("torch"),
    )

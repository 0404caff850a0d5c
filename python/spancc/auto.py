"""`import spancc.auto`, at the top of a setup.py, builds its CUDA extensions with spancc against the user's torch."""

from __future__ import annotations

import importlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from importlib.util import find_spec

from . import _hook, executable


def _user_sites() -> Iterator[str]:
    """Yields the package folders that build isolation hides, the likeliest first."""
    # pip builds with the user's own interpreter. uv and build make a new one, and leave the user's behind it on PATH.
    folders = [folder for folder in os.get_exec_path() if folder != os.path.dirname(sys.executable)]
    on_path = shutil.which("python{}.{}".format(*sys.version_info), path=os.pathsep.join(folders))
    for python in filter(None, (sys.executable, on_path)):
        command = [python, "-E", "-c", "import sys; print(*sys.path[1:], sep='\\n')"]
        yield from subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout.splitlines()


def _expose_user_torch() -> None:
    if find_spec("torch"):
        return
    for folder in _user_sites():
        spec = PathFinder.find_spec("torch", [folder])
        if spec and spec.origin:
            # Last, so that the build's own requirements still win.
            sys.path.append(folder)
            importlib.invalidate_caches()
            return
    raise _hook.SpanccError("spancc: error: this package is compiled against torch; install torch first")


def _request_missing_wheels() -> None:
    """Only now is the CUDA release known. setuptools lets a setup.py add requirements while pip collects them."""
    backend = sys.modules.get("setuptools.build_meta")
    if backend is None or importlib.import_module("distutils.core").Distribution is not backend.Distribution:
        return
    missing = _hook.ask(executable(), ["env", "--requirements"], _hook.interpreter_variables()).split()
    if missing:
        backend.Distribution().fetch_build_eggs(missing)


_expose_user_torch()
importlib.import_module("torch")
_request_missing_wheels()
_hook.adapt_torch(executable())
# At once, since a script may read FORCE_CUDA or CUDA_HOME before it imports this itself.
importlib.import_module("torch.utils.cpp_extension")

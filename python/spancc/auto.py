"""`import spancc.auto`, at the top of a setup.py, builds its CUDA extensions with spancc against the user's torch."""

from __future__ import annotations

import importlib
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from importlib.util import find_spec

from . import _hook, executable


def _user_sites() -> Iterator[str]:
    """Yields the package folders that build isolation hides, the likeliest first."""
    # pip builds with the user's own interpreter.
    yield from site.getsitepackages()
    if sys.prefix == sys.base_prefix:
        yield site.getusersitepackages()
    # uv and build make a new environment, and leave the user's behind it on PATH.
    folders = [folder for folder in os.get_exec_path() if folder != os.path.dirname(sys.executable)]
    python = shutil.which("python{}.{}".format(*sys.version_info), path=os.pathsep.join(folders))
    if python:
        script = "import sys; print(*sys.path, sep='\\n')"
        yield from subprocess.check_output([python, "-E", "-c", script], text=True).splitlines()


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
# Now, since scripts read FORCE_CUDA and CUDA_HOME before they import torch's builder.
os.environ.setdefault("FORCE_CUDA", "1")
importlib.import_module("torch")
_request_missing_wheels()
_hook.adapt_torch(executable())
importlib.import_module("torch.utils.cpp_extension")

"""Runs at the start of every Python under `spancc run` and `spancc env`, which put this folder on PYTHONPATH."""

import os
import sys
from importlib.machinery import PathFinder

import _spancc_hook

_FOLDER = os.path.dirname(os.path.abspath(__file__))


def _run_shadowed_sitecustomize() -> None:
    """Distributions have one, and pip isolates its builds with one."""
    folders = [os.path.abspath(entry) for entry in sys.path]
    spec = PathFinder.find_spec("sitecustomize", sys.path[folders.index(_FOLDER) + 1 :])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules["sitecustomize"] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


_spancc_hook.adapt_torch(os.path.normpath(os.path.join(_FOLDER, "../../../bin/spancc")))
_spancc_hook.follow_into_children()
_run_shadowed_sitecustomize()

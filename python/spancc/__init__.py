"""Asks spancc, the drop-in nvcc, which architectures it builds for and what a binary holds."""

from __future__ import annotations

import os

from ._hook import SpanccError

__all__ = ["SpanccError", "executable"]


def executable() -> str:
    """The path of the spancc program."""
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), "bin", "spancc")

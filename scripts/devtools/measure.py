"""Runs commands and measures their time and memory."""

from __future__ import annotations

import contextlib
import os
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CORES = len(os.sched_getaffinity(0))
Command = Sequence["str | Path"]


@dataclass
class Outcome:
    status: int
    output: str
    cpu: float
    largest_process_mb: float

    def first_error(self) -> str:
        lines = self.output.splitlines()
        return next((line for line in lines if "error" in line or "fatal" in line), f"exit status {self.status}")


@dataclass
class Cost:
    cpu: float
    wall: float
    process_mb: float
    tree_mb: float


class CommandFailed(Exception):
    pass


def run(command: Command, variables: Mapping[str, str] | None = None, folder: Path | None = None) -> Outcome:
    """Runs a command; the time and memory include the processes that it waited for."""
    # Variables that change what a compiler does would make two machines' results differ.
    steering = ("SPANCC_", "NVCC_", "TORCH_CUDA_ARCH_LIST", "CUDAARCHS", "MAKEFLAGS")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(steering)}
    environment.update(variables or {})
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        return Outcome(process.returncode, log.read(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def _descendants_mb() -> float:
    """Sums the memory of the processes below this one, counting each shared page once."""
    children = defaultdict(list)
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):  # It may have just ended.
            children[stat.read_text().rpartition(")")[2].split()[1]].append(stat.parent.name)
    kilobytes = 0
    pending = children[str(os.getpid())]
    while pending:
        pid = pending.pop()
        pending += children[pid]
        with contextlib.suppress(OSError, IndexError):
            kilobytes += int(Path("/proc", pid, "smaps_rollup").read_text().partition("Pss:")[2].split()[0])
    return kilobytes / 1024


def cost(commands: Sequence[Command], variables: Mapping[str, str] | None = None) -> Cost:
    """Runs the commands, one per core at a time. The tree's peak is sampled, so a short spike can be missed."""
    samples = [0.0]
    finished = threading.Event()
    start = time.monotonic()

    def sample() -> None:
        # Often at first, for short runs; then seldom enough not to take a core from the compilers.
        while not finished.wait(min(0.25, 0.02 + (time.monotonic() - start) / 20)):
            samples.append(_descendants_mb())

    sampler = threading.Thread(target=sample, daemon=True)
    sampler.start()
    with ThreadPoolExecutor(CORES) as pool:
        outcomes = list(pool.map(lambda command: run(command, variables), commands))
    wall = time.monotonic() - start
    finished.set()
    sampler.join()
    for outcome in outcomes:
        if outcome.status:
            raise CommandFailed(outcome.first_error())
    largest = max(outcome.largest_process_mb for outcome in outcomes)
    return Cost(sum(outcome.cpu for outcome in outcomes), wall, largest, max(largest, *samples))

"""Builds the corpus with nvcc and spancc side by side, and runs its programs where there is a GPU."""

from __future__ import annotations

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

from . import measure, places, ptx, report
from .projects import PROJECTS, Part

WORK = places.BUILD / "corpus"
Result = TypeVar("Result")


@dataclass
class Unit:
    project: str
    part: Part
    file: Path

    def __str__(self) -> str:
        return f"{self.project}/{self.part.name}/{self.file.name}"

    def object(self, compiler: str) -> Path:
        return WORK / compiler / f"{self}.o"


def select(options: argparse.Namespace) -> list[Unit]:
    units = [
        Unit(project, part, file)
        for project in options.projects or PROJECTS
        for part in PROJECTS[project]()
        for file in part.files
    ]
    return [unit for unit in units if options.match.search(str(unit))] or sys.exit("corpus: --match leaves no file")


def in_parallel(work: Callable[[Unit], Result], units: Sequence[Unit], jobs: int) -> Iterator[tuple[Unit, Result]]:
    with ThreadPoolExecutor(jobs) as pool:
        yield from zip(units, pool.map(work, units))


def invoke(compiler: str, arguments: measure.Command, **variables: str) -> measure.Outcome:
    program = places.nvcc() if compiler == "nvcc" else places.spancc()
    variables = {"SPANCC_CACHE_DIR": str(WORK / "cache"), "SPANCC_CUDA_PATH": str(places.cuda13()), **variables}
    return measure.run([program, *arguments], variables)


def compile_unit(compiler: str, unit: Unit, arch: str) -> measure.Outcome:
    output = unit.object(compiler)
    output.parent.mkdir(parents=True, exist_ok=True)
    arguments = [f"-arch=sm_{unit.part.arch or arch}", *unit.part.flags, "-Xptxas=-v", "-c", str(unit.file)]
    # The packages are pinned, so what nvcc makes of them is worth keeping.
    key = [str(places.nvcc()), *arguments, unit.file.stat().st_mtime]
    log = output.with_suffix(".json")
    if compiler == "nvcc" and log.exists() and (kept := json.loads(log.read_text()))["key"] == key:
        return measure.Outcome(**kept["outcome"])
    output.unlink(missing_ok=True)
    outcome = invoke(compiler, [*arguments, "-o", output])
    log.write_text(json.dumps({"key": key, "outcome": asdict(outcome)}))
    return outcome


def verdict(compiler: str, unit: Unit, arch: str) -> int | None:
    """Links and runs the unit's program, and returns its exit status; None if it cannot be built."""
    part = unit.part
    objects = [Unit(unit.project, part, file).object(compiler) for file in part.files]
    program = objects[0].with_name("program")
    # Some samples include one .cu file in another.
    included = "".join(file.read_text(errors="replace") for file in part.files)
    objects = [output for output in objects if f'#include "{output.stem}"' not in included]
    arguments = [f"-arch=sm_{part.arch or arch}", *part.flags, *map(str, objects), *(part.link or [])]
    if invoke(compiler, [*arguments, "-o", program]).status:
        return None
    with tempfile.TemporaryDirectory() as folder:  # They write beside their data.
        shutil.copytree(unit.file.parent, folder, dirs_exist_ok=True)
        outcome = measure.run(["timeout", "60", program], folder=Path(folder))
    program.with_suffix(".log").write_text(outcome.output)
    return outcome.status


@dataclass
class Tally:
    """One project's row of the table."""

    files: int = 0
    nvcc_files: int = 0
    spancc_files: int = 0
    kernels: int = 0
    new_spills: int = 0
    new_frames: int = 0
    nvcc_passes: int = 0
    spancc_passes: int = 0


def build(options: argparse.Namespace) -> int:
    def compile_both(unit: Unit) -> tuple[measure.Outcome, measure.Outcome | None]:
        ours = compile_unit("spancc", unit, options.arch)
        doubtful = ours.status or any(used.spilled for used in ptx.resources(ours.output).values())
        return ours, compile_unit("nvcc", unit, options.arch) if doubtful or not options.quick else None

    def run_both(unit: Unit) -> tuple[int | None, int | None]:
        return verdict("spancc", unit, options.arch), None if options.quick else verdict("nvcc", unit, options.arch)

    units = select(options)
    tallies = {unit.project: Tally() for unit in units}
    ratios: dict[str, list[float]] = {project: [] for project in tallies}
    faults = 0

    def fault(unit: Unit, text: str) -> None:
        nonlocal faults
        faults += 1
        print(f"{unit}: {text}", flush=True)

    for unit, (ours, theirs) in in_parallel(compile_both, units, options.jobs):
        tally = tallies[unit.project]
        tally.files += 1
        tally.spancc_files += ours.status == 0
        if theirs is None or theirs.status:
            continue
        tally.nvcc_files += 1
        if ours.status:
            fault(unit, ours.first_error())
            continue
        our_use, their_use = ptx.resources(ours.output), ptx.resources(theirs.output)
        for name in ptx.new_spills(our_use, their_use):
            tally.new_spills += 1
            fault(unit, f"spills {our_use[name].spilled} bytes where nvcc spills none: {name[:200]}")
        for name in our_use.keys() & their_use.keys():
            tally.kernels += 1
            tally.new_frames += our_use[name].stack > 0 and their_use[name].stack == 0
            ratios[unit.project].append(our_use[name].registers / their_use[name].registers)

    programs = [
        unit for unit in units if options.run and unit.part.link is not None and unit.file == unit.part.files[0]
    ]
    for unit, (our_status, their_status) in in_parallel(run_both, programs, options.jobs):
        tallies[unit.project].spancc_passes += our_status == 0
        tallies[unit.project].nvcc_passes += their_status == 0
        if our_status != their_status and their_status is not None:
            fault(unit, f"the program's exit status is {our_status}, and {their_status} with nvcc")

    header = [
        "Project",
        "Files",
        "nvcc compiles",
        "spancc compiles",
        "Kernels compared",
        "New spills",
        "New stack frames",
    ]
    header += ["Programs passing: nvcc", "spancc", "Registers, median ratio"]
    rows = [
        [project, *asdict(tally).values(), f"{statistics.median(ratios[project]):.2f}" if ratios[project] else "-"]
        for project, tally in tallies.items()
    ]
    print(f"\n{report.table(header, rows)}\n\nThe compilers' and programs' output is under {WORK}.")
    if options.quick:
        print("nvcc ran only on files that spancc failed on or spilled in.")
    return 1 if faults else 0


def compare_with_plain(options: argparse.Namespace) -> int:
    """Checks that no shortcut changes a kernel, and that the cache's state does not change an object."""
    # It starts empty, and then has what the files before have left, as in a project's build.
    cache = tempfile.TemporaryDirectory()

    def check(unit: Unit) -> list[str] | None:
        archs = [unit.part.arch] if unit.part.arch else options.archs.split(",")
        flags = [*(f"-gencode=arch=compute_{arch},code=compute_{arch}" for arch in archs), *unit.part.flags]
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "unit.o")

            def compile_to_ptx(**variables: str) -> tuple[bytes, str] | None:
                if invoke("spancc", [*flags, "-c", unit.file, "-o", output], **variables).status:
                    return None
                dump = subprocess.run([places.cuobjdump(), "-ptx", output], capture_output=True, text=True, check=False)
                if "does not contain device code" not in dump.stderr:
                    dump.check_returncode()
                return output.read_bytes(), dump.stdout

            plain = compile_to_ptx(SPANCC_PLAIN="1")
            cold, warm = (compile_to_ptx(SPANCC_CACHE_DIR=cache.name) for _ in range(2))
        if not (plain and cold and warm):
            return ["compiles on one path only"] if plain or cold or warm else None
        found = [f"differs from SPANCC_PLAIN=1 in {name}" for name in ptx.differences(plain[1], cold[1])]
        return found + ["the object changes once the cache is warm"] * (cold[0] != warm[0])

    same = different = rejected = 0
    for unit, problems in in_parallel(check, select(options), options.jobs):
        for problem in problems or []:
            print(f"{unit}: {problem}", flush=True)
        rejected += problems is None
        same += problems == []
        different += bool(problems)
    cache.cleanup()
    print(f"{same} files agree, {different} differ, {rejected} compile on neither path")
    return 1 if different or not same else 0

"""Draws benchmark cases at random from kernels/families."""

from __future__ import annotations

import random
import re
from pathlib import Path

from . import places

FOLDER = places.ROOT / "kernels/families"
COMMON = FOLDER / "families.h"
CASES = 48  # For each family.


def read_choices(file: Path) -> dict[str, list[str]]:
    choices: dict[str, list[str]] = {}
    for macro, values in re.findall(r"^// ([A-Z]+):(.*)", file.read_text(), re.MULTILINE):
        choices.setdefault(macro, []).extend(value.strip() for value in values.split("|"))
    return choices


def write_cases(folder: Path, seed: int) -> list[Path]:
    """Writes one source for each family."""
    sources = []
    for family in sorted(FOLDER.glob("*.inc")):
        dice = random.Random(f"{family.stem} {seed}")
        choices = read_choices(COMMON) | read_choices(family)
        lines = [f'#include "{COMMON}"']
        for number in range(CASES):
            name = f"{family.stem}_{number:02}"
            lines += [f"#define {macro} {dice.choice(values)}" for macro, values in choices.items()]
            lines += [f"namespace {name} {{", f'#include "{family}"', f"CASE({name}) {{ run(); }}", "}"]
            lines += [f"#undef {macro}" for macro in choices]
        sources.append(folder / f"{family.stem}.cu")
        sources[-1].write_text("\n".join([*lines, ""]))
    return sources

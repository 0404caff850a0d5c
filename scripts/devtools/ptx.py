"""Reads PTX, and what `ptxas -v` says about it, in forms that can be compared between builds."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from dataclasses import dataclass

# Registers, labels and call sequences, which are numbered through a function or a whole file.
LOCAL_NAME = re.compile(r"%(?:r|rd|rs|rq|f|fd|p)\d+\b|\$L__\w+|__local_depot\d+|prototype_\d+")
# String literals and other constants that the source did not name.
GENERATED_GLOBAL = re.compile(r"__unnamed_\d+|[\w$]*_\$_[\w$]*")
# A function's static and __shared__ variables. Namesakes are numbered, through the bodies of all targets.
STATIC_LOCAL = re.compile(r"\b(_ZZ\w+?)(?:_\d|__\d+_)?\b")
DEFINITION = re.compile(r"^\.[^;{]*?(?:;|= *\{[^}]*\};|\n\{\n.*?^\}\n(?=\s*^\.|\s*\Z))", re.MULTILINE | re.DOTALL)


def _number_locals(text: str) -> str:
    numbers: dict[str, int] = {}
    text = re.sub(r"^\s*\.reg .*<\d+>;\n", "", text, flags=re.MULTILINE)
    return LOCAL_NAME.sub(
        lambda name: f"{name[0].rstrip('0123456789_')[:5]}#{numbers.setdefault(name[0], len(numbers))}", text
    )


def _number_statics(text: str) -> str:
    namesakes: dict[str, dict[str, int]] = {}

    def number(name: re.Match[str]) -> str:
        known = namesakes.setdefault(name[1], {})
        return f"{name[1]}#{known.setdefault(name[0], len(known))}"

    return STATIC_LOCAL.sub(number, text)


def definitions(dump: str) -> Counter[tuple[str, str]]:
    """Returns the target and text of each function and variable, without generated names, comments or order."""
    found: Counter[tuple[str, str]] = Counter()
    for module in re.split(r"^\.target ", dump, flags=re.MULTILINE)[1:]:
        target, _, text = module.partition("\nFatbin ")[0].partition("\n")
        text = re.sub(r"[ \t]*//.*|^\.address_size.*", "", text, flags=re.MULTILINE)
        items = DEFINITION.findall(re.sub(r"\n\s*\n", "\n", _number_statics(text) + "\n"))
        # A constant without a name is known by its contents.
        contents = {
            name[0]: hashlib.sha256(GENERATED_GLOBAL.sub("", item).encode()).hexdigest()[:16]
            for item in items
            if "\n{" not in item and (name := GENERATED_GLOBAL.search(item))
        }
        for item in items:
            if re.search(r"\.(func|entry)\b", item) and "\n{" not in item:
                continue  # Which functions need declaring depends on their order.
            parts = re.split(f"({GENERATED_GLOBAL.pattern})", item)
            found[target, _number_locals("".join(contents.get(part, part) for part in parts))] += 1
    return found


def differences(first: str, second: str) -> list[str]:
    """Names what only one of the dumps defines."""
    left, right = definitions(first), definitions(second)
    return sorted(
        {f"{target}: {text.partition('(')[0][:200].strip()}" for target, text in (left - right) + (right - left)}
    )


@dataclass
class Resources:
    registers: int
    stack: int
    spilled: int


def _without_unique_names(symbol: str) -> str:
    """Each compiler makes up its own names for a file's unnamed namespace."""
    while unique := re.search(r"(\d+)(_GLOBAL__N|_INTERNAL_)", symbol):
        unnamed = "@" if unique[2] == "_GLOBAL__N" else ""
        symbol = symbol[: unique.start()] + unnamed + symbol[unique.start(2) + int(unique[1]) :]
    return re.sub(r"^_ZL", "_Z", symbol)


def resources(log: str) -> dict[str, Resources]:
    """Returns what each kernel uses, from the output of `ptxas -v`. Its spills include those of what it calls."""
    found = {}
    for report in log.split("Compiling entry function ")[1:]:
        if own := re.search(r"properties for (\S+)\n\s*(\d+) bytes stack frame.*\n.*Used (\d+) reg", report):
            spilled = sum(map(int, re.findall(r"(\d+) bytes spill stores", report)))
            found[_without_unique_names(own[1])] = Resources(int(own[3]), int(own[2]), spilled)
    return found


def new_spills(ours: dict[str, Resources], theirs: dict[str, Resources]) -> list[str]:
    """Names our kernels that spill where theirs do not. One without a namesake is held to their other such."""
    unmatched = any(used.spilled for name, used in theirs.items() if name not in ours)
    return [
        name
        for name, used in ours.items()
        if used.spilled and not (theirs[name].spilled if name in theirs else unmatched)
    ]

"""Lists the device functions that the toolkit's headers give nvcc, and writes a kernel that calls each."""

from __future__ import annotations

import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import measure, places

HEADERS = "cuda_runtime cuda_fp16 cuda_bf16 cuda_fp8 mma cuda_pipeline_primitives cuda_awbarrier_primitives cuComplex"
HEADERS_TEXT = "".join(f"#include <{name}.h>\n" for name in HEADERS.split())
PRELUDE = f'{HEADERS_TEXT}#include "{Path(__file__).with_name("Call.h")}"\n'
INTERNAL = re.compile(
    r"[iI]mpl|internal|details|^__(cuda|nv_i?(tex|surf)|[bdhi]?mma|[a-z0-9]+Atomic|pow_|cmath)|_ptsz$"
)
# Not valid from sm_70 on.
WITHDRAWN = re.compile(r"(__)?(any|all|ballot)")
# What a template with one type parameter is tried with.
TEXEL_TYPES, OTHER_TYPES = ("float", "uchar2", "int4"), ("Wide",)


@dataclass(frozen=True)
class Function:
    header: str
    namespace: str
    name: str
    parameters: str
    template: tuple[str, str] | None = None  # The type parameter's name, and its argument.

    def __str__(self) -> str:
        argument = f"<{self.template[1]}>" if self.template else ""
        return f"{self.namespace}::{self.name}{argument}({self.parameters})".lstrip(":")

    def kernel(self, number: int) -> str:
        """Returns one line. The compiler, not we, takes the parameter list apart."""
        scope = f"using namespace {self.namespace}; " if self.namespace else ""
        scope += f"using {self.template[0]} = {self.template[1]}; " if self.template else ""
        callee = f"{self.namespace}::{self.name}" + (f"<{self.template[0]}>" if self.template else "")
        return (
            f'extern "C" __global__ void call{number}(Slot *Slots) {{ {scope}'
            f"call(Slots, (void (*)({self.parameters}))nullptr, [](auto &&...A) {{ return {callee}(A...); }}); }}\n"
        )


def _declarations(text: str) -> Iterator[tuple[str, str, str]]:
    """Yields the header, namespace and text of each declaration at namespace scope, without its body."""
    header, pending = "", ""
    scopes: list[str | None] = []  # A namespace's name, "" for extern "C", None for any other braces.
    for token in re.findall(r'^#.*$|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|[{};]|[^{};"\'#]+', text, re.MULTILINE):
        if token.startswith("#"):
            header = marker[1] if (marker := re.match(r'# \d+ "(.*)"', token)) else header
        elif token == "}":
            scopes.pop()
        elif None in scopes:
            scopes += [None] * (token == "{")
        elif token not in ("{", ";"):
            pending += '""' if token.startswith('"') else token
        else:
            declaration, pending = " ".join(pending.split()), ""
            opened = re.match(r'(?:inline )?namespace (\w*)|extern ""$', declaration)
            if not opened:
                yield header, "::".join(filter(None, scopes)), declaration
            if token == "{":
                scopes.append((opened[1] or "") if opened else None)


def _parse(header: str, namespace: str, declaration: str) -> Iterator[Function]:
    nested = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*"
    bare = re.sub(rf"__attribute__ ?\({nested}\)", "", declaration)
    found = re.search(rf"\b(?!sizeof|(?:__)?alignof)(\w+) ?\(({nested})\)", bare)
    if not found or "__attribute__((device))" not in declaration or re.search(r"\boperator\b|:: ?\w+ ?\(", bare):
        return
    name, parameters = found[1], " ".join(re.sub(r"=[^,]*", "", found[2]).split())
    if INTERNAL.search(name) or INTERNAL.search(namespace) or WITHDRAWN.fullmatch(name) or "..." in parameters:
        return
    if not bare.startswith("template"):
        yield Function(Path(header).name, namespace, name, parameters)
    elif (template := re.match(r"template ?< ?(?:class|typename) (\w+) ?>", bare)) and "Occupancy" not in name:
        for argument in TEXEL_TYPES if name.startswith(("tex", "surf")) else OTHER_TYPES:
            yield Function(Path(header).name, namespace, name, parameters, (template[1], argument))


def device_functions(arch: str) -> list[Function]:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "headers.cu"), Path(folder, "headers.ii")
        source.write_text(HEADERS_TEXT)
        outcome = measure.run([places.nvcc(), f"-arch=sm_{arch}", "-E", source, "-o", output])
        if outcome.status:
            sys.exit(f"nvcc cannot read the headers: {outcome.first_error()}")
        functions = [found for declaration in _declarations(output.read_text()) for found in _parse(*declaration)]
    # A declaration and its definition differ in the names of their parameters at most.
    unnamed = r"(?<=[\w*&>]) ?\b(?!(?:int|long|short|char|double|float)\b)\w+(?=,|\)$)"
    unique = {re.sub(unnamed, "", re.sub(r"\bconst ", "", str(function))): function for function in functions[::-1]}
    return list(unique.values())[::-1]


def write_kernels(functions: Sequence[Function], source: Path) -> None:
    source.write_text(PRELUDE + "".join(function.kernel(number) for number, function in enumerate(functions)))


def rejected(functions: Sequence[Function], build: Callable[[Path], measure.Outcome]) -> dict[Function, str]:
    """Returns the functions that do not build, with the cause: by the lines that errors name, or else by halving."""
    if not functions:
        return {}
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "calls.cu")
        write_kernels(functions, source)
        outcome = build(source)
    if outcome.status == 0:
        return {}
    if len(functions) == 1:
        return {functions[0]: outcome.first_error().replace(f"{folder}/", "")}
    blamed, error = {}, ""
    for line in outcome.output.splitlines():
        error = line.partition("error")[2].lstrip(": ") or error
        if error and (place := re.search(r"calls\.cu[:(](\d+)|line (\d+) of \S*calls\.cu", line)):
            index = int(place[1] or place[2]) - 1 - PRELUDE.count("\n")
            if index >= 0:
                blamed[functions[index]] = error
    if not blamed:
        unresolved = re.findall(r"(?:extern function|reference to) '(\w+)'", outcome.output)
        blamed = {function: "unresolved" for function in functions if function.name in unresolved}
    if blamed:
        return blamed | rejected([function for function in functions if function not in blamed], build)
    half = len(functions) // 2
    return rejected(functions[:half], build) | rejected(functions[half:], build)

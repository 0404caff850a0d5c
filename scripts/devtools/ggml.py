"""Builds ggml's CUDA backend with its own CMake files and, where there is a GPU, compares it with ggml's CPU code."""

from __future__ import annotations

import argparse
import os
import subprocess

from . import measure, places, projects, sources

WORK = places.BUILD / "ggml"
SETTINGS = [
    "-DCMAKE_BUILD_TYPE=Release",
    "-DCMAKE_SHARED_LINKER_FLAGS=-Wl,--no-undefined",
    "-DGGML_CCACHE=OFF",
    "-DGGML_CUDA=ON",
    *(f"-DLLAMA_BUILD_{part}=OFF" for part in ("APP", "EXAMPLES", "SERVER", "TOOLS")),
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--arch", default="90", help="default: %(default)s")
    parser.add_argument("-j", "--jobs", type=int, default=measure.CORES)


def main(options: argparse.Namespace) -> int:
    spancc = places.spancc().with_name("spancc")
    source = sources.fetch("ggml") / "vendor/llama.cpp"
    arch = f"-DCMAKE_CUDA_ARCHITECTURES={options.arch}-real"
    tests = ["test-backend-ops"] if places.gpu_name() else []
    commands: list[measure.Command] = [
        [spancc, "run", "--", "cmake", "-G", "Ninja", "-S", source, "-B", WORK, arch, *SETTINGS],
        ["ninja", "-C", WORK, f"-j{options.jobs}", "-k0", "ggml-cuda", *tests],
        [spancc, "inspect", "--require", f"sm_{options.arch}", WORK / "bin/libggml-cuda.so"],
    ]
    if tests:
        commands.append([WORK / "bin/test-backend-ops", "test", "-b", "CUDA0", "-j", str(options.jobs)])
    headers = filter(None, [os.environ.get("CPATH"), str(projects.nvml_headers())])
    variables = {**os.environ, "CPATH": os.pathsep.join(headers)}
    return int(any(subprocess.run(command, env=variables, check=False).returncode for command in commands))

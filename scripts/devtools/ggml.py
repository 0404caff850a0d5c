"""Builds ggml's CUDA backend with its own CMake files, unmodified."""

from __future__ import annotations

import argparse
import subprocess

from . import measure, places, sources

WORK = places.BUILD / "ggml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--arch", default="90", help="default: %(default)s")
    parser.add_argument("--no-flash-attention", action="store_true", help="leave out the slowest kernels to compile")
    parser.add_argument("-j", "--jobs", type=int, default=measure.CORES)


def main(options: argparse.Namespace) -> int:
    spancc = places.spancc().with_name("spancc")
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_CUDA_ARCHITECTURES": f"{options.arch}-real",
        "CMAKE_SHARED_LINKER_FLAGS": "-Wl,--no-undefined",
        "GGML_CCACHE": "OFF",
        "GGML_CUDA": "ON",
        "GGML_CUDA_FA": "OFF" if options.no_flash_attention else "ON",
        "LLAMA_BUILD_COMMON": "OFF",
    }
    source = sources.fetch("ggml") / "vendor/llama.cpp"
    configure = [
        "cmake",
        "-G",
        "Ninja",
        "-S",
        source,
        "-B",
        WORK,
        *(f"-D{name}={value}" for name, value in settings.items()),
    ]
    commands: list[measure.Command] = [
        [spancc, "run", "--", *map(str, configure)],
        ["ninja", "-C", WORK, f"-j{options.jobs}", "-k0", "ggml-cuda"],
        [spancc, "inspect", "--require", f"sm_{options.arch}", WORK / "bin/libggml-cuda.so"],
    ]
    return int(any(subprocess.run(command, check=False).returncode for command in commands))

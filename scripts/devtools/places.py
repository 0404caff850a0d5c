"""Where the checkout, the build, the downloads and the compilers are."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SPANCC_BUILD_DIR") or ROOT / "build").absolute()
DOWNLOADS = Path(
    os.environ.get("SPANCC_DOWNLOADS") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "spancc-dev")
).absolute()


def spancc() -> Path:
    program = BUILD / "bin/nvcc"
    if not program.exists():
        sys.exit(f"{program} is missing; run scripts/build, or set SPANCC_BUILD_DIR")
    return program


@cache
def cuda13() -> Path:
    """Returns the toolkit with NVIDIA's nvcc 13: the machine's own, or else the one from wheels."""
    if found := shutil.which("nvcc"):
        toolkit = Path(found).resolve().parent.parent
        if (toolkit / "nvvm/bin/cicc").exists() and (toolkit / "include/cccl").exists():
            return toolkit
    return DOWNLOADS / "toolkits/cu13/nvidia/cu13"


def nvcc() -> Path:
    program = cuda13() / "bin/nvcc"
    if not program.exists():
        sys.exit("NVIDIA's nvcc 13 is missing; run scripts/setup")
    return program


def site_packages(venv: str) -> Path:
    return next((DOWNLOADS / venv).glob("lib/python3*/site-packages"), DOWNLOADS / venv)


def cuobjdump() -> Path:
    return Path(shutil.which("cuobjdump") or site_packages("tools") / "nvidia/cu13/bin/cuobjdump")


def torch_python() -> Path:
    """Returns the Python with the torch that scripts/setup installs, or else the running one."""
    installed = DOWNLOADS / "torch-2.11/bin/python"
    return installed if installed.exists() else Path(sys.executable)


@cache
def torch_folders() -> tuple[Path, Path]:
    """Returns torch's package folder and Python's include folder."""
    program = (
        "import importlib.util, sysconfig;"
        "print(importlib.util.find_spec('torch').submodule_search_locations[0]);"
        "print(sysconfig.get_path('include'))"
    )
    result = subprocess.run([torch_python(), "-c", program], capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit("torch is missing; run scripts/setup")
    torch, python = result.stdout.splitlines()
    return Path(torch), Path(python)


def torch_flags(extension_name: str) -> list[str]:
    """Returns the flags that torch.utils.cpp_extension gives nvcc, but for the archs."""
    torch, python = torch_folders()
    return [
        f"-I{torch}/include",
        f"-I{torch}/include/torch/csrc/api/include",
        f"-I{python}",
        f"-DTORCH_EXTENSION_NAME={extension_name}",
        "-DTORCH_API_INCLUDE_EXTENSION_H",
        "-D__CUDA_NO_HALF_OPERATORS__",
        "-D__CUDA_NO_HALF_CONVERSIONS__",
        "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
        "-D__CUDA_NO_HALF2_OPERATORS__",
        "--expt-relaxed-constexpr",
        "-Xcompiler=-fPIC",
        "-std=c++17",
    ]


@cache
def gpu_name() -> str | None:
    if not shutil.which("nvidia-smi"):
        return None
    command = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return result.stdout.partition("\n")[0] if result.returncode == 0 else None

"""Plain clang as a CUDA compiler, given the flags that nvcc and spancc get."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence

from . import places

PROGRAM = shutil.which("clang++-22")


def command(nvcc_flags: Sequence[str]) -> list[str]:
    """Translates the few nvcc flags that our scripts use."""
    toolkit = places.cuda13()
    result = [str(PROGRAM), "-x", "cuda", "-O3", "-w", f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl"]
    for flag in nvcc_flags:
        if arch := re.fullmatch(r"(?:-arch=|-gencode=.*,code=)(sm_\w+)", flag):
            result.append(f"--offload-arch={arch[1]}")
        elif flag == "--use_fast_math":
            result += ["-ffast-math", "-fgpu-flush-denormals-to-zero", "-fgpu-approx-transcendentals"]
        elif not flag.startswith(("--expt-", "--threads")):
            result.append(flag.removeprefix("-Xcompiler="))
    return result

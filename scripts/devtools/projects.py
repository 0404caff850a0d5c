"""The corpus: for each project, its CUDA files and the flags that its own build gives them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from . import places, sources

HALF_OPERATORS = [
    f"-U__CUDA_NO_{name}__"
    for name in ("HALF_OPERATORS", "HALF_CONVERSIONS", "HALF2_OPERATORS", "BFLOAT16_CONVERSIONS")
]
FAST_LAMBDAS = ["-O3", "--expt-extended-lambda", "--use_fast_math"]


@dataclass
class Part:
    """CUDA files that share their flags. With `link`, they make a program whose exit status is its verdict."""

    name: str
    files: list[Path]
    flags: list[str] = field(default_factory=list)
    link: list[str] | None = None
    arch: str | None = None  # For code that suits one arch only.


def each(files: Iterable[Path], flags: list[str]) -> list[Part]:
    return [Part(file.stem, [file], flags) for file in sorted(files)]


def kernels() -> list[Part]:
    return [Part(file.stem, [file], link=[]) for file in sorted(places.ROOT.glob("kernels/*.cu"))]


def cuda_samples() -> list[Part]:
    examples = sources.fetch("cuda-samples") / "usr/share/doc/nvidia-cuda-toolkit/examples"
    parts = []
    for folder in sorted(examples.glob("Samples/*/*")):
        files = sorted(folder.rglob("*.cu"))
        makefile = (folder / "Makefile").read_text() if (folder / "Makefile").exists() else ""
        flags = [f"-I{examples}/Common", f"-I{folder}", f"-I{folder}/inc"]
        flags += set(re.findall(r"-maxrregcount=\d+", makefile))
        flags += ["-rdc=true"] * (" -dc" in makefile) + ["-Xcompiler=-fopenmp"] * ("-fopenmp" in makefile)
        # The Makefiles also name the system libraries of QNX and Android.
        libraries = set(re.findall(r" (-l\w+)", makefile)) - {"-lslog2", "-lsocket", "-lomp", "-lib"}
        # The others need a display, or load their kernels from files that we do not build.
        standalone = makefile and libraries <= {"-lcublas", "-lcudadevrt", "-lcufft", "-lcurand", "-lgomp", "-lpthread"}
        link = [*map(str, sorted(folder.glob("*.cpp"))), *sorted(libraries)] if standalone else None
        if files:
            parts.append(Part(folder.name, files, flags, link))
    return parts


def cutlass() -> list[Part]:
    root = sources.fetch("cutlass") / "cutlass_library/source"
    flags = [*cutlass_flags(), f"-I{root}/examples/common"]
    examples = root / "examples"
    return [
        Part("ampere-gemm", sorted(examples.glob("14_ampere_*/*.cu")), flags, link=[], arch="80"),
        Part("hopper-gemm", sorted(examples.glob("48_hopper_*/*.cu")), flags, link=[], arch="90a"),
        Part("blackwell-gemm", sorted(examples.glob("70_blackwell_*/*fp16_gemm.cu")), flags, arch="100a"),
    ]


def cutlass_flags() -> list[str]:
    root = sources.fetch("cutlass") / "cutlass_library/source"
    return [f"-I{root}/include", f"-I{root}/tools/util/include", "-std=c++17", "--expt-relaxed-constexpr", "-DNDEBUG"]


def torchvision() -> list[Part]:
    code = sources.fetch("torchvision") / "torchvision/csrc"
    return each(code.glob("ops/cuda/*.cu"), [*places.torch_flags("_C"), f"-I{code}", "-DWITH_CUDA"])


def pyg_extension(name: str) -> list[Part]:
    code = sources.fetch(name) / "csrc"
    flags = [*places.torch_flags("_cuda"), f"-I{code}", "-DWITH_CUDA", "-DWITH_PYTHON", "-O3"]
    return each(code.glob("cuda/*.cu"), flags)


def causal_conv1d() -> list[Part]:
    code = sources.fetch("causal-conv1d") / "csrc"
    return each(code.glob("*.cu"), [*places.torch_flags("causal_conv1d_cuda"), *HALF_OPERATORS, *FAST_LAMBDAS])


def gsplat() -> list[Part]:
    code = sources.fetch("gsplat") / "gsplat/cuda"
    flags = [
        f"-I{code}/include",
        f"-I{code}/csrc/third_party/glm",
        "-O3",
        "--use_fast_math",
        "-diag-suppress=20012,186",
    ]
    return each(code.glob("csrc/*.cu"), [*places.torch_flags("csrc"), *flags])


def flash_attn() -> list[Part]:
    code = sources.fetch("flash-attn") / "csrc"
    files = [code / f"flash_attn/src/flash_{name}_sm80.cu" for name in ("fwd_hdim64_fp16", "bwd_hdim32_bf16_causal")]
    flags = [f"-I{code}/flash_attn", f"-I{code}/cutlass/include", *HALF_OPERATORS, *FAST_LAMBDAS]
    return each(files, [*places.torch_flags("flash_attn_2_cuda"), *flags])


def nvml_headers() -> Path:
    """ggml includes nvml.h, which only a full toolkit has."""
    return sources.fetch("nvml") / "nvidia/cu13/include"


def ggml() -> list[Part]:
    root = sources.fetch("ggml") / "vendor/llama.cpp/ggml"
    flags = [f"-I{root}/include", f"-I{root}/src", "-std=c++17", "-DNDEBUG", "-DGGML_CUDA_USE_GRAPHS", *FAST_LAMBDAS]
    for file in sorted(root.glob("src/ggml-cuda/template-instances/fattn-vec-instance-*.cu")):
        keys, values = file.stem.upper().split("-")[-2:]
        flags.append(f"-DGGML_CUDA_FA_{keys}_{values}={int(keys == values)}")
    return each(root.glob("src/ggml-cuda/**/*.cu"), [*flags, f"-I{nvml_headers()}"])


PROJECTS: dict[str, Callable[[], list[Part]]] = {
    "flash-attn": flash_attn,
    "cutlass": cutlass,
    "causal-conv1d": causal_conv1d,
    "torch-scatter": lambda: pyg_extension("torch-scatter"),
    "torch-cluster": lambda: pyg_extension("torch-cluster"),
    "torchvision": torchvision,
    "gsplat": gsplat,
    "ggml": ggml,
    "cuda-samples": cuda_samples,
    "kernels": kernels,
}

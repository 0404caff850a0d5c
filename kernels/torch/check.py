"""Builds extension.cu, or takes a build of it, and compares its results with torch's own.

    spancc run -- python kernels/torch/check.py
    python kernels/torch/check.py path/to/swiglu.so

Exits like the programs in kernels/: 0 for PASS, 1 for a wrong result, 2 without a GPU.
"""

import importlib
import sys
from pathlib import Path
from types import ModuleType

import torch
from torch.utils import cpp_extension


def load_extension() -> ModuleType:
    if len(sys.argv) > 1:
        library = Path(sys.argv[1])
        sys.path.insert(0, str(library.parent))
        return importlib.import_module(library.name.partition(".")[0])
    built: ModuleType = cpp_extension.load("swiglu", [str(Path(__file__).with_name("extension.cu"))])
    return built


def main() -> int:
    extension = load_extension()
    if not torch.cuda.is_available():
        print("SKIP: the extension loads, but there is no GPU")
        return 2
    torch.manual_seed(0)
    for dtype in (torch.float64, torch.float32, torch.float16, torch.bfloat16):
        gate, value = torch.randn(2, 1000, 37, device="cuda", dtype=dtype)
        expected = torch.nn.functional.silu(gate.double()) * value.double()
        torch.testing.assert_close(extension.swiglu(gate, value), expected.to(dtype))
    print("PASS")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""a * x + y on the GPU."""

from pathlib import Path

import torch

torch.ops.load_library(str(Path(__file__).with_name("_ops.so")))


def saxpy(a: float, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    return torch.ops.saxpy_example.saxpy(a, x, y)

"""Just enough of the CUDA driver API to run a kernel from a cubin over a buffer."""

from __future__ import annotations

import ctypes
import sys
from pathlib import Path

BLOCK = 256


class Gpu:
    def __init__(self, capacity: int) -> None:
        try:
            self._driver = ctypes.CDLL("libcuda.so.1")
        except OSError as error:
            sys.exit(f"no GPU driver: {error}")
        context, self._buffer = ctypes.c_void_p(), ctypes.c_void_p()
        self._call("cuInit", 0)
        self._call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self._call("cuCtxSetCurrent", context)
        self._call("cuMemAlloc_v2", ctypes.byref(self._buffer), ctypes.c_size_t(capacity))

    def _call(self, name: str, *arguments: object) -> None:
        if status := getattr(self._driver, name)(*arguments):
            raise RuntimeError(f"{name} failed with CUDA error {status}")

    def load(self, cubin: Path) -> ctypes.c_void_p:
        module = ctypes.c_void_p()
        self._call("cuModuleLoad", ctypes.byref(module), bytes(cubin))
        return module

    def run(self, module: ctypes.c_void_p, name: str, threads: int, data: bytes) -> bytes:
        """Launches a kernel whose one parameter points at a copy of the data, and returns what it left there."""
        kernel, size = ctypes.c_void_p(), ctypes.c_size_t(len(data))
        self._call("cuModuleGetFunction", ctypes.byref(kernel), module, name.encode())
        self._call("cuMemcpyHtoD_v2", self._buffer, data, size)
        parameters = (ctypes.c_void_p * 1)(ctypes.addressof(self._buffer))
        self._call("cuLaunchKernel", kernel, threads // BLOCK, 1, 1, BLOCK, 1, 1, 0, None, parameters, None)
        result = ctypes.create_string_buffer(len(data))
        self._call("cuMemcpyDtoH_v2", result, self._buffer, size)
        return result.raw

# A file that is cut short or damaged gives status 2 and a message that names it.
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: env FATBINARY_FLAGS=-compress-all %S/Inputs/make-object k sm_80 && %S/Inputs/make-object other sm_80
# RUN: llvm-ar rc k.a k.o other.o && gcc -shared k.o -o k.so && %{python} -m zipfile -c k.whl k.so
# RUN: %{python} %s %spancc

import os
import struct
import subprocess
import sys
from pathlib import Path

ENTRY, PAYLOAD = 16, 80


def refuses(name, data, reason=""):
    if data is not None:
        Path(name).write_bytes(data)
    result = subprocess.run([sys.argv[1], "inspect", name], capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and name in result.stderr and reason in result.stderr, result


def patched(name, offset, form, value):
    data = bytearray(Path(name).read_bytes())
    struct.pack_into(form, data, offset, value)
    return data


for name in ["k.o", "k.a", "k.so", "k.whl", "k.fatbin", "k.80.cubin"]:
    whole = Path(name).read_bytes()
    for size in [0, 3, 20, 100, len(whole) // 2, len(whole) - 9]:
        refuses(f"cut-{name}", whole[:size])
archive = Path("k.a").read_bytes()
refuses("between.a", archive[: archive.index(b"other.o/")])

refuses("size", patched("k.fatbin", 8, "<Q", 2**64 - 8), "runs past the end")
refuses("loop", patched("k.fatbin", ENTRY + 4, "<I", 0), "header is cut short")
refuses("bomb", patched("k.fatbin", ENTRY + 56, "<Q", 2**40), "past the limit of 1 GiB")
refuses("noise", patched("k.fatbin", PAYLOAD, "<Q", 1), "does not decompress")
directory = Path("k.whl").read_bytes().rindex(b"PK\1\2")
refuses("checksum.whl", patched("k.whl", directory + 16, "<I", 1), "checksum is wrong")
refuses("text", b"hello\n", "it is not a 64-bit ELF file")
refuses("absent", None, "No such file")
os.mkfifo("pipe")
refuses("pipe", None, "not a regular file")

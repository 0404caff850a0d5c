# Given the same images, every field of our fat binary is what NVIDIA's fatbinary writes.
# RUN: rm -rf %t && mkdir %t && cd %t && %{python} %s %nvcc %cuobjdump %S/Inputs/fill.cu

import struct
import subprocess
import sys
from pathlib import Path

nvcc, cuobjdump, source = sys.argv[1:]
COMPRESSED = 0x2000 | 0x8000


def entries(path):
    """Each header and payload, without what depends on the compressor or on the spelling of the PTX."""
    data, at, found = Path(path).read_bytes(), 16, []
    assert struct.unpack_from("<IHHQ", data) == (0xBA55ED50, 1, 16, len(data) - 16)
    while at < len(data):
        kind, version, size, payload = struct.unpack_from("<HHIQ", data, at)
        (flags,) = struct.unpack_from("<Q", data, at + 40)
        fields = [kind, version, data[at + 20 : at + 56], data[at + 64 : at + size]]
        if kind == 2:
            fields.append(data[at + 56 : at + 64] if flags & COMPRESSED else data[at + size : at + size + payload])
        found.append(fields)
        at += size + payload
    return sorted(found)


def compare(name, archs, ours, theirs):
    folder = Path(name)
    folder.mkdir()
    gencodes = [f"-gencode=arch=compute_{arch},code=[sm_{arch},compute_{arch}]" for arch in archs]
    subprocess.run([nvcc, "-fatbin", source, "-o", "ours", *gencodes, *ours], cwd=folder, check=True)
    subprocess.run([cuobjdump, "-xelf", "all", "-xptx", "all", "ours"], cwd=folder, check=True)
    images = []
    for kind, suffix in {"elf": "cubin", "ptx": "ptx"}.items():
        for arch in archs:
            (file,) = folder.glob(f"*.sm_{arch.rstrip('af')}*.{suffix}")
            images.append(f"--image3=kind={kind},sm={arch},file={file}")
    subprocess.run(["fatbinary", "-64", f"--create={folder}/theirs", "--ident=fill.cu", *images, *theirs], check=True)
    assert entries(folder / "ours") == entries(folder / "theirs"), name


compare("default", ["80", "90a", "100f", "120a"], [], ["--compress-mode=speed"])
compare("none", ["80"], ["--compress-mode=none"], ["--compress-mode=none"])
compare("size", ["80"], ["--compress-mode=size"], ["--compress-mode=size"])
compare("all", ["80"], ["-Xfatbin=-compress-all"], ["--compress-mode=speed", "-compress-all"])
compare("relocatable", ["100"], ["-rdc=true"], ["--compress-mode=speed", "--device-c", "--cmdline=--compile-only"])
compare(
    "debug", ["80"], ["-G"], ["--compress-mode=speed", "-g", "--cmdline=-g --dont-merge-basicblocks --return-at-end"]
)

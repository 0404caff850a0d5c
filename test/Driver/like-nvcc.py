"""Runs spancc and the real nvcc on a table of command lines, and compares exit status, files made and images."""

# RUN: rm -rf %t && %{python} %s %nvcc %{real-nvcc} %cuobjdump %t

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

SOURCES = {
    "a.cu": "__global__ void k(int *p) { *p = 1; }\nint main() {}\n",
    "sub/b.cu": "__device__ int f() { return 1; }\n",
    "c.cpp": "int g() { return 2; }\n",
    "d.c": "int class;\n",
    "p.ptx": ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry e() { ret; }\n",
}

# Commands joined by && run in the same folder.
COMMANDS = """
a.cu c.cpp d.c -MD
-c sub/b.cu c.cpp -odir sub -arch=sm_90a
-dc a.cu -gencode arch=compute_80,code=[sm_80,sm_86,compute_80] && -dlink a.o -arch=sm_86 && -dlink -cubin a.o -arch=sm_80
-fatbin sub/b.cu -arch=compute_80 -code=sm_86 --compress-mode=size
-ptx sub/b.cu -arch=sm_100f -o x.y
-cubin -x cu c.cpp -maxrregcount 32 --resource-usage
-cubin p.ptx && -fatbin p.cubin && -dc p.ptx && -dlink -fatbin p.o
-fatbin p.ptx -arch=sm_80
-lib c.cpp && -lib d.c -o sub/libd.a
-shared sub/b.cu -Xcompiler -fPIC --cudart shared -o libc.so
-dc p.ptx && -r p.o -o r.o
-c c.cpp d.c && -c c.cpp -clean
-M c.cpp -o c.deps && -E d.c -o d.i && -c d.i
-hls gen-lcs -aug-hls -o x.lds
-c a.cu sub/b.cu -o x.o
-ptx a.cu -arch=all-major
-cubin a.cu -arch=compute_80
-cubin a.cu -gencode arch=compute_80,code=[sm_80,compute_80]
-c a.cu -code=sm_80
-c a.cu -arch=compute_90 -code=sm_80
-c p.ptx
-c absent.cu
-c notes.txt
-c c.cpp -Wall
-c c.cpp -Os
-c c.cpp -E -MD
-c
"""


def outcome(compiler, cuobjdump, folder, line):
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "sub").mkdir(parents=True)
    for name, text in SOURCES.items():
        (folder / name).write_text(text)
    passed = [
        subprocess.run([compiler, *shlex.split(command)], cwd=folder, capture_output=True, check=False).returncode == 0
        for command in line.split("&&")
    ]
    files = {}
    for path in folder.rglob("*.*"):
        listing = subprocess.run([cuobjdump, "-lelf", "-lptx", path], capture_output=True, text=True, check=False)
        files[str(path.relative_to(folder))] = set(re.findall(r"sm_\w+\.(?:cubin|ptx)", listing.stdout))
    return passed, files


def main(ours, theirs, cuobjdump, folder):
    differences = []
    for line in COMMANDS.strip().splitlines():
        got, wanted = (outcome(compiler, cuobjdump, Path(folder), line) for compiler in (ours, theirs))
        if got != wanted:
            differences.append(f"{line}\n  spancc: {got}\n  nvcc:   {wanted}")
    return "\n".join(differences) or None


sys.exit(main(*sys.argv[1:]))

# -arch, -code and -gencode ask for the images that they do in nvcc, and fail where they do there.
# RUN: %{python} %s %spancc %{real-nvcc}

import re
import subprocess
import sys

spancc, nvcc = sys.argv[1:]
CASES = """
-arch=sm_90
-arch=sm_90a
-arch=compute_90a
-arch=sm_100f
-arch=all
-arch=all-major
-arch=compute_80 -code=sm_86,compute_80
-arch=compute_80 -code=compute_86
-arch=sm_80 -code=sm_86
-code=sm_80
-gencode=arch=compute_80,code=[sm_80,sm_90a,compute_80]
-gencode=arch=compute_80,code="sm_80,compute_80"
-gencode=code=sm_80,arch=compute_80
-gencode=arch=compute_80,code=sm_80,compute_80
-gencode=arch=compute_80
-gencode=arch=sm_80,code=sm_80
-gencode=arch=compute_86,code=sm_80
-gencode=arch=compute_90a,code=compute_90
-gencode=arch=compute_100f,code=sm_103
-gencode=arch=compute_100f,code=sm_100a
-gencode=arch=compute_100f,code=sm_110
-gencode=arch=compute_100a,code=sm_100f
"""

for case in CASES.strip().splitlines():
    theirs = subprocess.run([nvcc, "--dryrun", "-c", "k.cu", *case.split()], capture_output=True, text=True)
    ours = subprocess.run([spancc, "archs", *case.split()], capture_output=True, text=True)
    images = re.findall(r"kind=(elf|ptx),sm=(\w+)", theirs.stderr)
    expected = {{"elf": "sm_", "ptx": "compute_"}[kind] + arch for kind, arch in images}
    assert (ours.returncode, set(ours.stdout.split())) == (theirs.returncode, expected), (case, ours, expected)

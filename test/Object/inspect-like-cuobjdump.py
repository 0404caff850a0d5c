# For what nvcc builds and for NVIDIA's own library, inspect counts the images that cuobjdump lists.
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %{real-nvcc} -arch=sm_90a -rdc=true -Xcompiler -fPIC -c %S/Inputs/fill.cu
# RUN: %{real-nvcc} -arch=sm_90a -shared fill.o -o fill.so
# RUN: %{python} %s %spancc %cuobjdump fill.o fill.so %{torch}/../nvidia/cu13/lib/libcurand.so.10

import json
import re
import subprocess
import sys
from collections import Counter

spancc, cuobjdump, *files = sys.argv[1:]
for file in files:
    listing = subprocess.check_output([cuobjdump, "-lelf", "-lptx", file], text=True)
    prefixes = {"cubin": "sm_", "ptx": "compute_"}
    theirs = Counter(prefixes[kind] + arch for arch, kind in re.findall(r"\.sm_(\w+)\.(cubin|ptx)", listing))
    (ours,) = json.loads(subprocess.check_output([spancc, "inspect", "--json", "--verify", file]))["files"]
    assert theirs and theirs == {image["target"]: image["count"] for image in ours["images"]}, (file, theirs)

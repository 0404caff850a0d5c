# A draw depends on its seed alone, takes its values from the families' comments, and compiles.
# RUN: rm -rf %t && mkdir -p %t
# RUN: env PYTHONPATH=%{root}/scripts %{python} %s %t
# RUN: %nvcc -arch=sm_80 -ptx %t/atomic.cu -o - | FileCheck %s
# CHECK-COUNT-48: .entry {{.*}}atomic_{{[0-9]+}}6kernel

import re
import sys
from pathlib import Path

from devtools import families

folder = Path(sys.argv[1])


def draw(seed):
    return {source.stem: source.read_text() for source in families.write_cases(folder, seed)}


def values(text, macro):
    return set(re.findall(rf"^#define {macro} (.*)", text, re.MULTILINE))


first = draw(1)
assert first == draw(1)
assert all(text != first[family] for family, text in draw(2).items())
assert values(first["stream"], "RESTRICT") == {"", "__restrict__"}
assert values(first["series"], "TYPE") == {"float", "double"}  # A family's own choices replace the common ones.
assert {"sin(X * K) / K", "cosh(X / K)"} < set(families.read_choices(families.FOLDER / "series.inc")["TERM"])

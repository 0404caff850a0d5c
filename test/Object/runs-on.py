# NVIDIA's rules: cubins within a major, PTX forward, 'a' on one GPU and 'f' within a family.
# RUN: rm -rf %t && mkdir %t && cd %t && %{python} %s %spancc %S/Inputs/make-object

import json
import subprocess
import sys

spancc, make_object = sys.argv[1:]
EXPECTED = {
    "sm_80": {"native": "80 86 88 89"},
    "sm_87": {"native": "87"},
    "sm_89": {"native": "89"},
    "sm_90a": {"native": "90"},
    "sm_100": {"native": "100 103"},
    "sm_100a": {"native": "100"},
    "sm_103f": {"native": "103"},
    "sm_120f": {"native": "120 121"},
    "compute_89": {"jit": "89 90 100 101 103 110 120 121"},
    "compute_90a": {"jit": "90"},
    "compute_100f": {"jit": "100 103"},
    "sm_120 compute_110": {"native": "120 121", "jit": "110"},
}

for targets, modes in EXPECTED.items():
    subprocess.run([make_object, "k", *targets.split()], check=True)
    (file,) = json.loads(subprocess.check_output([spancc, "inspect", "--json", "k.o"]))["files"]
    found = {gpu["gpu"]: gpu["runs"] for gpu in file["gpus"] if gpu["runs"] != "no"}
    assert found == {f"sm_{gpu}": mode for mode, gpus in modes.items() for gpu in gpus.split()}, (targets, found)

"""The lit suite's configuration. docs/development.md lists its substitutions and features."""

import os
import subprocess
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
sys.path.insert(0, str(tests.parent / "scripts"))
from devtools import places  # noqa: E402

root, build, downloads, cuda13 = places.ROOT, places.BUILD, places.DOWNLOADS, places.cuda13()
llvm = Path(subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip())
tools = downloads / "tools"
scratch = build / "test"

config.name = "spancc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".test", ".py", ".cpp", ".ll"]
config.excludes = ["Inputs", "lit.cfg.py", "lit.local.cfg"]
config.test_source_root = str(tests)
config.test_exec_root = str(scratch)

# Nothing of the caller's reaches a test: no arch list, no toolkit variable, no cache, no home folder.
(scratch / "home").mkdir(parents=True, exist_ok=True)
config.environment = {
    "PATH": os.pathsep.join(map(str, [build / "test-bin", llvm, cuda13 / "bin", "/usr/bin", "/bin"])),
    "HOME": str(scratch / "home"),
    "LC_ALL": "C.UTF-8",
    "PYTHONDONTWRITEBYTECODE": "1",
    "SPANCC_CACHE_DIR": str(scratch / "cache"),
    "SPANCC_DOWNLOADS": str(downloads),
    "SPANCC_BUILD_DIR": str(build),
}

# Braces keep these names apart from lit's own %s, %t and %p.
paths = {
    "%nvcc": build / "bin/nvcc",
    "%spancc": build / "bin/spancc",
    "%cuobjdump": places.site_packages("tools") / "nvidia/cu13/bin/cuobjdump",
    "%{nvdisasm}": places.site_packages("tools") / "nvidia/cu13/bin/nvdisasm",
    "%{real-nvcc}": cuda13 / "bin/nvcc",
    "%{python}": tools / "bin/python",
    "%{tools}": tools / "bin",
    "%{root}": root,
    "%{build}": build,
    "%{kernels}": root / "kernels",
    "%{downloads}": downloads,
    "%{cuda11}": downloads / "toolkits/cu11",
    "%{cuda12}": downloads / "toolkits/cu12",
    "%{cuda13}": cuda13,
    "%{torch-python}": downloads / "torch-2.11/bin/python",
    "%{torch}": places.site_packages("torch-2.11") / "torch",
}
# These come from conda-forge, which scripts/setup reaches only where micromamba is installed.
for name, folder in {"torch-1.6": "lib/python3.8/site-packages/torch", "torch-2.3": "", "torch-cpu": ""}.items():
    paths[f"%{{{name}}}"] = downloads / name / folder
    if (downloads / name / ".pins").exists():
        config.available_features.add(name)
config.substitutions += [(name, str(path)) for name, path in paths.items()]

if (places.BUILD / "obj/tools/as-linked").exists():
    config.available_features.add("layout")

if places.gpu_name():
    config.available_features.add("gpu")
    # Containers show the driver and the GPU through these.
    for name in {"LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES"} & os.environ.keys():
        config.environment[name] = os.environ[name]

# One feature for each target that can be compiled here, such as sm_90a; docs/lit.md shows the same to others.
available = subprocess.run(
    [paths["%spancc"], "archs", "--available"], env=config.environment, capture_output=True, text=True, check=True
)
config.available_features.update(available.stdout.split())

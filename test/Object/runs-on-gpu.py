# The verdict for this machine's GPU is what a real launch gives.
# REQUIRES: gpu
# RUN: rm -rf %t && mkdir %t && cd %t && %{python} %s %spancc %nvcc %{kernels}/saxpy.cu
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

spancc, nvcc, source = sys.argv[1:]
ARCHS = ["75", "80", "86", "89", "90", "90a", "100", "100f", "100a", "120", "120f"]
CASES = [
    *([f"-gencode=arch=compute_{arch},code={kind}_{arch}"] for arch in ARCHS for kind in ("sm", "compute")),
    ["-arch=sm_75", "-rdc=true"],
    ["-gencode=arch=compute_75,code=sm_75", "-rdc=true"],
    *(["-arch=compute_75", f"--compress-mode={mode}"] for mode in ("none", "size")),
    ["-arch=all", "-Xfatbin=-compress-all"],
]


def compare(index, flags):
    program = f"./{index}"
    subprocess.run([nvcc, *flags, source, "-o", program], check=True)
    verdict = subprocess.run([spancc, "inspect", "--runs-on", "native", program], capture_output=True, text=True)
    launch = subprocess.run([program], capture_output=True, text=True)
    assert verdict.returncode in (0, 1) and (verdict.returncode == 0) == (launch.returncode == 0), (verdict, launch)
    return verdict.returncode == 0


with ThreadPoolExecutor(8) as pool:
    runs = list(pool.map(compare, range(len(CASES)), CASES))
print(f"{runs.count(True)} run and {runs.count(False)} do not")
assert any(runs) and not all(runs)

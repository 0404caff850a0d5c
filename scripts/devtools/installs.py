"""Builds unmodified PyTorch extensions as a user would: a fresh environment, spancc's wheel, no toolkit and no GPU."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import places, report, sources


@dataclass(frozen=True)
class Case:
    torch: str
    extra: str
    #: The libraries that must hold device code, as a pattern under site-packages.
    libraries: str
    #: Python code that fails unless those libraries load.
    loads: str
    #: The images that each must hold; by default libtorch's.
    images: str = "torch"
    variables: dict[str, str] = field(default_factory=dict)
    packages: Sequence[str] = ()
    #: pytest's arguments, for a machine with a GPU.
    tests: Sequence[str] = ()


EXAMPLE = "example"
CASES = {
    # Its sdist has no tests. The variable leaves out a second, CPU-only copy of each library.
    "torch-scatter": Case(
        "2.11.0", "cu13", "torch_scatter/_s*_cuda.so", "import torch_scatter", variables={"FORCE_ONLY_CUDA": "1"}
    ),
    "causal-conv1d": Case(
        "2.11.0",
        "cu13",
        "causal_conv1d_cuda*.so",
        "import torch, causal_conv1d_cuda",
        images="sm_90",  # Its setup.py has a list of its own.
        variables={"CAUSAL_CONV1D_FORCE_BUILD": "TRUE"},  # Else it downloads a wheel.
        packages=["einops==0.8.1"],
        tests=["tests"],
    ),
    EXAMPLE: Case("2.3.1", "cu12", "saxpy_example/_ops.so", "import saxpy_example"),
    "torchvision": Case(
        "1.13.1",
        "cu11",
        "torchvision/_C.so",
        "import torchvision; assert torchvision.extension._check_cuda_version() > 0",
        images="compute_30",
        variables={"TORCH_CUDA_ARCH_LIST": "3.0"},
        packages=["numpy==1.26.4", "pillow==11.3.0", "requests==2.32.5"],
    ),
}
# setuptools 82 dropped pkg_resources, which torch 1.13 and torchvision import.
TOOLS = ["setuptools==80.9.0", "ninja==1.13.0", "pytest==8.4.2"]


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> None:
    subprocess.run(command, cwd=cwd, env=env, check=True)


def build_wheel(work: Path) -> Path:
    shutil.rmtree(work / "wheel", ignore_errors=True)
    pip = places.DOWNLOADS / "tools/bin/pip"
    prebuilt = f"--config-settings=cmake.define.SPANCC_PREBUILT={places.BUILD}"
    run(pip, "wheel", "-q", "--no-deps", "--no-build-isolation", prebuilt, "-w", work / "wheel", places.ROOT)
    return next((work / "wheel").iterdir())


def make_environment(venv: Path, case: Case, wheel: Path, reuse: Sequence[Path]) -> Path:
    """Returns its site-packages."""
    run(sys.executable, "-m", "venv", venv)
    site = next(venv.glob("lib/python3*/site-packages"))
    (site / "reused.pth").write_text("".join(f"{folder.absolute()}\n" for folder in reuse))
    packages = [f"torch=={case.torch}", f"{wheel}[{case.extra}]", *TOOLS, *case.packages]
    run(venv / "bin/pip", "install", "-q", "--no-compile", *packages)
    return site


def user_variables(venv: Path) -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if "CUDA" not in name and name != "LIBRARY_PATH"}
    return {**variables, "VIRTUAL_ENV": str(venv), "PATH": f"{venv}/bin:{os.environ['PATH']}"}


def without_toolkit(command: Sequence[str | Path]) -> list[str | Path]:
    """Runs the command in a mount namespace where the machine's toolkits are empty and its nvcc and ptxas gone."""
    programs = {Path(folder, name) for folder in os.get_exec_path() for name in ("nvcc", "ptxas")}
    roots = {root.resolve() for root in (*Path("/usr/local").glob("cuda*"), Path("/opt/cuda")) if root.is_dir()}
    hidden = [*(program for program in programs if program.exists()), *roots]
    script = """
        while [ "$1" != -- ]; do
          if [ -d "$1" ]; then mount -t tmpfs none "$1"; else mount --bind /dev/null "$1"; fi || exit
          shift
        done
        shift; exec "$@"
    """
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *hidden, "--", *command]


def install(name: str, case: Case, venv: Path, source: Path, wheel: Path) -> None:
    variables = {**user_variables(venv), **case.variables, "CUDA_VISIBLE_DEVICES": ""}
    pip: list[str | Path] = [venv / "bin/pip", "install", "-v", "--no-deps", source]
    if name == EXAMPLE:
        # It needs no launcher, and must pass over the nvcc 13 on PATH.
        variables["PATH"] = f"{places.nvcc().parent}:{variables['PATH']}"
        run(*pip, "--find-links", wheel.parent, env=variables)
    else:
        run(*without_toolkit([venv / "bin/spancc", "run", "--", *pip, "--no-build-isolation"]), env=variables)


def run_tests(case: Case, venv: Path, source: Path) -> str:
    if not case.tests or not places.gpu_name():
        return "not run: no GPU" if case.tests else "none"
    # -I keeps the source folder, which has no libraries, off sys.path.
    command: list[str | Path] = [venv / "bin/python", "-I", "-m", "pytest", "-q", "--import-mode=importlib"]
    command += ["-o", "addopts=", *case.tests]
    done = subprocess.run(command, cwd=source, stdout=subprocess.PIPE, text=True, check=False)
    print(done.stdout[-4000:])
    done.check_returncode()
    return done.stdout.splitlines()[-1]


def choose_case(name: str, archs: str | None) -> Case:
    case = CASES[name]
    if not archs or "TORCH_CUDA_ARCH_LIST" in case.variables:
        return case
    return replace(case, images=archs, variables={**case.variables, "SPANCC_ARCHS": archs})


def run_case(name: str, case: Case, work: Path, wheel: Path, reuse: Sequence[Path]) -> list[str]:
    venv, source = work / name / "venv", work / name / "source"
    shutil.rmtree(work / name, ignore_errors=True)
    shutil.copytree(places.ROOT / "examples/torch-package" if name == EXAMPLE else sources.fetch(name), source)
    site = make_environment(venv, case, wheel, reuse)
    start = time.monotonic()
    install(name, case, venv, source, wheel)
    seconds = time.monotonic() - start

    run(venv / "bin/python", "-I", "-c", case.loads, env=user_variables(venv))
    libraries = sorted(site.glob(case.libraries))
    inspect: list[str | Path] = [venv / "bin/spancc", "inspect"]
    run(*inspect, "--require", case.images, *libraries, env=user_variables(venv))
    images = subprocess.check_output([*inspect, "--list", libraries[0]], text=True).strip()
    return [name, case.torch, f"{seconds:.0f}", images, run_tests(case, venv, source)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}; by default all")
    parser.add_argument("--archs", help="a shorter list than each package's own, to save time; not for torchvision")
    parser.add_argument("--work", type=Path, default=places.BUILD / "installs", help="where the environments go")
    parser.add_argument("--wheel", type=Path, help="spancc's wheel; by default one is made from the build folder")
    parser.add_argument(
        "--reuse", type=Path, action="append", default=[], metavar="SITE", help="a site-packages to save downloads"
    )


def main(options: argparse.Namespace) -> int:
    if unknown := set(options.cases) - set(CASES):
        sys.exit(f"{unknown.pop()!r} is not one of: {', '.join(CASES)}")

    work = options.work.absolute()
    wheel = options.wheel.absolute() if options.wheel else build_wheel(work)
    rows, failed = [], False
    for name in options.cases or CASES:
        try:
            rows.append(run_case(name, choose_case(name, options.archs), work, wheel, options.reuse))
        except subprocess.CalledProcessError as error:
            print(error, file=sys.stderr)
            rows.append([name, CASES[name].torch, "", "FAILED", ""])
            failed = True
    print(report.table(["Package", "torch", "Build (s)", "Images", "Its tests"], rows))
    return int(failed)

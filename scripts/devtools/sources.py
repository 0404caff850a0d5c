"""Fetches the pinned packages of scripts/pins/corpus.txt, once, and unpacks them among the downloads."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from . import places


def pins() -> dict[str, tuple[str, str]]:
    lines = (places.ROOT / "scripts/pins/corpus.txt").read_text().splitlines()
    return {name: (kind, pin) for name, kind, pin in (line.split() for line in lines if not line.startswith("#"))}


def fetch(name: str) -> Path:
    """Returns the package's unpacked folder. Needs the network only the first time."""
    kind, pin = pins()[name]
    folder = places.DOWNLOADS / "corpus" / f"{name}-{pin.rpartition('=')[2]}"
    if folder.exists():
        return folder
    print(f"fetching {pin}", file=sys.stderr)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        work = Path(temporary)
        try:
            unpacked = _from_debian(kind, pin, work) if kind.startswith("deb") else _from_pypi(kind, pin, work)
        except subprocess.CalledProcessError as error:
            sys.exit(f"cannot fetch {pin}:\n{error.stdout}{error.stderr}")
        unpacked.rename(folder)
    return folder


def _run(command: list[str | Path], folder: Path) -> str:
    # A setup.py that is asked for its version must not start looking for a GPU.
    environment = {**os.environ, "TORCH_CUDA_ARCH_LIST": "8.0"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True).stdout


def _unpack(archive: Path) -> Path:
    target = archive.with_name("unpacked")
    if archive.suffix == ".whl":
        shutil.unpack_archive(archive, target, "zip")
    else:
        target.mkdir()
        _run(["tar", "--extract", "--strip-components=1", "--no-same-owner", "--file", archive], target)
    return target


def _from_pypi(kind: str, pin: str, work: Path) -> Path:
    command: list[str | Path] = [places.torch_python(), "-m", "pip", "download", "--no-deps", pin]
    if kind != "wheel":
        command += ["--no-binary", pin.partition("=")[0]]
    if kind == "torch-sdist":  # Its setup.py imports torch.
        command += ["--no-build-isolation"]
    _run(command, work)
    return _unpack(next(work.iterdir()))


def _from_debian(kind: str, pin: str, work: Path) -> Path:
    """Asks the machine's Debian mirror through a package list of our own, leaving apt's settings alone."""
    mirrors = _run(["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"], work).split()
    if not mirrors:
        sys.exit(f"cannot fetch {pin}: apt knows no Debian mirror; run 'apt-get update' on a Debian system")
    keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
    component = "contrib" if kind == "deb" else "main"
    (work / "sources.list").write_text(f"{kind} [signed-by={keyring}] {mirrors[0]} bookworm {component}\n")
    (work / "lists/partial").mkdir(parents=True)
    apt: list[str | Path] = [
        "apt-get",
        f"-oDir::Etc::SourceList={work}/sources.list",
        "-oDir::Etc::SourceParts=-",
        f"-oDir::State::Lists={work}/lists",
        f"-oDir::Cache={work}",
    ]
    _run([*apt, "update"], work)
    if kind == "deb-src":
        _run([*apt, "source", "--tar-only", pin], work)
        return _unpack(next(work.glob("*.orig.tar.*")))
    _run([*apt, "download", pin], work)
    _run(["dpkg-deb", "--extract", next(work.glob("*.deb")), "unpacked"], work)
    return work / "unpacked"

"""Adapts torch.utils.cpp_extension, in memory, to the toolkit and the architectures that spancc chooses.

A copy of this file is loaded into every Python under `spancc run`, spancc's package or not. So it stands alone, and
imports nothing at the top that Python has not already loaded.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, NoReturn


class SpanccError(RuntimeError):
    """The spancc program refused. The text is its message."""


class _ImportWatcher:
    """A finder that calls `before` ahead of the body of one module, and `after` with the finished module."""

    def __init__(self, name: str, before: Callable[[], None], after: Callable[[Any], None]) -> None:
        self.name, self.before, self.after = name, before, after

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != self.name:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None or spec.loader is None:
            return spec
        execute = spec.loader.exec_module

        def execute_and_tell(module: ModuleType) -> None:
            # Some loaders serve many modules.
            if module.__name__ != name:
                execute(module)
                return
            self.before()
            execute(module)
            self.after(module)

        spec.loader.exec_module = execute_and_tell  # type: ignore[method-assign]
        return spec


def _watch_import(name: str, before: Callable[[], None], after: Callable[[Any], None]) -> None:
    if name in sys.modules:
        before()
        after(sys.modules[name])
    else:
        sys.meta_path.insert(0, _ImportWatcher(name, before, after))


def ask(program: str, arguments: Sequence[str], variables: dict[str, str] | None = None) -> str:
    """Returns what the spancc program prints. It passes warnings on."""
    import subprocess

    done = subprocess.run([program, *arguments], env=variables, capture_output=True, check=False)
    if done.returncode != 0:
        raise SpanccError(os.fsdecode(done.stderr).strip() or f"{program} exited with status {done.returncode}")
    for line in os.fsdecode(done.stderr).splitlines():
        if line.startswith("spancc: warning:"):
            print(line, file=sys.stderr)
    return os.fsdecode(done.stdout)


def interpreter_variables() -> dict[str, str]:
    """The environment in which the spancc program sees this interpreter's torch and NVIDIA wheels."""
    import site
    from importlib.util import find_spec

    # An isolated pip build hides the environment's own packages, which may hold the rest of a toolkit.
    folders = [*sys.path, *site.getsitepackages(), site.getusersitepackages()]
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, folders))}
    torch = find_spec("torch")
    if torch and torch.origin:
        variables["SPANCC_TORCH"] = os.path.dirname(torch.origin)
    return variables


class _TorchAdapter:
    def __init__(self, program: str) -> None:
        self.program = program
        # Raised only once CUDA is needed: C++ extensions and torch.compile import the same module.
        self.failure: SpanccError | None = None

    def export_variables(self) -> None:
        torch = sys.modules["torch"]
        try:
            if not torch.version.cuda:
                raise SpanccError(
                    f"spancc: error: torch {torch.__version__} was built without CUDA (CPU-only), so no CUDA "
                    "extension can be built against it; install a CUDA build of torch"
                )
            answer = ask(self.program, ["env", "--null"], interpreter_variables())
        except SpanccError as failure:
            self.failure = failure
            os.environ.setdefault("FORCE_CUDA", "1")
            return
        pairs = (pair.split("=", 1) for pair in answer.split("\0") if pair)
        os.environ.update({name: value for name, value in pairs if name not in ("PYTHONPATH", "SPANCC_PYTHON_HOOK")})

    def arch_flags(self, cflags: Sequence[str] | None = None) -> list[str]:
        # As in torch, any mention leaves the choice to the flags. After a false one the compiler chooses alike.
        if any("arch" in flag and "TORCH_EXTENSION_NAME" not in flag for flag in cflags or ()):
            return []
        return ask(self.program, ["archs", "--format=gencode"], interpreter_variables()).split()

    def raise_failure(self, *_: object) -> NoReturn:
        raise SpanccError(str(self.failure))

    def patch(self, module: Any) -> None:  # noqa: ANN401
        if getattr(sys.modules["torch"].version, "hip", None):
            return
        if self.failure:
            module._join_cuda_home = module._get_cuda_arch_flags = self.raise_failure
            return
        module.CUDA_HOME = os.environ["CUDA_HOME"]
        module._get_cuda_arch_flags = self.arch_flags
        # The root has torch's CUDA major already, and the rest of the check is nvcc's limit on the gcc version.
        for owner in (module, module.BuildExtension):
            if hasattr(owner, "_check_cuda_version"):
                owner._check_cuda_version = lambda *_: None


def adapt_torch(program: str) -> None:
    """Has torch's extension builder use the spancc at `program`, now or when it is imported."""
    adapter = _TorchAdapter(program)
    _watch_import("torch.utils.cpp_extension", adapter.export_variables, adapter.patch)


def follow_into_children() -> None:
    """Keeps the hook on the PYTHONPATH of child processes: pip and build replace that variable to isolate a build."""

    def patch(module: Any) -> None:  # noqa: ANN401
        start = module.Popen.__init__

        def start_with_hook(self: object, *arguments: object, **options: Any) -> None:  # noqa: ANN401
            variables = os.environ if options.get("env") is None else options["env"]
            hook = variables.get("SPANCC_PYTHON_HOOK")
            folders = os.fspath(variables.get("PYTHONPATH") or "").split(os.pathsep) if hook else []
            if hook and folders[0] != hook:
                others = [folder for folder in folders if folder and folder != hook]
                options["env"] = {**variables, "PYTHONPATH": os.pathsep.join([hook, *others])}
            start(self, *arguments, **options)

        start_with_hook.__wrapped__ = start  # type: ignore[attr-defined]
        module.Popen.__init__ = start_with_hook

    _watch_import("subprocess", lambda: None, patch)

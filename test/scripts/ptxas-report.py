# The comparison of spills sees those of a function that a kernel calls.
# RUN: env PYTHONPATH=%{root}/scripts %{python} %s

from devtools import ptx


def properties(name, stack, spilled):
    return (
        f"ptxas info    : Function properties for {name}\n"
        f"    {stack} bytes stack frame, {spilled} bytes spill stores, 4 bytes spill loads\n"
    )


def kernel(name, stack, spilled):
    return (
        f"ptxas info    : Compiling entry function '{name}' for 'sm_90'\n{properties(name, stack, spilled)}"
        "ptxas info    : Used 255 registers, used 1 barriers\nptxas info    : Compile time = 3.6 ms\n"
    )


ours = ptx.resources(
    kernel("caller", 96, 0) + properties("callee", 0, 88) + kernel("leaf", 8, 4) + kernel("lean", 0, 0)
)
assert ours == {
    "caller": ptx.Resources(255, 96, 88),
    "leaf": ptx.Resources(255, 8, 4),
    "lean": ptx.Resources(255, 0, 0),
}
theirs = ptx.resources(kernel("caller", 0, 0) + kernel("leaf", 16, 12) + kernel("lean", 0, 0))
assert ptx.new_spills(ours, theirs) == ["caller"]

"""Random kernels. Their threads may race: a trial runs one at a time, up to its next barrier."""

from __future__ import annotations

import random

from .expressions import Array, Scope
from .statements import BARRIER, fields
from .walks import Walks

# In the order of Source in Trials.cpp. Pointers to one type may overlap.
POINTERS = {
    **dict.fromkeys("ABC", "int"),
    **dict.fromkeys("FG", "float"),
    **dict.fromkeys("LM", "long long"),
    "D": "double",
    "H": "short",
    "U": "unsigned char",
}
BY_VALUE = "int N, int K, int P, unsigned Q, long long W, size_t Z, float X, Record Given"
TILES = f"""__shared__ int Tile[8]; __shared__ float Row[8];
for (int Item = 0; Item < 8; ++Item) Tile[Item] = Item * Thread, Row[Item] = X + Item;
{BARRIER}
"""
# Some passes only run where registers are short, and one only where they are not.
CROWD = """int Held[72];
#pragma unroll
for (int Item = 0; Item < 72; ++Item) Held[Item] = ((volatile int *)A)[0] ^ Item;
{}
#pragma unroll
for (int Item = 0; Item < 72; ++Item) Bits = Bits * 3 + Held[Item];"""
VARIABLES = {"Int": "int", "Bits": "unsigned", "Long": "long long", "Real": "float", "Wide": "double"}


def kernel(seed: int) -> str:
    """Returns the source of `kernel<seed>`.

    The name goes on with `apart` if its arrays must not overlap, and with `alone` if only one thread may run.
    """
    dice = random.Random(seed)
    restricts = dice.random() < 0.25
    arrays = [Array(name, kind, writable=name not in "CGM" or dice.random() < 0.3) for name, kind in POINTERS.items()]
    parameters = [
        f"{'const ' * (not array.writable)}{array.element} *{'__restrict__ ' * (restricts and dice.random() < 0.8)}"
        + array.name
        for array in arrays
    ]
    # With few arrays, accesses meet more often.
    used = [*arrays[: dice.choice([2, 3])], *dice.sample(arrays[3:], dice.randint(1, 4))]
    used += dice.sample(fields("Given"), dice.choice([0, 0, 1, 2]))
    writer = Walks(dice, Scope(used, {**VARIABLES, "Other": "int", "Second": "float"}))
    writer.meets, writer.alone = writer.chance(0.3), writer.chance(0.2)
    used += [Array("Tile", "int", 8), Array("Row", "float", 8)] * writer.meets
    body = TILES * writer.meets + "\n".join(writer.statement(3) for _ in range(dice.choice([1, 1, 2, 3])))
    body = CROWD.format(body) if writer.chance(0.35) else body
    bounds = writer.one("", "", "", "__launch_bounds__(64) ", "__launch_bounds__(1024) ", "__launch_bounds__(1024, 2) ")
    name = f"kernel{seed}{'apart' * restricts}{'alone' * writer.alone}"
    return f"""extern "C" __global__ void {bounds}{name}({", ".join(parameters)}, {BY_VALUE}) {{
int Thread = threadIdx.x, Id = blockIdx.x * blockDim.x + threadIdx.x, Stride = blockDim.x * gridDim.x;
int Int = K, Other = 1; unsigned Bits = Q; long long Long = 0; float Real = 0, Second = X; double Wide = 1;
{body}
L[0] = Int + 3ull * Other + 5ull * Bits + 7ull * Long; D[0] = Wide; D[1] = Real; D[2] = Second;
{writer.one("", "show(Given, L + 1, D + 3);")}
}}
"""

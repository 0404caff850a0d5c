# The comparison behind 'scripts/corpus plain' ignores generated names and order, and nothing else.
# RUN: env PYTHONPATH=%{root}/scripts %{python} %s

from devtools import ptx

HEAD = ".version 7.0\n.target sm_80\n.address_size 64\n"


def text(name, letter):
    return f".global .align 1 .b8 {name}[2] = {{{letter}}};\n"


def kernel(name, register="%r1", label="$L__BB0_1", operation="add", string="_$_str"):
    return (
        f".visible .entry {name}(\n\t.param .u64 p\n)\n{{\n\t.reg .b32 %r<9>;\n{label}:\n"
        f"\t{operation}.s32 {register}, %r7, 1; // {label}\n{{\nmov.u64 %rd1, {string};\n}}\n\tbra {label};\n}}\n"
    )


reference = HEAD + text("_$_str", 65) + kernel("a") + kernel("b")
assert len(ptx.definitions(reference)) == 3

renamed = text("_$_str_$_4", 65) + "".join(kernel(name, "%r3", "$L__BB1_4", string="_$_str_$_4") for name in "ba")
assert ptx.differences(reference, HEAD + renamed) == []

changed = HEAD + text("_$_str", 65) + kernel("a") + kernel("b", operation="sub")
assert ptx.differences(reference, changed) == ["sm_80: .visible .entry b"]
assert len(ptx.differences(reference, reference.replace("%r1,", "%r7,"))) == 2
assert len(ptx.differences(reference, reference.replace("{65}", "{66}"))) == 4
assert ptx.differences(reference, HEAD + text("_$_str", 65) + kernel("a")) == ["sm_80: .visible .entry b"]


def statics(first, second, used):
    variables = "".join(f".shared .b8 _ZZ1avE4Tile{number}[8];\n" for number in (first, second))
    return HEAD + variables + kernel("a", string=f"_ZZ1avE4Tile{used}")


assert ptx.differences(statics("", "_0", ""), statics("_9", "__10_", "_9")) == []
assert ptx.differences(statics("", "_0", ""), statics("_1", "_2", "_2")) == ["sm_80: .visible .entry a"]

"""Turns PTX into C++ for the host, over Machine.h. It knows barriers, and what a thread does by itself."""

from __future__ import annotations

import re

TYPE = re.compile(r"[usbf](8|16|32|64)|pred")
# {0} and so on are the operands, T is their type, W one of twice the width, and N the width in bits.
INTEGER = {
    "add": "u64({0}) + {1}",
    "sub": "u64({0}) - {1}",
    "add.cc": "addWithCarry({0}, {1}, Carry = false)",
    "addc.cc": "addWithCarry({0}, {1}, Carry)",
    "sub.cc": "subtractWithBorrow({0}, {1}, Carry = false)",
    "subc.cc": "subtractWithBorrow({0}, {1}, Carry)",
    "neg": "-u64({0})",
    "abs": "{0} < 0 ? -u64({0}) : {0}",
    "mul.lo": "u64({0}) * {1}",
    "mul.hi": "{W}({0}) * {1} >> {N}",
    "mul.wide": "{W}({0}) * {1}",
    "mad.lo": "u64({0}) * {1} + {2}",
    "mad.wide": "{W}({0}) * {1} + {Raw[2]}.u64",
    "div": "quotient({0}, {1})",
    "rem": "rest({0}, {1})",
    "min": "{0} < {1} ? {0} : {1}",
    "max": "{0} < {1} ? {1} : {0}",
    "min.relu": "{0} < 0 || {1} < 0 ? 0 : {0} < {1} ? {0} : {1}",
    "max.relu": "{0} < 0 && {1} < 0 ? 0 : {0} < {1} ? {1} : {0}",
    "sad": "({0} < {1} ? u64({1}) - {0} : u64({0}) - {1}) + {2}",
    "and": "{0} & {1}",
    "or": "{0} | {1}",
    "xor": "{0} ^ {1}",
    "not": "~{0}",
    "shl": "{Raw[1]}.u32 < {N} ? u64({0}) << {Raw[1]}.u32 : 0",
    "shr": "s128({0}) >> ({Raw[1]}.u32 < {N} ? {Raw[1]}.u32 : {N})",
    "shf.l.wrap": "(u64({1}) << 32 | {0}) << ({2} & 31) >> 32",
    "shf.r.wrap": "(u64({1}) << 32 | {0}) >> ({2} & 31)",
    "popc": "__builtin_popcountg({0})",
    "clz": "__builtin_clzg({0}, {N})",
    "brev": "__builtin_bitreverse{N}({0})",
    "bfe": "bitField({0}, {Raw[1]}.u8, {Raw[2]}.u8)",
    "bfi": "insertBits({0}, {1}, {Raw[2]}.u8, {Raw[3]}.u8)",
    "prmt": "permute({0}, {1}, {2})",
}
REAL = {
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "div": "{0} / {1}",
    "rcp": "1 / {0}",
    "neg": "-{0}",
    "abs": "__builtin_elementwise_abs({0})",
    "sqrt": "__builtin_elementwise_sqrt({0})",
    "fma": "__builtin_elementwise_fma({0}, {1}, {2})",
    "min": "__builtin_elementwise_min({0}, {1})",
    "max": "__builtin_elementwise_max({0}, {1})",
    "copysign": "__builtin_elementwise_copysign({1}, {0})",
}
ORDERS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
ROUNDINGS = {"rzi": "trunc", "rni": "rint", "rmi": "floor", "rpi": "ceil"}
DIRECTIONS = {"rz": 0, "rp": 1, "rm": -1}
COORDINATES = {"%tid.x": "threadIdx.x", "%ctaid.x": "blockIdx.x", "%ntid.x": "blockDim.x", "%nctaid.x": "gridDim.x"}


class UnknownInstruction(Exception):
    pass


def identifier(name: str) -> str:
    return re.sub(r"\W", "_", name)


def parts(vector: str) -> list[str]:
    return [part.strip() for part in vector.strip("{}").split(",")]


def field(kind: str) -> str:
    return "u8" if kind == "pred" else kind.replace("b", "u")


def register(operand: str) -> str:
    """Returns the operand as a Register. A variable's name is one that holds its address."""
    if "+" in operand:
        base, offset = operand.split("+")
        return f"Register{{{register(base)}.u64 + {offset}}}"
    if re.match(r"-?\d", operand):
        return f"Register{{u64({re.sub('^0[fd]', '0x', operand)})}}"
    if operand in COORDINATES:
        return f"Register{{{COORDINATES[operand]}}}"
    return identifier(operand)


def assign(target: str, kind: str, value: str) -> str:
    """An integer is extended, as a load or a conversion may go to a wider register."""
    if target == "_":
        return ""
    if kind == "pred":
        return f"{identifier(target)}.u64 = ({value}) & 1;"
    return f"{identifier(target)}.{kind if kind[0] == 'f' else 'u64'} = {field(kind)}({value});"


def access(words: list[str], kind: str, operands: list[str]) -> str:
    data, place = (operands[1], operands[0]) if words[0] == "st" else operands[:2]
    address, kind, items = register(place.strip("[]")), field(kind), parts(data)
    if "shared" in words or "local" in words:
        address += ".u32"
    else:
        address += ".u64 + LaunchCopy" if "nc" in words else ".u64"
    text = f"{kind} *At = ({kind} *)reach({address}, {len(items)} * sizeof({kind}), {int('global' in words)});"
    if words[0] == "atom":
        new = INTEGER[words[-1]].format("Old", f"{register(operands[2])}.{kind}")
        return f"{{ {text} {kind} Old = *At; *At = {new}; {assign(data, kind, 'Old')} }}"
    for number, item in enumerate(items):
        element = f"At[{number}]"
        text += {"ld": assign(item, kind, element), "st": f"{element} = {register(item)}.{kind};"}[words[0]]
    return f"{{ {text} }}"


def move(kind: str, target: str, source: str) -> str:
    if "{" not in target + source:
        return assign(target, kind, f"{register(source)}.{field(kind)}")
    items = parts(target if "{" in target else source)
    width = int(kind[1:]) // len(items)
    if "{" in source:
        shifted = (f"u64({register(item)}.u{width}) << {number * width}" for number, item in enumerate(items))
        return assign(target, kind, " | ".join(shifted))
    return "".join(
        assign(item, f"u{width}", f"{register(source)}.u64 >> {number * width}") for number, item in enumerate(items)
    )


def convert(modes: list[str], kind: str, source_kind: str, value: str) -> str:
    for mode in set(modes) - {"rn", "ftz"}:
        if mode in DIRECTIONS:
            value = f"rounded<{kind}>({value}, {DIRECTIONS[mode]})"
        else:
            value = f"__builtin_elementwise_{ROUNDINGS[mode]}({value})"
    if source_kind[0] != "f" or kind[0] == "f":
        return value
    return f"saturate<{kind}>({value})"


def compare(order: str, kind: str, left: str, right: str) -> str:
    unordered = f"({left} != {left} || {right} != {right})" if kind[0] == "f" else "false"
    if order in ("nan", "num"):
        return "!" * (order == "num") + unordered
    test = f"{left} {ORDERS[order[:2]]} {right}"
    return f"{unordered} || {test}" if order.endswith("u") else f"!{unordered} && {test}"


def instruction(opcode: str, operands: list[str]) -> str:
    """Raises a LookupError for what it does not know."""
    kinds = [word for word in opcode.split(".") if TYPE.fullmatch(word)]
    words = [word for word in opcode.split(".") if word not in kinds]
    if words[0] == "ret":
        return "return;"
    if words[0] == "exit":
        # The kernels have none of their own.
        return 'stop("comes to code that it took to be unreachable");'
    if words in (["bar", "sync"], ["barrier", "sync"]):
        # Only the first kind needs all threads to come to the same instruction.
        return "meet(__LINE__);" if words[0] == "bar" else "meet(0);"
    if words[0] in ("prefetch", "pmevent"):
        return ""
    if words[0] == "bra":
        return f"{{ tick(); goto {identifier(operands[0])}; }}"
    kind, target = kinds[0], operands[0]
    if words[0] in ("ld", "st", "atom"):
        return access(words, kind, operands)
    # A thread votes alone.
    if words[0] == "activemask":
        return assign(target, kind, "1")
    if words[0] == "vote":
        return move(kind, *operands[:2])
    if words[0] in ("mov", "cvta"):
        return move(kind, *operands)
    raw = [register(operand) for operand in operands[1:]]
    values = [f"{each}.{field(kinds[-1])}" for each in raw]
    if words[0] == "dp4a":
        return assign(target, "u32", f"dotBytes<{kinds[0][0]}8, {kinds[1][0]}8>({', '.join(values)})")
    if words[0] == "cvt":
        return assign(target, kind, convert(words[1:], kind, kinds[1], values[0]))
    if words[0] == "setp" and len(words) == 2:
        return assign(target, "pred", compare(words[1], kind, *values))
    if words[0] == "selp":
        return assign(target, kind, f"{raw[2]}.u8 ? {values[0]} : {values[1]}")
    if words[0] == "fma" and words[1] in DIRECTIONS:
        exact = "__float128({}) * {} + {}".format(*values)
        return assign(target, kind, f"rounded<{kind}>({exact}, {DIRECTIONS[words[1]]})")
    if kind[0] == "f":
        # An exact result is one of those that an approximate instruction may give.
        name = ".".join(word for word in words if word not in ("rn", "approx", "full", "ftz"))
        return assign(target, kind, REAL[name].format(*values))
    width = int(field(kind)[1:])
    wide = f"{field(kind)[0]}{2 * width}"
    value = INTEGER[".".join(words)].format(*values, Raw=raw, N=width, W=wide)
    return assign(target, wide if "wide" in words else kind, value)


def declaration(text: str) -> str:
    if variable := re.fullmatch(r"\.(local|shared|param)(?: \.align (\d+))? \.\w(\d+) ([\w$]+)(?:\[(\d+)\])?", text):
        space, alignment, bits, name, length = variable.groups()
        name, array = identifier(name), f"u{bits} {identifier(name)}_bytes[{length or 1}];"
        if space == "shared":
            return f"alignas({alignment}) static {array} static Register {name}{{u64({name}_bytes)}};"
        return f"alignas({alignment or 8}) {array} Register {name}; {name}.u64 = u64({name}_bytes);"
    if text.startswith(".pragma"):
        return ""
    if not text.startswith(".reg"):
        raise UnknownInstruction(text)
    names = parts(text.split(maxsplit=2)[2])
    if numbered := re.fullmatch(r"(.+)<(\d+)>", names[0]):
        names = [f"{numbered[1]}{number}" for number in range(int(numbered[2]))]
    return f"Register {', '.join(map(identifier, names))};"


def statement(text: str) -> str:
    if text in "{}":
        return text
    if text.endswith(":"):
        return f"{identifier(text[:-1])}:;"
    text = " ".join(text[:-1].split())
    if text.startswith("."):
        return declaration(text)
    guard = ""
    if text.startswith("@"):
        test, text = text[1:].split(maxsplit=1)
        guard = f"if ({'!' * test.startswith('!')}{register(test.lstrip('!'))}.u8) "
    opcode, _, operands = text.partition(" ")
    if opcode.startswith("call"):
        result, callee, arguments = re.split(r"(?:^|(?<=\)), )([\w$]+)(?:, |$)", operands, maxsplit=1)
        return f"{guard}{identifier(callee)}({', '.join(re.findall(r'[a-z]+[0-9]+', result + arguments))});"
    try:
        return f"{guard}{{ {instruction(opcode, re.findall(r'{.*?}|[^, ]+', operands))} }}"
    except LookupError:
        raise UnknownInstruction(text) from None


def statements(text: str) -> list[str]:
    return [statement(each) for each in re.findall(r"[{}]|[\w$]+:|\S[^;]*;", text)]


def translate(ptx: str) -> str:
    """Returns a function `NAME_ptx` for each kernel, which takes its parameters as an array of 64-bit words.

    Other functions take the addresses of their result and their parameters.
    """
    ptx = re.sub(r"//.*", "", ptx)
    if table := re.search(r"__spancc_coefficients\[\] = \{(.*)\}", ptx):
        numbers = [f"0d{int(bits, 16):016X}" for bits in table[1].split(", ")]
        load = r"ld\.const\.f64 (\S+) \[__spancc_coefficients\+(\d+)\]"
        ptx = re.sub(load, lambda found: f"mov.b64 {found[1]} {numbers[int(found[2]) // 8]}", ptx)
    heads, bodies = ['#include "Machine.h"', *statements(" ".join(re.findall(r"^\.shared.*", ptx, re.MULTILINE)))], []
    for kind, head, body in re.findall(r"\.(entry|func) ([^;{]*)^\{\n(.*?)^\}", ptx, re.DOTALL | re.MULTILINE):
        name = re.findall(r"([\w$]+)\(", head)[0]
        parameters = [identifier(each) for each in re.findall(r"([\w$]+_param_\d+|func_retval0)", head)]
        if kind == "entry":
            bodies.append(f'extern "C" void {name}_ptx(const u64 *Parameters) {{')
            bodies += [f"Register {each}{{u64(Parameters + {number})}};" for number, each in enumerate(parameters)]
        else:
            signature = f"static void {identifier(name)}({', '.join(f'Register {each}' for each in parameters)})"
            heads.append(f"{signature};")
            bodies.append(f"{signature} {{")
        bodies += ["bool Carry;", *statements(body), "}"]
    return "\n".join(heads + bodies)

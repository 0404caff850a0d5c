"""Random loops whose trips the backend reasons about: filters, tiles of rows, and walks through local arrays."""

from __future__ import annotations

from .expressions import REALS, WIDE, Array
from .integers import SMALL
from .statements import Statements, unrolled


class Walks(Statements):
    def pointer(self) -> Array:
        return self.dice.choice([array for array in self.scope.arrays if not array.length])

    def add(self, array: Array, index: str) -> str:
        total = "Real" if array.element in REALS else "Bits"
        return f"{total} = {total} * 3 + {array.name}[{index}];"

    def taps(self, counter: str) -> str:
        reach = self.one("2", "3", "P", "P", "(K & 3)", "(Id & 3)")
        return self.one(
            f"for (int {counter} = -{reach}; {counter} <= {reach}; ++{counter})",
            f"for (int {counter} = {reach}; {counter} > -{reach}; --{counter})",
            f"for ({self.one(*WIDE)} {counter} = 0; {counter} < {reach} + 3; {counter} += {self.one('1', '1', '2')})",
        )

    def window(self) -> str:
        """A filter whose taps are tested, clamped or mirrored at the edges."""
        array, name, kind = self.pointer(), self.name("At"), self.one("int", "int", "int", *WIDE)
        counters = [self.name("I") for _ in range(self.dice.randint(1, 2))]
        before, heads, steps, tests, index = [], [], [], [], "0"
        for counter in counters:
            place, size = f"{name}{counter}", self.one("N", "N", "K", "K", "W", "Q", "20")
            centre = self.one("Id", "Thread", "Id - K", "Id + P", "Id + N - 9", "Id + Q", self.index())
            before.append(f"{kind} {place}Centre = {centre};")
            heads.append(self.pragma() + self.taps(counter))
            offset = self.one(*[f"+ {counter}"] * 3, f"- {counter}", f"+ {counter} * {self.one('3', 'P', 'K', 'Q')}")
            steps.append(f"{kind} {place} = {place}Centre {offset};")
            if self.chance(0.5):
                low = self.one(">= 0", ">= 0", "> 0", ">= P")
                inside = f"{place} {low} && {place} {self.one('<', '<', '<=')} {size}"
                tests.append(self.one(inside, inside, f"(unsigned){place} < {size}", f"{place} {low}"))
            else:
                steps.append(
                    self.one(
                        f"{place} = least(most({place}, 0), {size} - 1);",
                        f"if ({place} < 0) {place} = -{place}; if ({place} >= {size}) {place} = 2 * {size} - {place};",
                        f"{place} += {place} < 0 ? {size} : 0;",
                    )
                )
            index = f"({index} * 5 + ({place} & 63))" if self.chance(0.5) else f"({index} * 5 + {place})"
        guard = f"if ({' && '.join(tests)}) " if tests else ""
        with self.nested(*counters):
            other = self.one("", "", "", self.statement(0), f"if ({self.test()}) break;")
        text = "\n".join([*steps, guard + self.add(array, index) + self.one("", " else ++Bits;") * bool(tests), other])
        for head in reversed(heads):
            text = f"{head} {self.body([text])}"
        return "\n".join([*before, text])

    def rows(self) -> str:
        """A loop that goes along several rows of a matrix at once."""
        array, counter, row = self.pointer(), self.name("I"), self.name("Row")
        start, length = f"{self.one('int', *WIDE)} {row} = {self.counter()};", self.size()
        numbers = self.dice.choice([range(6), range(0, 40, 8), self.dice.sample(range(-3, 9), 7)])
        lines = [self.add(array, f"({row} + {each}) * {length} + {counter} + {self.one('0', '4')}") for each in numbers]
        lines[-1] = self.one("", "", f"if ({self.test()}) ") + lines[-1]
        return f"{start}\n{self.head(counter)} {self.body(lines)}"

    def short_counter(self) -> str:
        counter, start = self.name("I"), self.one("0", "0", "Thread", "-2", "120", "250", "K")
        test = f"{counter} {self.one('<', '<', '<=')} {self.size()}"
        return f"for ({self.one(*SMALL)} {counter} = {start}; {test}; ++{counter}) {self.block(0, counter)}"

    def local_walk(self) -> str:
        """A loop with no constant bound, which indexes a local array or takes turns with two."""
        name, item, counter, length = self.name("Local"), self.name("J"), self.name("I"), self.dice.randint(2, 9)
        each, end = unrolled(item, length), self.one("P", "(K & 7)", "(Id & 15)", str(length + 2))
        index = self.one(counter, counter, f"{counter} + 1", f"2 * {counter}", f"{length - 1} - {counter}")
        step = self.one(
            f"Bits = {name}[{index}] += Bits;",
            f"if ({name}[{index}] & 4) break;",
            f"if ({self.test()}) Bits ^= {name}[{index}];",
            f"{{\n{each} {name}Next[{item}] = {name}Now[{length - 1} - {item}] * 3 + {counter};\n"
            f"EXCHANGE({name}Now, {name}Next) }}",
            f"{name}[{name}Turn] += {name}[{name}Turn ^ 1] * 3; {name}Turn ^= 1;",
        )
        lines = [step, self.one("", f"if ({counter} == {self.one('P', str(length))}) break;"), "Bits += Other;"]
        self.dice.shuffle(lines)
        return f"""unsigned {name}[{length}], {name}Twin[{length}] = {{}}, {name}Turn = 0;
unsigned *{name}Now = {name}, *{name}Next = {name}Twin;
{each} {name}[{item}] = Bits * 0x9e3779b9u >> {item};
for (int {counter} = {self.one("0", "0", "1")}; {counter} < {end}; ++{counter}) {self.body(lines)}
{each} Bits = Bits * 3 + {name}Now[{item}];"""

    def union(self) -> str:
        name, members = self.name("Union"), ["Whole", "Halves[0]", "Halves[1]"]
        return f"""union {{ double Whole; float Halves[2]; unsigned Words[2]; }} {name} = {{0.7}};
if ({self.test()}) {name}.{self.one(*members)} = X; else {name}.{self.one(*members)} = Other;
Bits ^= {name}.Words[{self.one("0", "1")}];"""

    def statement(self, depth: int) -> str:
        has_pointers = any(not array.length for array in self.scope.arrays)
        if depth <= 0 or len(self.scope.counters) > 1 or not has_pointers or self.chance(0.88):
            return super().statement(depth)
        return self.weighted(
            (5, self.window), (2, self.rows), (1, self.short_counter), (3, self.local_walk), (1, self.union)
        )

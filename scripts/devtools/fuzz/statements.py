"""Random statements: branches, loops, and accesses of the shapes that the backend's passes look for."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Iterator

from .expressions import INTEGERS, REALS, WIDE, Array, Scope
from .integers import SmallIntegers

FIELDS = [("Ints", "int", 4), ("Reals", "float", 2), ("Shorts", "short", 2), ("Bytes", "unsigned char", 4)]
BARRIER = "__syncthreads();"


def fields(record: str) -> list[Array]:
    return [Array(f"{record}.{name}", kind, length) for name, kind, length in FIELDS]


def unrolled(counter: str, trips: int) -> str:
    return f"#pragma unroll\nfor (int {counter} = 0; {counter} < {trips}; ++{counter})"


class Statements(SmallIntegers):
    names = 0
    meets = False
    alone = False

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    @contextlib.contextmanager
    def nested(self, *counters: str) -> Iterator[None]:
        outer, self.scope = self.scope, self.scope.inner()
        if counters:
            self.scope.counters += counters
            self.scope.indices = self.scope.indices if self.chance(0.3) else []
        yield
        self.scope = outer

    def writable(self) -> Array:
        return self.dice.choice([array for array in self.scope.arrays if array.writable])

    def place(self) -> tuple[str, str]:
        """Returns something to assign to, and its type."""
        if self.chance(0.35):
            return self.dice.choice(list(self.scope.variables.items()))
        array = self.writable()
        return self.element(array, self.index()), array.element

    def assignment(self) -> str:
        place, kind = self.place()
        return f"{place} {self.one('=', '=', '+=', '+=', '-=' if kind in REALS else '^=')} {self.value(kind)};"

    def swap(self) -> str:
        pairs = [(self.place(), self.place()) for _ in range(2)]
        swaps = " ".join(f"EXCHANGE(({a}), ({b}))" for (a, kind), (b, other) in pairs if kind == other)
        return f"if ({self.test()}) {{ EXCHANGE(Int, Other) EXCHANGE(Real, Second) {swaps} }}"

    def either_test(self) -> str:
        """One of two comparisons, as a test chooses, guards the same work."""
        first, second = (f"{self.one('Int', 'Real')} {self.one('<', '>', '!=')} {self.size()}" for _ in range(2))
        work = f"{{ {self.assignment()} }}"
        return self.one(
            f"if ({self.test()} ? {first} : {second}) {work}",
            f"if ({self.test()}) {{ if ({first}) {work} }} else if (!({second})) {work}",
        )

    def neighbours(self) -> str:
        """Accesses that the vectoriser may take to lie side by side."""
        array, start, kind = self.writable(), self.index(), self.one(*INTEGERS)
        start = self.one(start, start, f"({start} * 4)", f"({kind}){start}")

        def place(step: int) -> str:
            index = self.one(*[f"({start} + {step})"] * 4, f"({kind})({start} + {step})", f"({start} | {step})")
            as_member = not array.length and self.chance(0.4)
            return self.member(array, self.one(start, index)) if as_member else self.element(array, index)

        first = self.dice.choice([0, 0, 0, -1, 1, 2])
        places = [place(first + step) for step in range(self.dice.choice([2, 3, 4, 4, 8]))]
        if self.chance(0.3):
            self.dice.shuffle(places)
        total = "Real" if array.element in REALS else "Bits"
        form = self.one("{0} = {0} * 3 + {1};", "{0} = {0} * 3 + {1};", "{1} = {0} + {2};", "{1} += {2};")
        return "\n".join(form.format(total, place, number) for number, place in enumerate(places))

    def stencil(self) -> str:
        """Accesses around a point of a grid, each with its index spelled out."""
        array, kind, name = self.writable(), self.one("int", *WIDE), self.name("At")
        width, height, flat = self.size(), self.size(), self.index()
        starts = self.one(f"{flat} % {width}, {name}Y = {flat} / {width}", f"{self.counter()}, {name}Y = {flat}")
        lines = [f"{kind} {name}X = {starts}, {name}Z = {self.counter()};"]
        for number in range(self.dice.randint(3, 7)):
            x, y, z = (f"({name}{axis} + {self.one('0', '0', '0', '1', '-1', '2', '-3', '11')})" for axis in "XYZ")
            row = self.one(*[f"{y} * {width}"] * 2, f"({z} * {height} + {y}) * {width}", f"(long long){y} * {width}")
            place = self.element(array, f"({row} + {x})")
            guard = self.one("", "", f"if ({y} >= 0 && {x} < {width}) ", f"if ({self.test()}) ")
            total = "Real" if array.element in REALS else "Bits"
            lines.append(guard + self.one(*[f"{total} = {total} * 3 + {place};"] * 4, f"{place} = {number};"))
        return "\n".join(lines)

    def march(self) -> str:
        """The same in each trip of a loop, which may end early."""
        counter = self.name("I")
        head = self.head(counter)
        with self.nested(counter):
            lines = [self.stencil(), self.one("", "", f"if ({self.test()}) {self.one('break', 'continue')};")]
            self.dice.shuffle(lines)
        return head + self.body(lines)

    def planes(self) -> str:
        """A loop that reads the same places in each plane of an image, clamped or under guards."""
        array = self.dice.choice([array for array in self.scope.arrays if not array.length])
        kind, at, plane = self.one("int", "int", *WIDE), self.name("At"), self.name("I")
        head, width, height = self.head(plane), self.one("N", "K", "P", "W"), self.one("N", "K", "P")
        start = f"{kind} {at}X = {self.index()}, {at}Y = {self.counter()};\n"
        clamps, total = self.chance(0.6), "Real" if array.element in REALS else "Bits"
        form = self.one(
            "{array}[({plane} * {height} + {y}) * {width} + {x}]",
            "{array}[((long long){plane} * {height} + {y}) * {width} + {x}]",
            "({array} + (long long){plane} * {height})[{y} * {width} + {x}]",
            "{array}[{plane} * W + {y} * {width} + {x} * (long long){height}]",
        )
        lines = []
        for row, column in itertools.product(range(-1, self.dice.randint(1, 2)), range(-1, self.dice.randint(2, 3))):
            x, y = f"({at}X + {column})", f"({at}Y + {row})"
            guard = "" if clamps else f"if ({x} >= 0 && {x} < {width} && {y} >= 0) "
            if clamps:
                x, y = f"least(most({x}, 0), {width})", f"least(most({y}, 0), {height})"
            place = form.format(array=array.name, plane=plane, width=width, height=height, x=x, y=y)
            lines.append(f"{guard}{total} = {total} * 3 + {place};")
        with self.nested(plane):
            lines.insert(self.dice.randrange(len(lines)), self.one("", "", self.statement(0)))
        return start + self.pragma() + head + self.body(lines)

    def lone_thread(self) -> str:
        """Shared loads that one thread uses."""
        name = self.name("Parts")
        between = self.one("", "", self.assignment(), BARRIER, f"Tile[{self.small()} & 7] = Int;")
        use = f"if (Thread == {self.one('0', '0', '1')}) Bits += {name};"
        return "\n".join([f"int {name} = Tile[{self.index()} & 7] * 3 + Tile[1];", between, use])

    def switch(self, depth: int) -> str:
        cases = self.dice.sample(range(-1, 8), self.dice.randint(2, 5))
        arms = [f"case {case}: {self.block(depth - 2)} {self.one('break;', 'break;', '')}" for case in cases]
        return "\n".join([f"switch (({self.one('int', 'long long')}){self.index()}) {{", *arms, "}"])

    def choices(self) -> str:
        """A switch whose arms only compute, or a test for one of several numbers."""
        number, cases = f"({self.index()} & {self.one('3', '3', '7')})", self.dice.sample(range(5), 4)
        if self.chance(0.25):
            return f"if ({' || '.join(f'{number} == {3 * case}' for case in cases)}) {self.assignment()}"
        steps = ["Bits += 3;", "Bits ^= Other;", "Other = K;", "Real = X;", "Second += Real;", "Long = Bits;", ""]
        labels = [f"case {case}" for case in cases[:3]] + [self.one(f"case {cases[3]}", "default")]
        arms = [f"{label}: {self.one(*steps)} {self.one(*steps)} {self.one(*['break;'] * 6, '')}" for label in labels]
        return "\n".join([f"switch ({number}) {{", *arms, "}"])

    def packet(self) -> str:
        """Neighbouring elements, which are read and perhaps written as one."""
        source = self.dice.choice([array for array in self.scope.arrays if not array.length])
        length, name = self.dice.choice([2, 4, 4, 8]), self.name("Group")
        kind, items = f"Packet<{source.element}, {length}>", [f"{name}.Items[{item}]" for item in range(length)]
        load = f"copy({name}, ((const {kind} *){source.name})[{self.index()}]);"
        fill = " ".join(f"{item} = {self.small()};" for item in items)
        lines = [f"{kind} {name} = {{}};"]
        lines.append(self.one(load, f"if ({self.test()}) {load}", f"if ({self.test()}) {load} else {{ {fill} }}"))
        self.scope.arrays.append(Array(f"{name}.Items", source.element, length))
        target = self.writable()
        if target.element == source.element and not target.length:
            lines += [self.assignment(), f"copy((({kind} *){target.name})[{self.index()}], {name});"]
        else:
            total = self.one("Real", "Real" if source.element in REALS else "Bits")
            lines += [self.branch(1)] if self.chance(0.3) else []
            lines += [f"{total} = {total} * 3 + {item};" for item in items]
        return "\n".join(lines)

    def block(self, depth: int, *counters: str) -> str:
        with self.nested(*counters):
            lines = [self.statement(depth) for _ in range(self.dice.choice([1, 1, 1, 2, 2, 3]))]
        return self.body(lines) if counters else "\n".join(["{", *lines, "}"])

    def body(self, lines: list[str]) -> str:
        """A loop's."""
        return "\n".join(["{", "TICK", *["STEP"] * any(BARRIER in line for line in lines), *lines, "}"])

    def branch(self, depth: int) -> str:
        text = f"if ({self.test()}) {self.block(depth - 1)}"
        return f"{text} else {self.block(depth - 1)}" if self.chance(0.3) else text

    def pragma(self) -> str:
        count = self.one("", "", "", " 1", " 2", " 3", " 4")
        return f"#pragma unroll{count}\n" if self.chance(0.2) else ""

    def head(self, counter: str) -> str:
        kind = self.one(*WIDE, *INTEGERS)
        start = self.one("0", "0", "0", "Thread", "Id", "Id", "1", self.size(), self.counter())
        end = self.one(*[self.size()] * 5, self.small(), f"least({self.size()}, {self.small()})", self.index())
        step = self.one(*["1"] * 5, "2", "32", "P", "blockDim.x", "Stride", "Stride", "blockDim.x * gridDim.x")
        if self.chance(0.1):
            window = f"{counter} < ({kind})({start} + {self.one('1', '2', '3', '3', '8', '9')})"
            return f"for ({kind} {counter} = {start}; {window} && {counter} < ({kind}){end}; ++{counter})"
        if self.chance(0.1):
            return f"for ({kind} {counter} = {end}; {counter} {self.one('>', '>=')} {start}; {counter} -= {step})"
        order = self.one(*["<"] * 8, "<=", "!=")
        return f"for ({kind} {counter} = {start}; {counter} {order} {end}; {counter} += {step})"

    def loop(self, depth: int) -> str:
        counter = self.name("I")
        return f"{self.pragma()}{self.head(counter)} {self.block(depth - 1, counter)}"

    def fixed_loop(self, depth: int) -> str:
        counter, trips = self.name("J"), self.one("2", "3", "4", "4", "8", "8", "16")
        head = f"for (int {counter} = 0; {counter} < {trips}; ++{counter})"
        return self.one("#pragma unroll\n", "") + f"{head} {self.block(depth - 1, counter)}"

    def sum_in_memory(self) -> str:
        array, counter = self.writable(), self.name("I")
        place, head = self.element(array, self.index()), self.head(counter)
        with self.nested(counter):
            return head + self.body([f"{place} += {self.value(array.element)};", *[BARRIER] * self.meets])

    def stream(self) -> str:
        """A loop whose loads and stores are in step."""
        counter, target = self.name("I"), self.writable()
        head = self.head(counter)
        with self.nested(counter):
            places = [f"{counter} + {self.one('0', '0', '0', '1', 'K', 'Id * N')}" for _ in range(3)]
            terms = " + ".join(self.load([target.element], place) for place in places[: self.dice.randint(1, 2)])
            lines = [f"{self.element(target, places[2])} = {terms} + 1;", self.one("", "", self.statement(0))]
        self.dice.shuffle(lines)
        return f"{head} {self.body(lines)}"

    def column(self) -> str:
        """The same with a distance between its elements, which may be zero or negative."""
        counter, target = self.name("I"), self.writable()
        head, step = self.head(counter), self.one("3", "-1", "P", "K", "W", "(P - 2)", "(K % 3)")
        with self.nested(counter):
            place = f"{self.one('0', 'Id', 'N')} + {counter} * {step}"
            term = self.load([target.element], place + self.one("", "", " + 1"))
            lines = [f"{self.element(target, place)} = {term} * 3 + 1;", self.one("", "", self.statement(0))]
        self.dice.shuffle(lines)
        return f"{self.pragma()}{head} {self.body(lines)}"

    def own_list(self) -> str:
        """A loop whose bound differs between threads, and which may make its first trip untested."""
        counter, kind, step = self.name("I"), self.one(*WIDE), self.one("1", "1", "2", "4")
        end = self.one(f"{self.size()} + Id", f"{self.load(['int'], 'Id')} % 23")
        start = f"{kind} {counter} = {self.one('0', 'Thread', self.size())}, {counter}End = {end};"
        test = f"{counter} {self.one('<', '<', '<', '<=', '!=')} {counter}End"
        with self.nested(counter):
            term = self.load(["int"], counter)
            work = self.one(f"Real += 3.0f / ({term} | 1);", f"A[{counter}] = Bits = Bits * 3 + {term};")
            body = self.body([work, self.one("", "", self.statement(0))])
        loop = self.one(
            f"for ({start} {test}; {counter} += {step}) {body}",
            f"{{ {start} do {body} while ({counter} += {step}, {test}); Long += {counter}; }}",
        )
        return loop + self.one("", "\nif (Id - P >= 0 && Id - P < N) B[Id - P] = Bits;")

    def recurrence(self) -> str:
        """A loop that reads what an earlier trip stored."""
        counter, target, step = self.name("I"), self.writable(), self.one("1", "1", "K")
        head = self.head(counter)
        with self.nested(counter):
            here, earlier = (f"({counter} + {ahead}) * {step}" for ahead in (self.one("1", "1", "2"), "0"))
            term = self.load([target.element], counter)
            lines = [f"{self.element(target, here)} = {self.element(target, earlier)} + {term};"]
            lines.append(self.one("", self.statement(0)))
        self.dice.shuffle(lines)
        return f"{head} {self.body(lines)}"

    def guarded_run(self) -> str:
        """Unrolled loads, each under a test of its index."""
        first, item, kind = self.name("First"), self.name("J"), self.one(*WIDE)
        start, index = (
            self.one("Thread", "Id", self.size(), self.index()),
            f"({first} + {self.one('1', '32')} * {item})",
        )
        test = f"{index} {self.one('<', '<', '<=', '>', '>=')} {self.size()}"
        place = self.one(index, item, f"(blockIdx.x * N + {index})")
        steps = [f"Bits = Bits * 3 + {self.load(['int'], place)};", self.one(f"A[{place}] = Bits;", "++Bits;")]
        steps += [f"Real = Real * X + {self.load(['float'], place)};"] * self.chance(0.3)
        head = unrolled(item, self.dice.choice([5, 9, 12]))
        return "\n".join([f"{kind} {first} = {start};", *(f"{head} if ({test}) {step}" for step in steps)])

    def all_but_one(self) -> str:
        """A loop that skips a trip, and repeats a load in the others."""
        counter, own = self.name("I"), self.load(REALS, self.index())
        head, skipped = self.head(counter), self.one("0", "Thread", "Id", self.size())
        with self.nested(counter):
            guard = self.one(*[f"{counter} != {skipped}"] * 3, f"{counter} == {skipped}", f"{skipped} > 1")
            terms = self.real(0)
            for _ in range(self.dice.choice([0, 5, 12])):
                terms = f"({terms} * {self.one('X', '0.3f', 'Second')} + {self.one('X', '2.0f')})"
            work = f"Real += {terms} * {own}; {self.one('', '', self.statement(0))}"
        return head + self.body([f"if ({guard}) {{ {work} }}"])

    def tile_counter(self) -> str:
        """A loop of constant length that tests and keeps its place in the whole."""
        tile, counter, trips = self.name("Start"), self.name("J"), self.one("16", "36", "64", "100")
        start = self.one(f"{self.index()} * 128", self.size(), self.index())
        whole = self.one(f"({tile} + {counter})", f"({counter} + {tile})", f"({tile} | {counter})")
        heads = [f"0; {counter} < {trips}; ++", f"1; {counter} <= {trips}; ++", f"{trips}; {counter} >= 1; --"]
        test = f"{whole} {self.one('!=', '!=', '==', '<', '>=')} {self.one('Id', 'Thread', self.size())}"
        work = self.one(f"Bits = Bits * 3 + {self.load(['int'], counter)};", f"Other = {whole}, ++Bits;")
        loop = f"for (int {counter} = {self.one(*heads)}{counter}) {self.body([f'if ({test}) {work}'])}"
        return f"int {tile} = {start};\n{self.pragma()}{loop}"

    def small_value(self) -> str:
        """A byte or short that is chosen, changed bit by bit, and then widened, compared and stored."""
        name, (array, bits) = self.name("Small"), self.dice.choice([("U", "char"), ("H", "short")])
        kind = f"{self.one('signed', 'unsigned')} {bits}"

        def number() -> str:
            return f"({kind}){self.one('0', '-1', '5', '0x7f', '0x80', '0x7fff', '0x8000')}"

        def loaded() -> str:
            return self.one(*[f"({kind}){array}[{self.index()}]"] * 3, number())

        def compared() -> str:
            return f"({self.one(kind, f'signed {bits}')}){name} {self.one('<', '>', '==', '!=')} {number()}"

        lines = [f"{kind} {name} = {self.test()} ? {loaded()} : {loaded()};"]
        for _ in range(self.dice.randint(0, 2)):
            change = f"{name} {self.one('=', '^=', '^=', '&=', '|=')} {self.one(number(), loaded())};"
            lines.append(self.one("", f"if ({compared()}) ", f"if ({self.test()}) ") + change)
        lines.append(f"{self.one('Bits', 'Long')} ^= {name} >> (K & 7);")
        return "\n".join([*lines, f"if ({self.one(compared(), self.test())}) {array}[{self.index()}] = {name};"])

    def quotients(self) -> str:
        """Divisions by one number, of dividends that come near the ends of their range."""
        kind, name = self.one("float", "double"), self.name("Divisor")
        scales = ["1", "1", "1", "0", "-1", "1e-9f", "1e-13f", "1e-30f", "1e-40f", "1e9f", "1e37f"]
        scales += ["1e-120", "1e-150", "1e-300", "1e120", "1e307"] * (kind == "double")

        def number() -> str:
            return f"({kind})({self.real(0)} * {self.one(*scales)})"

        lines = [f"const {kind} {name} = {self.one(number(), number(), '3', '-0.7f')};"]
        for item in range(self.dice.randint(1, 5)):
            lines.append(
                f"{self.one('Real +=', 'Wide =', f'D[{8 + item}] =', f'D[{8 + item}] =')} {number()} / {name};"
            )
            lines += [self.block(0)] if self.chance(0.3) else []
        return "\n".join(["{", *lines, "}"])

    def series(self) -> str:
        """Long polynomials in double, each followed by a branch, as in `exp`."""
        lines = []
        for _ in range(self.dice.randint(2, 3)):
            start, total = self.name("Start"), self.name("Total")
            lines.append(f"double {start} = {self.one(self.real(0), self.load(REALS, self.index()), 'Wide')};")
            lines.append(f"double {total} = 0.5;")
            lines += [f"{total} = __builtin_fma({total}, {start} / 64, 0.{term}1);" for term in range(12)]
            special = self.one(*[f"{total} = ({total} * {total} + 3) * {total} * 5 - {start};"] * 3, self.assignment())
            lines += [f"if ({self.test()}) {{ {special} }}", f"Wide += {total};", self.one("", "", self.assignment())]
        return "\n".join(["{", *lines, "}"])

    def bit_loop(self) -> str:
        rest = self.name("Rest")
        kind = self.one("unsigned", "size_t", "unsigned char")
        return f"for ({kind} {rest} = {self.integer(1)}; {rest}; {rest} &= {rest} - 1) ++{self.variable(INTEGERS)};"

    def local_array(self, depth: int) -> str:
        """An array that is filled, worked on and stored. A long one leaves few registers."""
        kind, length, item = self.one("int", "float", "float"), self.dice.choice([2, 4, 8, 8, 32]), self.name("J")
        name, space = self.name("Local"), self.one("", "", "", "__shared__ ")
        head = unrolled(item, length)
        with self.nested(item):
            index = self.one(f"(Thread + 32 * {item})", self.index(), f"({item} * K + Id)")
            guard = self.one(f"{index} < N", "true", self.test())
            fill = f"{head} {name}[{item}] = {guard} ? {self.load([kind], index)} : {self.one('0', item)};"
        store = f"{head} if ({guard}) {'A' if kind == 'int' else 'F'}[{index}] = {name}[{item}];"
        with self.nested():
            self.scope.arrays += [Array(name, kind, length)] * 4
            work = [self.statement(depth - 1) if self.chance(0.5) else self.tile_loop(name, kind, length)]
            if length <= 8 and self.chance(0.3):
                work.append(f"insert({name}, ({kind}){self.value(kind)});")
            work.append(self.statement(0))
        return "\n".join([f"{space}{kind} {name}[{length}];", fill, *work, store])

    def small_matrix(self) -> str:
        """A local matrix whose rows or columns are chosen at run time."""
        name, item, kind = self.name("Matrix"), self.name("J"), self.one("unsigned", "size_t", "short")
        rows, columns = self.dice.randint(2, 5), self.dice.randint(1, 3)

        def element() -> str:
            row = self.one(f"(unsigned){self.index()} % {rows}", f"{self.test(0)} ? 1 : {self.one('0', f'{rows - 1}')}")
            return f"{name}[{self.one(row, row, '1')}][{self.one('0', f'{columns - 1}', f'Q % {columns}')}]"

        each, place = unrolled(item, rows * columns), f"{name}[{item} / {columns}][{item} % {columns}]"
        lines = [f"{self.one('', '', 'volatile ')}{kind} {name}[{rows}][{columns}] = {{}};"]
        lines += [self.one("", *[f"{each} {place} = Bits + {item};"] * 2)]
        lines += [f"{element()} = {element()} ^ Other;" for _ in range(self.dice.randint(0, 2))]
        return "\n".join([*lines, f"Bits ^= {element()};", f"{each} Bits = Bits * 3 + {place};"])

    def tile_loop(self, array: str, kind: str, length: int) -> str:
        counter, item = self.name("I"), self.name("J")
        head = self.head(counter)
        with self.nested(counter, item):
            self.scope.arrays = [each for each in self.scope.arrays if not each.length]
            step = f"{self.one('', f'if {self.new_test(0)} ')}{array}[{item}] += {self.value(kind)};"
        inner = f"{unrolled(item, length)} {step}"
        return f"{head} {self.body([inner])}"

    def tile_copy(self) -> str:
        """Guarded loads into shared memory, as of a halo, and then a barrier."""
        lines = []
        for _ in range(self.dice.randint(1, 4)):
            tile, kind = self.dice.choice([("Tile", "int"), ("Row", "float")])
            items = [self.name("Item")] * self.chance(0.3)
            with self.nested(*items):
                self.scope.arrays = [each for each in self.scope.arrays if not each.length]
                load, test = self.load([kind], " + ".join([self.index(), *items])), self.new_test(0)
            place = f"{tile}[{self.one(*items or ['Thread', self.counter(), self.small()])} & 7]"
            edge = self.one("", f"if (Thread == {self.one('0', '0', '1', 'P')}) ")
            for item in items:
                edge = f"for (int {item} = Thread; {item} < {self.one('3', '4', '7', '8')}; {item} += 2) "
            padded = f"{place} = {test} ? {load} : {self.one('0', '0', 'K')};"
            lines.append(edge + self.one(f"{place} = {load};", padded, padded, f"if ({test}) {place} = {load};"))
            lines += [self.statement(0)] if self.chance(0.1) else []
        return "\n".join([*lines, BARRIER])

    def tile_walk(self) -> str:
        """A loop that copies a tile and works on it."""
        counter, step = self.name("I"), self.one("1", "2", "32", "P")
        head = f"for ({self.one(*WIDE)} {counter} = 0; {counter} < {self.size()}; {counter} += {step})"
        with self.nested(counter):
            work = f"Bits = Bits * 3 + Tile[{self.index()} & 7]; Real += Row[{self.index()} & 7];"
            lines = [self.tile_copy(), work, self.one("", "", self.statement(0))]
        lines.insert(self.dice.choice([0, 3, 3]), BARRIER)
        return f"{self.pragma()}{head} {self.body(lines)}"

    def views(self, depth: int) -> str:
        """Two short pieces of arrays, which are promised to lie apart for one block only."""
        arrays = [array for array in self.scope.arrays if not array.length and array.writable]
        first = self.dice.choice(arrays)
        second = self.dice.choice([array for array in arrays if array.element == first.element])
        starts = [f"{array.name} + {self.index()}" for array in (first, second)]
        views = [Array(self.name("View"), first.element, 4, checked=False) for _ in starts]
        declared = [f"{view.element} *__restrict__ {view.name}" for view in views]
        with self.nested():
            self.scope = Scope(views, self.scope.variables, self.scope.counters)
            body = self.one(self.block(0), self.fixed_loop(1), self.loop(depth))
        if self.chance(0.5) and not re.search("break|continue", body):
            text = f"[&]({', '.join(declared)}) {{\n{body}\n}}({', '.join(starts)});"
        else:
            text = f"{{ {declared[0]} = {starts[0]}; {declared[1]} = {starts[1]};\n{body}\n}}"
        return f"if (areApart({', '.join(starts)})) {text}"

    def chosen_array(self, depth: int) -> str:
        """A pointer into one of two arrays, which may be in different state spaces."""
        first = self.writable()
        second = self.dice.choice(
            [each for each in self.scope.arrays if each.element == first.element and each.writable]
        )
        name, kind = self.name("Chosen"), first.element
        choice = self.one(
            f"{kind} *{name} = {self.test()} ? {first.name} : {second.name};",
            f"{kind} *{name}Of[] = {{{first.name}, {second.name}}}, *{name} = {name}Of[{self.index()} & 1];",
            f"__shared__ {kind} *{name}Of[2]; {name}Of[0] = {first.name}; {name}Of[1] = {second.name};\n"
            f"{kind} *{name} = {name}Of[{self.index()} & 1];",
        )
        with self.nested():
            self.scope.arrays += [Array(name, kind, min(first.length or 8, second.length or 8), checked=False)] * 6
            return f"{{ {choice}\n{self.block(depth - 1)}\n}}"

    def records(self, depth: int) -> str:
        """Copies of the kernel's struct parameter."""
        name = self.name("Copy")
        chosen = [f"{name}[{self.one('0', '1', f'{self.index()} & 1')}]" for _ in range(3)]
        with self.nested():
            self.scope.arrays += fields(chosen[0]) + fields(chosen[1])
            work = self.block(depth - 1)
        copy = self.one("", f"if ({self.test()}) ") + f"Given = {chosen[2]};"
        return f"Record {name}[2] = {{Given, {self.one('Given', '{}', '{{N, P}, {X}}')}}};\n{work}\n{copy}"

    def call(self, depth: int) -> str:
        """A function that takes and returns a struct, and reaches the kernel's variables through pointers."""
        body = self.block(depth - 1)
        if re.search("break|continue|return", body):
            return body
        mark = self.one("", *["__attribute__((noinline))"] * 2)
        return f"Given = [&](Record Given, {self.one(*INTEGERS)} K) {mark} {{\n{body}\nreturn Given;\n}}(Given, K);"

    def statement(self, depth: int) -> str:
        deep, inside = int(depth > 0), int(bool(self.scope.counters))
        has_pointers = any(not array.length for array in self.scope.arrays)
        loops = deep * (3 - len(self.scope.counters[:3]))
        return self.weighted(
            (4 + 16 * inside, self.assignment),
            (5 * deep, lambda: self.branch(depth)),
            (5 * loops, lambda: self.loop(depth)),
            (3 * loops, lambda: self.fixed_loop(depth)),
            (1 * loops, self.stream),
            (1 * loops, self.column),
            (1 * loops * has_pointers, self.own_list),
            (1 * loops, self.recurrence),
            (2 * loops, self.march),
            (1 * loops * has_pointers, self.planes),
            (1 * loops, self.all_but_one),
            (1 * loops, self.tile_counter),
            (2 * has_pointers, self.small_value),
            (2 * has_pointers, self.small_arithmetic),
            (2 * has_pointers, self.byte_products),
            (2, self.choices),
            (2, self.small_matrix),
            (3 * deep * has_pointers, self.quotients),
            (2 * deep * has_pointers, self.series),
            (2 * deep * has_pointers, self.guarded_run),
            (1 * loops, self.sum_in_memory),
            (4 * deep * (1 - inside) * has_pointers, lambda: self.local_array(depth)),
            (1 * deep, self.bit_loop),
            (2 * inside, lambda: f"if ({self.test()}) {self.one('break', 'continue', 'return')};"),
            (1 * has_pointers, lambda: f"atomicAdd(&A[{self.index()}], (int){self.integer(1)});"),
            (self.meets * (4 + 8 * inside), lambda: BARRIER),
            (self.meets * 4, lambda: "\n".join([self.assignment(), BARRIER, self.assignment(), BARRIER])),
            (6 * self.meets * deep * has_pointers, self.tile_copy),
            (6 * self.meets * loops * has_pointers, self.tile_walk),
            (15 * deep * self.alone * has_pointers, lambda: self.views(depth)),
            (2 * deep, lambda: self.chosen_array(depth)),
            (5, self.neighbours),
            (4 * (1 - inside), self.stencil),
            (3 * self.meets * has_pointers, self.lone_thread),
            (1 * deep, lambda: self.records(depth)),
            (2 * deep, lambda: self.call(depth)),
            (1 * deep, lambda: self.switch(depth)),
            (1, self.swap),
            (2, self.either_test),
            (2 * has_pointers, self.packet),
        )

"""Random expressions, of the shapes that kernels have and that the backend's passes look for."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

WIDE = ["int", "int", "int", "unsigned", "unsigned", "long long", "size_t"]
INTEGERS = [*WIDE, *WIDE, "short", "unsigned short", "signed char", "unsigned char"]
REALS = ["float", "float", "double"]


@dataclass
class Array:
    name: str
    element: str
    length: int = 0  # A power of two, or zero for a pointer.
    writable: bool = True
    checked: bool = True  # Whether the host notices an index past the length.


@dataclass
class Scope:
    """What a statement may name. Indices and tests are kept so that later ones can repeat them."""

    arrays: list[Array]
    variables: dict[str, str]
    counters: list[str] = field(default_factory=list)
    indices: list[str] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)

    def inner(self) -> Scope:
        return Scope([*self.arrays], {**self.variables}, [*self.counters], [*self.indices], [*self.tests])


class Expressions:
    """Nothing here avoids undefined behaviour for certain: a trial that meets any is dropped."""

    def __init__(self, dice: random.Random, scope: Scope) -> None:
        self.dice = dice
        self.scope = scope

    def one(self, *choices: str) -> str:
        return self.dice.choice(choices)

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def weighted(self, *choices: tuple[int, Callable[[], str]]) -> str:
        weights, makers = zip(*choices)
        return str(self.dice.choices(makers, weights)[0]())

    def small(self) -> str:
        return self.one("1", "1", "2", "3", "4", "5", "7", "8", "16", "31", "32", "33", "64")

    def size(self) -> str:
        return self.one("N", "N", "N", "K", "K", "P", "Q", "W", "Z")

    def counter(self) -> str:
        counters = self.scope.counters
        if counters and self.chance(0.85):
            return counters[-1] if self.chance(0.6) else self.dice.choice(counters)
        return self.one("Thread", "Id", "Id", "threadIdx.x", "blockIdx.x")

    def divisor(self) -> str:
        return self.one(self.small(), self.size())

    def new_index(self, depth: int) -> str:
        def part() -> str:
            return self.new_index(depth - 1)

        def rejoined() -> str:
            whole, divisor = part(), self.divisor()
            return f"({whole} / {divisor} * {self.one(divisor, divisor, self.size())} + {whole} % {divisor})"

        def padded() -> str:
            whole = f"({self.counter()} + {self.one('32', '64', '-32', '16')} * {self.counter()})"
            return f"({whole} + {self.one(f'{whole} / 32', f'({whole} >> 5)', f'{whole} % 16')})"

        if depth <= 0:
            return self.counter()
        return self.weighted(
            (10, self.counter),
            (6, lambda: f"({part()} {self.one('+', '+', '-')} {self.divisor()})"),
            (4, lambda: f"({part()} + {part()})"),
            (6, lambda: f"({part()} * {self.divisor()} + {self.one(part(), self.size())})"),
            (2, lambda: f"({self.size()} - {part()})"),
            (3, lambda: f"({part()} {self.one('/', '%')} {self.divisor()})"),
            (2, lambda: f"({part()} {self.one('&', '|', '^', '& ~')} {self.one('1', '3', '7', '31')})"),
            (2, lambda: f"({part()} {self.one('>>', '<<')} {self.one('1', '2', '5')})"),
            (3, lambda: f"(({self.one(*INTEGERS)}){part()})"),
            (1, lambda: f"({self.load(['int'], part())} & 31)"),
            (1, lambda: f"{self.one('least', 'most')}({part()}, {self.divisor()})"),
            (1, lambda: f"least(most({part()}, 0), {self.divisor()})"),
            (2, lambda: self.one("({} - 1 - {})", "({} - {} - 1)").format(self.one(self.size(), part()), part())),
            (1, rejoined),
            (1, padded),
        )

    def index(self) -> str:
        known = self.scope.indices
        if known and self.chance(0.55):
            old = known[-1] if self.chance(0.6) else self.dice.choice(known)
            return old if self.chance(0.6) else f"({old} {self.one('+', '+', '-')} {self.one('1', self.divisor())})"
        known.append(self.new_index(self.dice.choice([0, 1, 1, 2, 2, 3])))
        return known[-1]

    def element(self, array: Array, index: str) -> str:
        if array.length and (not array.checked or self.chance(0.7)):
            index = f"{index} & {array.length - 1}"
        if not array.length and self.chance(0.1):
            return self.member(array, index)
        return f"{array.name}[{index}]"

    def member(self, array: Array, index: str) -> str:
        """An element of the array as seen in rows or packets."""
        length = self.dice.choice([2, 2, 3, 4, 4])
        item = self.dice.choice([0, self.dice.randrange(length)])
        if length == 3 or self.chance(0.3):
            return f"(({array.element} (*)[{length}]){array.name})[{index}][{item}]"
        return f"((Packet<{array.element}, {length}> *){array.name})[{index}].Items[{item}]"

    def load(self, types: Sequence[str], index: str) -> str:
        arrays = [array for array in self.scope.arrays if array.element in types]
        return self.element(self.dice.choice(arrays), index) if arrays else index

    def variable(self, types: Sequence[str]) -> str:
        return self.one(*(name for name, kind in self.scope.variables.items() if kind in types))

    def new_test(self, depth: int) -> str:
        def inside() -> str:
            index, size = self.index(), self.size()
            return self.one(f"({index} >= 0 && {index} < {size})", f"({index} < 0 || {index} >= {size})")

        order = self.one("<", "<", "<", "<=", ">", ">=", "==", "!=")
        return self.weighted(
            (6, lambda: f"({self.index()} {order} {self.divisor()})"),
            (2, lambda: f"({self.size()} {order} {self.divisor()})"),
            (2, inside),
            (1, lambda: f"(({self.index()} & {self.one('1', '2', '3')}) != 0)"),
            (3, lambda: f"({self.integer(depth - 1)} {order} {self.integer(0)})"),
            (2, lambda: f"({self.real(depth - 1)} {order} {self.real(0)})"),
            (1, lambda: f"({self.one('0.1f', '0.7f')} * ({self.counter()} & 3) {order} {self.one('0.1', '0.7')})"),
            (3 * (depth > 0), lambda: f"({self.test(depth - 1)} {self.one('&&', '&&', '||')} {self.test(depth - 1)})"),
        )

    def test(self, depth: int = 1) -> str:
        if self.scope.tests and self.chance(0.4):
            return self.one("", "", "", "!") + self.dice.choice(self.scope.tests)
        test = self.new_test(depth)
        self.scope.tests.append(test)
        return test

    def integer(self, depth: int) -> str:
        def part() -> str:
            return self.integer(depth - 1)

        def long_division() -> str:
            kind, zeros = self.one("__int128", "unsigned __int128"), self.one(part(), str(self.dice.randrange(128)))
            return f"divideLong<{kind}>({part()}, {self.divisor()}, {zeros})"

        extremes = ["-1", "255", "65535", "0x7fffffff", "0x80000000u", "0x9e3779b9u", "0x100000001ll"]
        deep = int(depth > 0)
        return self.weighted(
            (8, lambda: self.load(INTEGERS, self.index())),
            (4, lambda: self.variable(INTEGERS)),
            (2, self.index),
            (2, lambda: self.one(self.small(), self.size(), *self.dice.sample(extremes, 1))),
            (10 * deep, lambda: f"({part()} {self.one('+', '+', '-', '*', '^', '&', '|')} {part()})"),
            (3 * deep, lambda: f"({part()} {self.one('/', '%')} {self.one(self.divisor(), 'W', 'Z')})"),
            (1 * deep, long_division),
            (1 * deep, lambda: f"({part()} {self.one('>>', '<<')} ({self.one(self.small(), part())} & 31))"),
            (2 * deep, lambda: f"(({self.one(*INTEGERS)}){part()})"),
            (3 * deep, lambda: f"({self.test(depth - 1)} ? {part()} : {self.one('0', part())})"),
            (1 * deep, lambda: f"{self.one('least', 'most')}({part()}, {part()})"),
            (1 * deep, lambda: f"(({self.one(*INTEGERS)})({part()} >> {self.one('4', '8', '16', '24')}))"),
            (1 * deep, lambda: f"((unsigned){part()} << {self.one('8', '16', '24')} | (unsigned char){part()})"),
            (1 * deep, lambda: f"((long long){part()} * {part()} >> {self.one('16', '31', '32')})"),
            (
                1 * deep,
                lambda: f"(({self.one(*WIDE)}){part()} * Z % {self.one('10', '977', '2147483647', '3000000000')})",
            ),
            (1 * deep, lambda: f"abs((int){part()} - (int){part()})"),
            (1 * deep, lambda: f"((int){self.real(depth - 1)})"),
        )

    def real(self, depth: int) -> str:
        def part() -> str:
            return self.real(depth - 1)

        def polynomial() -> str:
            return f"((Real * X + {self.small()}) * Second {self.one('+', '-')} {self.small()}) * Real * X"

        def signed() -> str:
            number = part()
            return f"({self.test(0)} ? -({number}) : {number})"

        deep = int(depth > 0)
        return self.weighted(
            (8, lambda: f"(({self.one(*REALS)}){self.load(REALS, self.index())})"),
            (4, lambda: self.variable(REALS)),
            (2, lambda: self.one("X", "X", "0.0f", "0.1f", "2.0f", "-1.0", "0.3")),
            (2, lambda: f"(({self.one(*REALS)}){self.one(self.counter(), self.integer(depth - 1))})"),
            (10 * deep, lambda: f"({part()} {self.one('+', '+', '+', '-', '*', '*', '/')} {part()})"),
            (3 * deep, lambda: f"({self.test(depth - 1)} ? {part()} : {self.one('0.0f', part())})"),
            (2 * deep, lambda: f"{self.one('sqrtf', 'floorf', 'rintf', 'fabsf')}({part()})"),
            (1 * deep, lambda: f"fmodf({self.one('X', part())}, 2.5f)"),
            (1 * deep, signed),
            (1 * deep, lambda: f"({part()} > {self.one('X', '0')} ? {polynomial()} : {polynomial()})"),
        )

    def value(self, kind: str) -> str:
        depth = self.dice.choice([0, 1, 1, 2])
        return self.real(depth) if kind in REALS else self.integer(depth)

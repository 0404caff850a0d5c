"""Random arithmetic on bytes and shorts."""

from __future__ import annotations

from collections.abc import Callable

from .expressions import Expressions

BYTES = ["signed char", "unsigned char"]
SMALL = [*BYTES, "short", "unsigned short"]


class SmallIntegers(Expressions):
    def bytes_of_word(self) -> list[str]:
        """Four bytes, mostly of one kind: constants, or loaded alone or together."""
        kind, index = self.one(*BYTES), self.index()
        places = self.dice.choice([[0, 1, 2, 3], [0, 1, 2, 3], self.dice.choices(range(4), k=4)])
        first = self.dice.choice([0, 4])
        make = self.dice.choice(
            [
                lambda place: self.one("1", "2", "3", "77", "127", "128", "255", "-1", "-128"),
                lambda place: f"U[{index} + {5 * place}]",
                lambda place: f"((Packet<unsigned char, 4> *)U)[{index}].Items[{place}]",
                lambda place: f"((Packet<unsigned char, 8> *)U)[{index}].Items[{first + place}]",
                lambda place: f"(Bits * 0x9e3779b9u >> {8 * place})",
                lambda place: f"(A[{index}] * 0x85ebca6bu >> {8 * place})",
                lambda place: f"(Z * 0x9e3779b97f4a7c15 >> {8 * (first + place)})",
            ]
        )
        makers: list[Callable[[int], str]] = [make] * 7 + [lambda place: f"(Bits >> {4 * place + 8})"]
        return [f"({self.one(*[kind] * 15, *BYTES)}){self.dice.choice(makers)(place)}" for place in places]

    def byte_products(self) -> str:
        terms = []
        for _ in range(self.dice.randint(1, 3)):
            pairs = [*zip(self.bytes_of_word(), self.bytes_of_word())][: self.dice.choice([2, 3, 4, 4, 4])]
            terms += [f"{left} * {right}" for left, right in pairs]
        if self.chance(0.3):
            self.dice.shuffle(terms)
        return f"Bits {self.one('+=', '^=')} {' + '.join(terms)};"

    def small_term(self, kind: str, depth: int) -> str:
        def part() -> str:
            return self.small_term(self.one(kind, kind, kind, *SMALL), depth - 1)

        if depth <= 0:
            loaded = f"{'U' if kind in BYTES else 'H'}[{self.index()}]"
            return f"({kind}){self.one(loaded, loaded, '(Bits * 0x9e3779b9u >> 9)', '100', '-3', '0x8080')}"
        limit = 127 if kind in BYTES else 32767
        term = self.weighted(
            (3, lambda: f"{self.one('least', 'most')}({part()}, {part()})"),
            (2, lambda: f"abs({part()}{self.one('', f' - {part()}')})"),
            (2, lambda: f"(({part()} + {part()}{self.one('', ' + 1')}) >> 1)"),
            (1, lambda: f"({part()} >> {self.one('2', '7')})"),
            (2, lambda: f"most(least({part()} {self.one('+', '-')} {part()}, {limit}), -{limit} - 1)"),
            (3, lambda: f"({part()} {self.one('+', '-', '&', '|', '^')} {part()})"),
            (1, lambda: f"({part()} {self.one('<', '>', '==')} {part()} ? {part()} : {part()})"),
        )
        return self.one("", f"({kind})") + term

    def small_arithmetic(self) -> str:
        kind = self.one(*SMALL)
        first, second = (self.small_term(kind, self.dice.randint(0, 3)) for _ in range(2))
        return self.one(
            f"Bits ^= {first};",
            f"Long ^= (long long){first} * {second};",
            f"Bits += (unsigned){first} * {second};",
            f"{'U' if kind in BYTES else 'H'}[{self.index()}] = {first};",
        )

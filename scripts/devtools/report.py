"""Prints results as Markdown tables, and draws them as an SVG bar chart."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape

COLOURS = ("#76797d", "#b4b8bd", "#1f6fd0", "#1a9e5c")


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells]
    lines.insert(1, "|" + "|".join("-" * (width + 2) for width in widths) + "|")
    return "\n".join(lines)


def bar_chart(title: str, groups: Mapping[str, Mapping[str, float]]) -> str:
    """Draws seconds by group and series. Each group has its own scale, and its first bar is the baseline."""
    series = list(dict.fromkeys(name for bars in groups.values() for name in bars))
    shapes = [f'<text x="16" y="28" font-size="15" font-weight="bold">{escape(title)}</text>']
    y = 40
    for group, bars in groups.items():
        y += 24
        shapes.append(f'<text x="16" y="{y}" font-weight="bold">{escape(group)}</text>')
        baseline = next(iter(bars.values()))
        for index, (name, seconds) in enumerate(bars.items()):
            y += 20
            width = max(1, round(400 * seconds / max(bars.values())))
            colour = COLOURS[series.index(name) % len(COLOURS)]
            ratio = f" ({baseline / seconds:.1f}\N{MULTIPLICATION SIGN})" if index else ""
            shapes += [
                f'<text x="200" y="{y}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="208" y="{y - 12}" width="{width}" height="15" fill="{colour}"/>',
                f'<text x="{214 + width}" y="{y}">{seconds:.3g} s{ratio}</text>',
            ]
        y += 6
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{y + 12}" '
            'font-family="sans-serif" font-size="13" fill="#1f2328">',
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )

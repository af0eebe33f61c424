#!/usr/bin/env python3
"""chart.py [RESULTS.tsv [CHART.svg]]

Draws the one-thread figures of a peer run as bars, by default from target/peers.tsv to docs/performance.svg.
"""

import csv
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCENARIOS = {
    "crowd": "1,000 characters, one clip",
    "crowd_blend": "1,000 characters, three layers",
    "crowd_layered": "1,000 skinned characters, four layers",
    "props": "50,000 looping tweens",
    "tree_all": "100,000 nodes, all moved",
    "hud": "50,000 elements, half driven",
    "signals": "50,000 lamps",
}
COLORS = {"anim": "#1f6feb", "plain": "#6e7781", "bevy_tweening": "#afb8c1", "bevy": "#afb8c1"}
MARGIN, LABEL_WIDTH, BAR_WIDTH, FIGURE_WIDTH, ROW = 20, 110, 440, 170, 22


def read(path: Path) -> dict[str, dict[str, float]]:
    """Returns ns per target on one thread, by scenario and engine."""
    times: dict[str, dict[str, float]] = {}
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["threads"] == "1":
                times.setdefault(row["scenario"], {})[row["engine"]] = float(row["ns_per_target"])
    return times


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {style}>{words}</text>'


def bars(top: int, times: dict[str, float]) -> list[str]:
    """Returns one row for each engine, on a linear scale that the slowest fills."""
    left, rows = MARGIN + LABEL_WIDTH, []
    for index, engine in enumerate(engine for engine in COLORS if engine in times):
        y, ns = top + index * ROW, times[engine]
        width = BAR_WIDTH * ns / max(times.values())
        figure = f"{ns:,.0f} ns" if ns >= 100 else f"{ns:.1f} ns"
        if engine != "anim":
            figure += f" ({ns / times['anim']:.1f}x anim)"
        rows.append(
            text(left - 8, y + 13, engine, 'text-anchor="end"')
            + f'<rect x="{left}" y="{y}" width="{width:.1f}" height="{ROW - 5}" fill="{COLORS[engine]}"/>'
            + text(left + width + 6, y + 13, figure)
        )
    return rows


def draw(times: dict[str, dict[str, float]]) -> str:
    shown = [scenario for scenario in SCENARIOS if scenario in times]
    if not shown:
        raise ValueError(f"the results hold none of {', '.join(SCENARIOS)}")
    title = "Median tick per target on one thread (shorter is faster; each group has its own scale)"
    parts, y = [text(MARGIN, MARGIN + 10, title, 'font-size="15"')], MARGIN + 2 * ROW
    for scenario in shown:
        rows = bars(y + 8, times[scenario])
        parts += [text(MARGIN, y, f"{scenario}: {SCENARIOS[scenario]}", 'font-weight="bold"'), *rows]
        y += (len(rows) + 1) * ROW + 10
    width, height = 2 * MARGIN + LABEL_WIDTH + BAR_WIDTH + FIGURE_WIDTH, y - 10
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="13" fill="#1f2328"><title>{title}</title>'
        '<rect width="100%" height="100%" fill="#ffffff"/>'
    )
    return "\n".join([head, *parts, "</svg>\n"])


def main(arguments: list[str]) -> int:
    if len(arguments) > 2 or "--help" in arguments:
        print(__doc__)
        return 0 if "--help" in arguments else 1
    results = Path(arguments[0]) if arguments else ROOT / "target/peers.tsv"
    chart = Path(arguments[1]) if len(arguments) == 2 else ROOT / "docs/performance.svg"
    try:
        chart.write_text(draw(read(results)), encoding="utf-8")
    except KeyError as missing:
        print(f"error: {results} lacks {missing}", file=sys.stderr)
        return 1
    except (OSError, TypeError, ValueError, ZeroDivisionError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Draws the benchmark's rates as bars, from the JSON that it wrote.

plot.py FIGURES.json PICTURE    the picture's name ends in .svg or .png
"""

import json
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

COLOURS = {
    "Courant": "#d1495b",
    "Devito": "#30638e",
    "pystencils": "#00798c",
    "py-pde": "#edae49",
    "plain C": "#9aa0a6",
}
PANEL_INCHES = (4.6, 1.7)


def draw_race(panel: Any, race: dict[str, Any]) -> None:
    rates = {name: rate / 1e9 for name, rate in {"Courant": race["rate"], **race["peer_rates"]}.items()}
    bars = panel.barh(list(rates), list(rates.values()), color=[COLOURS[name] for name in rates])
    panel.bar_label(bars, fmt="%#.3g", padding=3, fontsize=9)
    title = f"{race['workload']}: {race['ratio']:.2f} times {race['fastest_peer']}"
    panel.set_title(title, loc="left", fontsize=10, fontweight="bold")
    panel.set(xlim=(0, 1.15 * max(rates.values())), ylim=(len(COLOURS) - 0.5, -0.5), xticks=[])
    panel.tick_params(length=0, labelsize=9)
    panel.spines[:].set_visible(False)


def plot(figures_file: Path, picture: Path) -> None:
    figures = json.loads(figures_file.read_text())
    races = figures["races"]
    columns = min(2, len(races))
    rows = -(-len(races) // columns)
    figure = Figure(figsize=(columns * PANEL_INCHES[0], rows * PANEL_INCHES[1] + 0.6), layout="constrained")
    for number, race in enumerate(races, start=1):
        draw_race(figure.add_subplot(rows, columns, number), race)
    machine = f"{figures['processor']}, {figures['threads']} threads"
    figure.suptitle(f"$10^9$ cell updates a second\n{machine}; each panel has its own scale", fontsize=10)
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    plot(Path(sys.argv[1]), Path(sys.argv[2]))

"""The results as a picture: a panel for each row that was timed."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benches.findings import Line
from benches.table import TITLES

COLOURS = {
    "ours": "tab:blue",
    "ours, CLI": "tab:cyan",
    "cua-driver": "tab:orange",
    "xa11y": "tab:red",
    "pyatspi": "tab:brown",
    "python -c pass": "tab:gray",
    "1,000 rows": "tab:cyan",
}


def draw(lines: list[Line], path: Path) -> bool:
    """False if nothing was timed."""
    panels = {row: found for row in TITLES if (found := [x for x in lines if x.row == row and x.ours])}
    if not panels:
        return False
    figure = Figure(figsize=(12, 2.9 * len(panels)), layout="constrained")
    for axes, (row, members) in zip(
        figure.subplots(len(panels), squeeze=False).flat, panels.items(), strict=True
    ):
        axes.set_title(TITLES[row], loc="left")
        (_memory if row == "memory" else _latencies)(axes, members)
    figure.savefig(path, dpi=110)
    return True


def _latencies(axes: Axes, lines: list[Line]) -> None:
    names = list(dict.fromkeys(series.name for line in lines for series in line.ours + line.peers))
    width, legend = 0.8 / len(names), {}
    for place, line in enumerate(lines):
        for series in line.ours + line.peers:
            x = place - 0.4 + width * (names.index(series.name) + 0.5)
            if not series.ms:
                failure = f"{series.name}: {series.failure.partition(':')[0]}"
                axes.text(
                    x, 0.03, failure, rotation=90, ha="center", size=7, transform=axes.get_xaxis_transform()
                )
                continue
            whisker = [[0], [series.p95 - series.median]]
            bar = axes.bar(x, series.median, width, yerr=whisker, color=COLOURS.get(series.name, "tab:blue"))
            axes.bar_label(bar, [f"{series.median:,.{0 if series.median >= 10 else 1}f}"], size=7)
            legend[series.name] = bar
    axes.set(yscale="log", ylabel="median ms, whisker to p95", xlim=(-0.5, len(lines) - 0.5))
    axes.margins(y=0.2)
    axes.set_xticks(range(len(lines)), [line.subject for line in lines], size=9)
    axes.legend(legend.values(), legend.keys(), loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)


def _memory(axes: Axes, lines: list[Line]) -> None:
    megabytes = lines[0].data["megabytesByStep"]
    axes.plot(megabytes.keys(), megabytes.values())
    axes.set(xlabel="steps", ylabel="resident MB", ylim=(0, 1.2 * max(megabytes.values())))

"""One offline page with every table, its bars, and the pictures of each row's first run."""

import base64
import gzip
import json
from html import escape
from pathlib import Path
from string import Template

from plotly.offline import get_plotlyjs
from results import Figure
from tables import Table


def plain(text: str) -> str:
    """plotly.js reads tags in its labels."""
    return escape(text, quote=False)


def bars(table: Table, heading: str) -> Figure:
    """A group for each choice of the first axis, with a bar for each combination of the rest."""
    traces: dict[str, Figure] = {}
    for row, _, cells in table.lines:
        group, *rest = [plain(label) for label in row.labels.values()] or [""]
        name, cell = ", ".join(rest), cells[heading]
        trace = traces.setdefault(
            name, {"type": "bar", "name": name, "x": [], "y": [], "error_y": {"array": []}}
        )
        trace["x"].append(group)
        trace["y"].append(cell.mean if cell.values else None)
        trace["error_y"]["array"].append(cell.margin)
    axis = {"type": "category", "title": {"text": plain("".join(table.axes[:1]))}}
    layout = {"title": {"text": plain(heading)}, "xaxis": axis}
    return {"data": list(traces.values()), "layout": layout}


class Page:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.figures: dict[str, int] = {}  # Packed, since experiments share runs.

    def add_figures(self, figures: list[Figure]) -> None:
        for figure in figures:
            packed = gzip.compress(json.dumps(figure, separators=(",", ":")).encode(), 6, mtime=0)
            index = self.figures.setdefault(base64.b64encode(packed).decode(), len(self.figures))
            self.parts.append(f'<figure data-index="{index}"></figure>')

    def add(self, table: Table, measured: dict[Path, Figure]) -> None:
        experiment = table.experiment
        self.parts += [
            f"<h2>{escape(experiment.title)}</h2><p>{escape(experiment.about)}</p>",
            table.formatted("html"),
        ]
        if not experiment.is_long:
            self.add_figures([bars(table, heading) for heading in list(table.columns())[:2]])
        for row, results in zip(experiment.rows, table.results, strict=True):
            if results and (experiment.figures or measured):
                label = ", ".join(map(": ".join, row.labels.items())) or "Pictures"
                self.parts.append(f"<details><summary>{escape(label)}</summary>")
                first = results[0]
                self.add_figures([measured[first.folder]] if first.folder in measured else [])
                self.add_figures(first.figures(experiment.figures) if experiment.figures else [])
                self.parts.append("</details>")

    def html(self, legend: str) -> str:
        return Template((Path(__file__).parent / "page.html").read_text()).substitute(
            legend=escape(legend),
            body="\n".join(self.parts),
            figures=json.dumps(list(self.figures)),
            plotly=get_plotlyjs(),
        )

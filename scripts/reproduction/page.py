"""One offline page: the verdicts, a list of contents, and each table with its figures.

The figures are scripts in a folder beside it, and a browser reads each only when it comes into view.
"""

import json
import os
import re
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from documents import Node
from experiments import SHIPPED
from plotly.offline import get_plotlyjs
from results import Figure, Result
from runs import digest, write
from tables import Table
from verdicts import overall, tally

REPORT_FILES = SHIPPED.parent / "report"


def plain(text: str) -> str:
    """plotly.js reads tags in its labels."""
    return escape(text, quote=False)


def bars(table: Table, heading: str) -> Figure:
    """A group for each choice of the first axis, with a bar for each combination of the rest."""
    traces: dict[str, Figure] = {}
    for row, results, cells in table.lines:
        group, *rest = [plain(label) for label in row.labels.values()] or [""]
        name, cell = ", ".join(rest), cells[heading]
        empty = {"x": [], "y": [], "error_y": {"array": []}, "text": [], "textposition": "outside"}
        trace = traces.setdefault(name, {"type": "bar", "name": name, **empty})
        trace["x"].append(group)
        trace["y"].append(cell.mean if cell.values else None)
        trace["error_y"]["array"].append(cell.margin)
        trace["text"].append("✗" if any(result.has_failed for result in results) else "")
    totals = {cells[heading].total for *_, cells in table.lines} - {None}
    of_total = f", of {' or '.join(sorted(f'{total:.0f}' for total in totals))}" if totals else ""
    is_marked = any(any(trace["text"]) for trace in traces.values())
    note = "Means over the seeds, with 95% intervals." + " ✗ marks a failed run." * is_marked
    layout = {
        "title": {
            "text": plain(f"{table.experiment.title}: {heading}"),
            "subtitle": {"text": note},
        },
        "xaxis": {
            "type": "category",
            "title": {"text": plain("".join(table.axes[:1]) or "All runs")},
        },
        "yaxis": {
            "title": {"text": plain(heading + of_total)},
            "rangemode": "nonnegative" if totals else "tozero",
        },
        "legend": {"title": {"text": plain(", ".join(table.axes[1:]))}},
    }
    return {"data": list(traces.values()), "layout": layout}


def html_table(table: Table) -> str:
    def cell(text: str) -> str:
        ours, paper, theirs = escape(text).partition(" (paper: ")
        return (
            f"<td>{ours}<small>paper: {theirs[:-1]}</small></td>" if paper else f"<td>{ours}</td>"
        )

    headings, *rows = table.texts()
    lines = ["".join(f"<th>{escape(heading)}</th>" for heading in headings)]
    lines += ["".join(map(cell, row)) for row in rows]
    return "<table>" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"


def terms_in(table: Table) -> str:
    """What a reader who has read neither paper needs for this table."""
    experiment = table.experiment
    cells = [text for line in table.texts() for text in line]
    words = "\n".join([experiment.title, experiment.about, *cells])
    terms = [
        f"<tr><th>{escape(term)}</th><td>{escape(meaning.text())}</td></tr>"
        for term, meaning in Node.read(SHIPPED / "terms.yaml").entries().items()
        if re.search(rf"\b{re.escape(term)}\b", words, re.IGNORECASE)
    ]
    return (
        f"<details><summary>What the terms mean</summary><table>{''.join(terms)}</table></details>"
    )


class Page:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.contents: list[str] = []
        self.sections: list[str] = []
        self.verdicts: dict[str, str] = {}  # By folder, since experiments share runs.
        self.files = {"plotly.min.js"}
        (out / "figures").mkdir(exist_ok=True)

    def figures(self, figures: list[Figure]) -> str:
        """Writes their files, and returns their places on the page."""
        cards = []
        for figure in figures:
            script = f"document.currentScript.figure = {json.dumps(figure, separators=(',', ':'))};"
            name = f"{digest(script)}.js"
            if name not in self.files:
                self.files.add(name)
                write(self.out / "figures" / name, script)
            cards.append(f'<div class="card"><figure data-file="figures/{name}"></figure></div>')
        return "".join(cards)

    def run_list(self, results: list[Result]) -> str:
        items = []
        for seed in results:
            folder = os.path.relpath(seed.folder, self.out)
            link = f'<a href="{quote(folder)}/report.html">{escape(folder)}</a>'
            items.append(f"<li>{link}: <b>{seed.verdict}</b>. {escape(seed.reasons)}</li>")
        return f"<ul>{''.join(items)}</ul>"

    def add(
        self, table: Table, measured: dict[Path, Figure], verdicts: dict[str, str], is_alone: bool
    ) -> None:
        """`verdicts` has every run that the table should have."""
        experiment = table.experiment
        anchor, title = f"experiment-{len(self.sections) + 1}", escape(experiment.title)
        self.verdicts |= verdicts
        self.contents.append(
            f'<tr><td><a href="#{anchor}">{title}</a></td><td>{escape(experiment.name)}</td>'
            f'<td class="{overall(verdicts.values())}">{tally(verdicts.values())}</td></tr>'
        )
        parts = [
            f'<details class="experiment" id="{anchor}"{" open" * is_alone}>',
            f"<summary><h2>{title}</h2></summary>",
            f"<p>{escape(experiment.about)} {escape(table.note_on_paper())}</p>",
            html_table(table),
            terms_in(table),
        ]
        if not experiment.is_long:
            parts.append(self.figures([bars(table, name) for name in list(table.columns())[:2]]))
        parts.append("<p>Each row's runs, and the pictures of its first:</p>")
        for row, results in zip(experiment.rows, table.results, strict=True):
            if not results:
                continue
            label = ", ".join(map(": ".join, row.labels.items())) or "All runs"
            first = results[0]
            parts += [
                f"<details><summary>{escape(label)}</summary>",
                self.run_list(results),
                self.figures([measured[first.folder]] if first.folder in measured else []),
                self.figures(first.figures(experiment.figures) if experiment.figures else []),
                "</details>",
            ]
        self.sections.append("\n".join([*parts, "</details>"]))

    def write(self, legend: str) -> None:
        write(self.out / "figures" / "plotly.min.js", get_plotlyjs())
        html = Template((Path(__file__).parent / "page.html").read_text()).substitute(
            style=(REPORT_FILES / "page.css").read_text(),
            status=overall(self.verdicts.values()),
            runs=len(self.verdicts),
            tally=tally(self.verdicts.values()),
            legend=escape(legend),
            contents="\n".join(self.contents),
            sections="\n".join(self.sections),
            figures=(REPORT_FILES / "figures.js").read_text(),
        )
        write(self.out / "index.html", html)
        for file in (self.out / "figures").glob("[0-9a-f]" * len(digest()) + ".js"):
            if file.name not in self.files:
                file.unlink(missing_ok=True)

"""Writes the tables of the runs that have finished, in every format."""

from pathlib import Path

from experiments import Experiment
from measures import MEASURES
from page import Page
from results import Result
from runs import Run, is_finished, write
from tables import Table, csv_text, markdown_text

LEGEND = "A cell is the mean over the seeds, ± half of its 95% interval by Student's t."
QUICK = "These runs were cut short by --quick. Their figures mean nothing."

Plan = list[tuple[Experiment, list[list[Run]]]]  # Each row's runs.


def publish(plan: Plan, out: Path, is_quick: bool) -> list[str]:
    """Prints the tables too. Returns their faults."""
    legend = QUICK if is_quick else LEGEND
    page, sections, faults = Page(), ["# Results", legend], []
    (out / "tables").mkdir(exist_ok=True)
    for experiment, runs in plan:
        rows = list(zip(experiment.rows, runs, strict=True))
        results = [
            [Result.read(out / r.folder, row.starts) for r in own if is_finished(out / r.folder)]
            for row, own in rows
        ]
        every = [result for own in results for result in own]
        drawn = MEASURES[experiment.measure](every) if experiment.measure and every else []
        table = Table(experiment, results)
        page.add(
            table, {result.folder: figure for result, figure in zip(every, drawn, strict=False)}
        )
        faults += table.faults()

        index = csv_text(
            [[*table.axes, "seed", "folder"]]
            + [[*row.labels.values(), i, r.folder] for row, own in rows for i, r in enumerate(own)]
        )
        files = {".csv": table.csv(), ".md": table.markdown(), ".tex": table.latex()}
        for suffix, content in (files | {".runs.csv": index}).items():
            write(out / "tables" / (experiment.name + suffix), content)
        sections += [f"## {markdown_text(experiment.title)}", markdown_text(experiment.about)]
        sections.append(files[".md"])
        print(f"{experiment.title}\n\n{table.formatted('simple')}\n")
    write(out / "results.md", "\n\n".join(sections))
    write(out / "index.html", page.html(legend))
    print(f"{legend}\nResults are in {out / 'index.html'}")
    return faults

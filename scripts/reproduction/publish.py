"""Writes the tables of the runs that have finished, in every format."""

from dataclasses import dataclass, field
from pathlib import Path

from experiments import Experiment
from measures import MEASURES
from page import Page
from results import Result
from runs import Run, is_finished, write
from tables import Table, csv_text, markdown_text
from verdicts import DIVERGED, UNFINISHED, tally

LEGEND = "A cell is the mean over the seeds, ± half of its 95% interval by Student's t."
QUICK = "These runs were cut short by --quick. Their figures mean nothing."

Plan = list[tuple[Experiment, list[list[Run]]]]  # Each row's runs.


@dataclass
class Faults:
    slips: list[str] = field(default_factory=list)  # In the experiments' files.
    divergences: dict[Path, str] = field(default_factory=dict)  # Those that no row expects.


def publish(plan: Plan, out: Path, is_quick: bool) -> Faults:
    """Prints the tables too."""
    legend = QUICK if is_quick else LEGEND
    page, sections, faults = Page(out), [], Faults()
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
        ended = {result.folder: result.verdict for result in every}
        verdicts = {r.folder: ended.get(out / r.folder, UNFINISHED) for own in runs for r in own}
        measured = {result.folder: figure for result, figure in zip(every, drawn, strict=False)}
        page.add(table, measured, verdicts, len(plan) == 1)
        faults.slips += table.faults()
        for row, finished, _ in table.lines:
            for result in finished:
                if result.verdict == DIVERGED and not row.may_diverge:
                    faults.divergences[result.folder] = result.reasons

        index = csv_text(
            [[*table.axes, "seed", "folder", "verdict"]]
            + [
                [*row.labels.values(), seed, run.folder, verdicts[run.folder]]
                for row, own in rows
                for seed, run in enumerate(own)
            ]
        )
        files = {".csv": table.csv(), ".md": table.markdown(), ".tex": table.latex()}
        for suffix, content in (files | {".runs.csv": index}).items():
            write(out / "tables" / (experiment.name + suffix), content)
        about = markdown_text(f"{experiment.about} {table.note_on_paper()}")
        sections += [f"## {markdown_text(experiment.title)}", about, files[".md"]]
        print(f"{experiment.title}\n\n{table.formatted('simple')}\n")
    ending = f"Verdicts of {len(page.verdicts)} runs: {tally(page.verdicts.values())}. {legend}"
    write(out / "results.md", "\n\n".join(["# Results", ending, *sections]))
    page.write(legend)
    print(f"{ending}\nResults are in {out / 'index.html'}")
    return faults

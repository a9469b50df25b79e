"""An experiment's results as one table: means over the seeds, with intervals and the paper's."""

import csv
import io
import math
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from documents import suggestion
from experiments import Experiment, Row
from results import Result
from scipy.special import stdtrit
from tabulate import tabulate
from verdicts import UNFINISHED, tally

USUAL_COLUMNS = {
    "Collisions, network": "controllers.network.collisions",
    "Collisions, look-ahead": "controllers.lookahead.collisions",
    "Cost ratio, network": "controllers.network.cost_ratio",
    "Value MAE": "value_mae",
    "Converged, %": "converged_percent",
    "Collisions": "collisions",
    "Payoff error": "payoff_error",
    "Path error": "path_error",
    "Training, s": "train_seconds",
}
COUNTS = (
    r"(?P<place>.*\.)??"
    r"(\w*collisions|converged|statuses\.\w+|violations\.[^.]+|(?<=slice\.)(?!starts)\w+)"
)
NO_NUMBER = "no number"


@dataclass(frozen=True)
class Cell:
    values: list[float]  # One for each seed that has this figure.
    paper: str
    total: float | None  # What a count is out of.

    @property
    def mean(self) -> float:
        return statistics.fmean(self.values)

    @property
    def margin(self) -> float | None:
        """Half of Student's 95% interval for the mean."""
        count = len(self.values)
        if count < 2:
            return None
        return float(stdtrit(count - 1, 0.975)) * statistics.stdev(self.values) / math.sqrt(count)

    def ours(self) -> str:
        if not self.values:
            return "-"
        # Enough digits to reach the margin's first, as for a ratio of 1.004.
        ratio = abs(self.mean) / self.margin if self.margin and self.mean else 1
        mean = rounded(self.mean, min(max(math.ceil(math.log10(ratio)) + 1, 3), 5))
        text = mean if self.margin is None else f"{mean} ± {rounded(self.margin, 2)}"
        return text if self.total is None else f"{text} of {self.total:.0f}"


def total_of(name: str, results: list[Result]) -> float | None:
    """A count of starts has their number beside it in the metrics."""
    count = re.fullmatch(COUNTS, name)
    key = f"{count['place'] or ''}starts" if count else ""
    return next((each.numbers[key] for each in results if key in each.numbers), None)


def verdicts_of(row: Row, results: list[Result]) -> str:
    return tally([each.verdict for each in results] + [UNFINISHED] * (row.seeds - len(results)))


def rounded(number: float, digits: int) -> str:
    return f"{number:.0f}" if 10**digits <= abs(number) < 1e7 else f"{number:.{digits}g}"


@dataclass(frozen=True)
class Table:
    experiment: Experiment
    results: list[list[Result]]  # For each row, its finished runs.

    @property
    def axes(self) -> list[str]:
        return list(self.experiment.rows[0].labels)

    def known_figures(self) -> set[str]:
        return {name for results in self.results for result in results for name in result.numbers}

    def columns(self) -> dict[str, str]:
        known = self.known_figures()
        usual = {heading: name for heading, name in USUAL_COLUMNS.items() if name in known}
        return self.experiment.columns or usual

    def faults(self) -> list[str]:
        """Names that match nothing, although every run has finished."""
        if any(len(results) < row.seeds for row, results, _ in self.lines):
            return []
        known, columns = self.known_figures(), self.columns()
        return [
            f"no run of {self.experiment.name} has '{name}'. {suggestion(name, sorted(known))}"
            for name in columns.values()
            if name not in known
        ] + [
            f"{self.experiment.name} has no column '{heading}'. {suggestion(heading, columns)}"
            for heading in self.compared_columns() - set(columns)
        ]

    @cached_property
    def lines(self) -> list[tuple[Row, list[Result], dict[str, Cell]]]:
        columns = self.columns()
        return [
            (
                row,
                results,
                {
                    heading: Cell(
                        [float(each.numbers[name]) for each in results if name in each.numbers],
                        row.paper.get(heading, ""),
                        total_of(name, results),
                    )
                    for heading, name in columns.items()
                },
            )
            for row, results in zip(self.experiment.rows, self.results, strict=True)
        ]

    def compared_columns(self) -> set[str]:
        return {heading for row in self.experiment.rows for heading in row.paper}

    def note_on_paper(self) -> str:
        """Which of the columns have nothing to be compared with."""
        if not self.compared_columns():
            return "The paper gives no number for this table." * self.experiment.is_shipped
        lacking = [f"'{name}'" for name in self.columns() if name not in self.compared_columns()]
        return f"The paper gives no number for {', '.join(lacking)}." if lacking else ""

    def texts(self) -> list[list[str]]:
        """The headings, and then the rows."""
        is_long = self.experiment.is_long
        headings = ["Figure", "Ours", "Paper"] if is_long else list(self.columns())
        texts = [[*self.axes, "Seeds", "Verdicts", *headings]]
        for row, results, cells in self.lines:
            seeds = f"{len(results)}" + (f" of {row.seeds}" if len(results) < row.seeds else "")
            shown = {
                heading: cell.ours()
                + (
                    f", from {len(cell.values)} seeds"
                    if 0 < len(cell.values) < len(results)
                    else ""
                )
                for heading, cell in cells.items()
            }
            first = [*row.labels.values(), seeds, verdicts_of(row, results)]
            if is_long:
                texts += [
                    [*first, heading, shown[heading], cell.paper or NO_NUMBER]
                    for heading, cell in cells.items()
                    if cell.values or cell.paper
                ]
            else:
                papers = {
                    heading: f" (paper: {row.paper.get(heading, NO_NUMBER)})"
                    for heading in self.compared_columns()
                }
                texts.append(first + [text + papers.get(h, "") for h, text in shown.items()])
        return texts

    def formatted(self, style: str) -> str:
        headings, *rows = self.texts()
        return tabulate(rows, headings, style, disable_numparse=True)

    def markdown(self) -> str:
        headings, *rows = ([markdown_text(text) for text in line] for line in self.texts())
        return tabulate(rows, headings, "github", disable_numparse=True) + "\n"

    def latex(self) -> str:
        # After the line break before it, a row's first [ or * would be read as an option.
        table = re.sub(r"(?m)^ (?=[\[*])", " {}", self.formatted("latex_booktabs"))
        return table.replace("±", r"$\pm$").replace("|", r"\textbar{}") + "\n"

    def csv(self) -> str:
        """A line for each row and figure, at full precision."""
        lines: list[list[str | float | None]] = [
            [*self.axes, "figure", "seeds", "mean", "low", "high", "paper", "total", "verdicts"]
        ]
        for row, results, cells in self.lines:
            for heading, cell in cells.items():
                mean, margin = cell.mean if cell.values else None, cell.margin
                ends = [None, None] if margin is None else [cell.mean - margin, cell.mean + margin]
                lines.append(
                    [*row.labels.values(), heading, len(cell.values), mean, *ends, cell.paper]
                    + [cell.total, verdicts_of(row, results)]
                )
        return csv_text(lines)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|&$~]|\b_|_\b)", r"\\\1", " ".join(text.split()))


def csv_text(lines: Sequence[Sequence[str | float | None]]) -> str:
    """A spreadsheet would run a cell that begins like a formula, so a quote goes before it."""
    formula = re.compile(r"(?![-+]?[\d.]+([eE][-+]?\d+)?$)\s*[-+=@]")
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and formula.match(cell) else cell for cell in line]
        for line in lines
    )
    return text.getvalue()

"""What a finished run's folder holds."""

import csv
import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from documents import InputError
from verdicts import DIVERGED, NO_VERDICT

Figure = dict[str, Any]  # As plotly.js takes it.


def flatten(tree: dict[str, Any], prefix: str = "") -> dict[str, float]:
    numbers: dict[str, float] = {}
    for key, value in tree.items():
        if isinstance(value, dict):
            numbers |= flatten(value, f"{prefix}{key}.")
        elif isinstance(value, int | float) and math.isfinite(value):
            numbers[prefix + key] = float(value)
    return numbers


def as_words(title: str) -> str:
    """So that a name of the log, such as validation_cost, finds its figure."""
    return title.replace("validation_", "Validation_").replace("_", " ")


def divergence(metrics: dict[str, Any]) -> str:
    """Why a run that ended has nothing to measure, if that is so. A play that times out has."""
    statuses = metrics.get("statuses", {})
    if statuses and not statuses.keys() & {"converged", "timed_out"}:
        counts = ", ".join(f"{count} {status}" for status, count in statuses.items())
        return f"No start was solved: {counts}."
    if any(score["mean_cost"] is None for score in metrics.get("controllers", {}).values()):
        return "The costs of its plays are not finite."
    return ""


@dataclass
class Result:
    folder: Path
    starts: bytes
    numbers: dict[str, float]  # By dotted name.
    verdict: str
    reasons: str

    @property
    def has_failed(self) -> bool:
        return self.verdict in ("failed", DIVERGED)

    @staticmethod
    def read(folder: Path, starts: bytes) -> Result:
        try:
            metrics = json.loads((folder / "metrics.json").read_text())
        except ValueError:
            raise InputError(f"{folder} is damaged. Delete it to have it run again") from None
        verdict, why = metrics.get("verdict", {}), divergence(metrics)
        status = DIVERGED if why else verdict.get("status", NO_VERDICT)
        reasons = " ".join([why, *verdict.get("reasons", [])]).strip()
        result = Result(folder, starts, flatten(metrics), status, reasons)
        if "statuses" in metrics:
            converged = metrics["statuses"].get("converged", 0)
            result.numbers["converged_percent"] = 100 * converged / metrics["starts"]
        if (folder / "log.csv").exists():
            for line in result.table("log.csv"):
                result.numbers[f"seconds_until_end_of.{line['stage']}"] = float(line["seconds"])
        return result

    def table(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def figures(self, titles: list[str]) -> list[Figure]:
        """Those of the run's own report whose title begins with one of `titles`."""
        page = (self.folder / "report.html").read_text()
        drawn = re.findall('<figure><script type="application/json">(.*?)</script>', page)
        wanted = tuple(map(as_words, titles))
        return [
            figure
            for figure in map(json.loads, drawn)
            if as_words(figure["layout"]["title"]["text"]).startswith(wanted)
        ]

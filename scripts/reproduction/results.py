"""What a finished run's folder holds."""

import csv
import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from documents import InputError

Figure = dict[str, Any]  # As plotly.js takes it.


def flatten(tree: dict[str, Any], prefix: str = "") -> dict[str, float]:
    numbers: dict[str, float] = {}
    for key, value in tree.items():
        if isinstance(value, dict):
            numbers |= flatten(value, f"{prefix}{key}.")
        elif isinstance(value, int | float) and math.isfinite(value):
            numbers[prefix + key] = float(value)
    return numbers


@dataclass
class Result:
    folder: Path
    starts: bytes
    numbers: dict[str, float]  # By dotted name.

    @staticmethod
    def read(folder: Path, starts: bytes) -> Result:
        try:
            metrics = json.loads((folder / "metrics.json").read_text())
        except ValueError:
            raise InputError(f"{folder} is damaged. Delete it to have it run again") from None
        result = Result(folder, starts, flatten(metrics))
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
        return [
            figure
            for figure in map(json.loads, drawn)
            if figure["layout"]["title"]["text"].startswith(tuple(titles))
        ]

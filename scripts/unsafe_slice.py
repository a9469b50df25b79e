#!/usr/bin/env python3
"""Compares Case 1's unsafe set on the EMP paper's slice: both speeds 18, positions 15 to 40.

Usage: scripts/unsafe_slice.py FOLDER [SETTING...], where the settings go to the level-set solver.
Results that FOLDER already holds are used again.
"""

import csv
import itertools
import subprocess
import sys
from pathlib import Path

CELL = 0.5
POSITIONS = [15 + CELL * i for i in range(51)]
CELLS = [(i, j) for i in range(len(POSITIONS)) for j in range(len(POSITIONS))]

Cells = set[tuple[int, int]]


def collides(first: float, second: float) -> bool:
    """Whether the cars meet in the crossing if the first speeds up and the second brakes."""

    def arrival(start: float, acceleration: float, place: float) -> float:
        distance = max(place - start, 0)
        return float(((18**2 + 2 * acceleration * distance) ** 0.5 - 18) / acceleration)

    if max(first, second) > 38.75:
        return False
    return arrival(second, -5, 34.25) <= arrival(first, 10, 38.75)


def near_boundary(unsafe: Cells) -> Cells:
    """The cells with a neighbour, diagonal ones included, on the other side."""
    grid = set(CELLS)
    return {
        (i, j)
        for i, j in CELLS
        for cell in itertools.product((i - 1, i, i + 1), (j - 1, j, j + 1))
        if cell in grid and (cell in unsafe) != ((i, j) in unsafe)
    }


def run(app: str, out: Path, *options: str | Path) -> Path:
    if not (out / "metrics.json").exists():
        command = [Path(__file__).parent / "run", app, *options, "--out", out, "--quiet"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return out


def where(table: Path, column: str, sign: int) -> Cells:
    with table.open() as file:
        rows = zip(CELLS, csv.DictReader(file), strict=True)
        return {cell for cell, row in rows if not row[column] or sign * float(row[column]) >= 0}


def compare(name: str, found: Cells, reference: Cells) -> None:
    differ = found ^ reference
    away = len(differ - near_boundary(reference))
    print(f"{name:<34}{len(found):>7}{len(reference):>11}{len(differ):>8}{away:>20}")


def main(folder: Path, settings: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    starts = folder / "slice.csv"
    rows = [f"{POSITIONS[i]},18,{POSITIONS[j]},18\n" for i, j in CELLS]
    starts.write_text("d_1,v_1,d_2,v_2\n" + "".join(rows))
    exact = {
        (i, j)
        for i, j in CELLS
        if collides(POSITIONS[i], POSITIONS[j]) and collides(POSITIONS[j], POSITIONS[i])
    }

    def solve(name: str, solver: str, *assignments: str) -> Path:
        options = ["--config=case1", f"--starts={starts}", f"--solver={solver}"]
        options += [f"--set={assignment}" for assignment in assignments]
        return run("emp_solve", folder / name, *options) / "solutions.csv"

    def level_set(constraint: str) -> Cells:
        equation = f"levelset={{equation: safety, constraint: {constraint}}}"
        return where(solve(constraint, "levelset", equation, *settings), "worst_constraint", 1)

    print(f"Of {len(CELLS)} starts{'unsafe':>27}  reference  differ  beyond one cell's")
    by_gap = level_set("gap")
    compare("level set against bang-bang", by_gap, exact)
    by_bvp = where(solve("bvp", "bvp"), "min_gap", -1)
    compare("BVP against bang-bang", by_bvp, exact)
    compare("level set against BVP", by_gap, by_bvp)

    no_truth = "--set=evaluation.ground_truth=false"
    wide = "--set=game.starts={d: [15, 40], v: [17, 25]}"
    trained = run("emp_train", folder / "emp", "--config=case1", wide, no_truth)
    plays = run("emp_eval", folder / "emp_slice", trained, f"--starts={starts}") / "plays.csv"
    compare(
        "EMP's A against level set, by c",
        where(plays, "predicted_worst_constraint", 1),
        level_set("c"),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])

"""Experiment files, whose format is in docs/reproducing.md, as the rows of a table."""

import itertools
import math
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from documents import InputError, Node, suggestion
from measures import MEASURES

SHIPPED = Path(__file__).resolve().parents[2] / "configs" / "experiments"
QUICK = "quick.yaml"
MAX_ROWS = 10_000
MAX_SEEDS = 1_000
MAX_STARTS = 1_000_000

ROW_KEYS = ("config", "set", "solver", "starts", "evaluate", "seeds", "paper", "may_diverge")
TABLE_KEYS = ("title", "about", "vary", "where", "columns", "layout", "figures", "measure")


@dataclass(frozen=True)
class Row:
    """One combination of an experiment's choices."""

    labels: dict[str, str] = field(default_factory=dict)
    config: str = ""
    settings: dict[str, str] = field(default_factory=dict)
    solver: str = ""
    starts: bytes = b""  # A starts file's content.
    evaluate: dict[str, str] = field(default_factory=dict)
    seeds: int = 3
    paper: dict[str, str] = field(default_factory=dict)
    may_diverge: bool = False

    def evaluated_with(self, settings: dict[str, str]) -> Row:
        """A key is one under `evaluation`, unless it picks a value of `game.ranges`."""
        given = {k if k.startswith("game.") else f"evaluation.{k}": v for k, v in settings.items()}
        return replace(self, evaluate=self.evaluate | given)

    def changed(self, keys: dict[str, Node], folder: Path) -> Row:
        row = self
        for key, node in keys.items():
            match key:
                case "config":
                    beside = folder / node.text()
                    row = replace(row, config=str(beside) if beside.is_file() else node.text())
                case "set":
                    row = replace(row, settings=row.settings | node.settings())
                case "solver":
                    if node.text() not in ("bvp", "ilq", "levelset"):
                        node.refuse(f"the solver must be bvp, ilq or levelset, not '{node.text()}'")
                    row = replace(row, solver=node.text())
                case "starts":
                    row = replace(row, starts=read_starts(node, folder))
                case "evaluate":
                    row = row.evaluated_with(node.settings())
                case "seeds":
                    row = replace(row, seeds=node.count(MAX_SEEDS))
                case "may_diverge":
                    if node.text() not in ("true", "false"):
                        node.refuse(f"expected true or false, not '{node.text()}'")
                    row = replace(row, may_diverge=node.text() == "true")
                case "paper":
                    figures = {name: value.text() for name, value in node.entries().items()}
                    row = replace(row, paper=row.paper | figures)
        return row


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    about: str
    rows: list[Row]
    columns: dict[str, str]  # Each heading's figure. Empty for the usual ones.
    is_long: bool
    figures: list[str]
    measure: str
    is_shipped: bool


def read_starts(node: Node, folder: Path) -> bytes:
    """A file, or a grid with a value or [first, last, count] for each state."""
    if not node.is_mapping:
        try:
            return (folder / node.text()).read_bytes()
        except OSError as error:
            node.refuse(f"cannot read {error.filename}: {error.strerror}")
    axes = []
    for axis in node.entries().values():
        if not axis.is_list:
            axes.append((axis.number(), axis.number(), 1))
        elif len(ends := axis.items()) == 3:
            axes.append((ends[0].number(), ends[1].number(), ends[2].count(MAX_STARTS)))
        else:
            axis.refuse("expected a value, or [first, last, count]")
    if math.prod(count for *_, count in axes) > MAX_STARTS:
        node.refuse(f"the grid has more than {MAX_STARTS} starts")
    values = [[str(a + (b - a) * i / max(n - 1, 1)) for i in range(n)] for a, b, n in axes]
    return "".join(
        ",".join(line) + "\n" for line in (node.entries(), *itertools.product(*values))
    ).encode()


@dataclass(frozen=True)
class Choice:
    label: str
    keys: dict[str, Node]
    settings: dict[str, str] = field(default_factory=dict)


def read_choices(axis: str, node: Node) -> list[Choice]:
    """Named variants, or the values of the key or setting that the axis is named after."""
    if node.is_mapping:
        choices = [Choice(label, keys.entries(ROW_KEYS)) for label, keys in node.entries().items()]
    elif axis in ("config", "solver", "starts"):
        choices = [Choice(item.text(), {axis: item}) for item in node.items()]
    elif axis in ("seed", "seeds"):
        node.refuse("every row is run with several seeds already. Give their number as 'seeds'")
    else:
        values = [item.as_setting() for item in node.items()]
        choices = [Choice(value, {}, {axis: value}) for value in values]
    if len({choice.label for choice in choices}) < max(len(choices), 1):
        node.refuse(f"'{axis}' needs one or more different values")
    return choices


def read_condition(node: Node, axes: dict[str, list[Choice]]) -> dict[str, list[str]]:
    known = {"profile": ["fast", "paper"], "quick": ["true", "false"]}
    known |= {axis: [choice.label for choice in choices] for axis, choices in axes.items()}
    condition = {}
    for axis, labels in node.entries(known).items():
        condition[axis] = [label.as_setting() for label in labels.items()]
        for label in set(condition[axis]) - set(known[axis]):
            labels.refuse(f"'{axis}' has no choice '{label}'. {suggestion(label, known[axis])}")
    return condition


def read_rows(
    root: Node, folder: Path, profile: str | None, is_quick: bool, most_seeds: int
) -> list[Row]:
    top = root.entries(ROW_KEYS + TABLE_KEYS)
    varied = top["vary"].entries() if "vary" in top else {}
    axes = {axis: read_choices(axis, node) for axis, node in varied.items()}
    if math.prod(map(len, axes.values())) > MAX_ROWS:
        top["vary"].refuse(f"there are more than {MAX_ROWS} combinations")
    exceptions = []
    for node in top["where"].items() if "where" in top else []:
        keys = node.entries(("is", *ROW_KEYS))
        if "is" not in keys:
            node.refuse("'is' must say which rows this is for")
        exceptions.append((read_condition(keys["is"], axes), keys))

    rows = []
    common = Row().changed(top, folder)
    for choices in itertools.product(*axes.values()):
        row = replace(common, labels={a: c.label for a, c in zip(axes, choices, strict=True)})
        for choice in choices:
            for key, value in choice.settings.items():
                if key.startswith("evaluate."):
                    row = row.evaluated_with({key.removeprefix("evaluate."): value})
                else:
                    row = replace(row, settings=row.settings | {key: value})
            row = row.changed(choice.keys, folder)
        if profile and "profile" not in row.settings:
            row = replace(row, settings=row.settings | {"profile": profile})
        facts = {"profile": row.settings.get("profile", "fast"), "quick": str(is_quick).lower()}
        for condition, keys in exceptions:
            if all((facts | row.labels)[axis] in labels for axis, labels in condition.items()):
                row = row.changed(keys, folder)
        if not row.config:
            root.refuse("no 'config' names the game")
        if "seed" in row.settings:
            root.refuse("runs take the seeds from 0. Give their number as 'seeds'")
        if row.solver and row.evaluate:
            root.refuse("'evaluate' needs a trained run, and a solver leaves none")
        rows.append(replace(row, seeds=1 if is_quick or row.solver else min(row.seeds, most_seeds)))
    return rows


def shipped() -> dict[str, Path]:
    """By name, in the papers' order, which the files' numbers give."""
    return {path.stem.partition("-")[2]: path for path in sorted(SHIPPED.glob("[0-9]*.yaml"))}


def read_experiment(
    request: str, profile: str | None, is_quick: bool, most_seeds: int
) -> Experiment:
    path, name = Path(request), Path(request).stem
    if not path.is_file():
        if request not in shipped():
            raise InputError(
                f"'{request}' is neither a file nor an experiment. {suggestion(request, shipped())}"
            )
        path = shipped()[name]
    root = Node.read(path)
    top = root.entries(ROW_KEYS + TABLE_KEYS)

    def text(key: str, default: str, *others: str) -> str:
        value = top[key].text() if key in top else default
        if others and value not in (default, *others):
            top[key].refuse(f"unknown {key} '{value}'. {suggestion(value, others)}")
        return value

    columns = top["columns"].entries() if "columns" in top else {}
    return Experiment(
        name=name,
        title=text("title", name),
        about=text("about", "").strip(),
        rows=read_rows(root, path.parent, profile, is_quick, most_seeds),
        columns={heading: figure.text() for heading, figure in columns.items()},
        is_long=text("layout", "wide", "long") == "long",
        figures=[title.text() for title in top["figures"].items()] if "figures" in top else [],
        measure=text("measure", "", *MEASURES),
        is_shipped=path.resolve().parent == SHIPPED,
    )


@cache
def quick_settings() -> dict[str, dict[str, str]]:
    """For each method, what makes its runs take a second."""
    return {name: node.settings() for name, node in Node.read(SHIPPED / QUICK).entries().items()}

"""Scores against the closed forms of the EMP paper's B.4 and B.6, which no run can know.

A measure adds numbers to every result of an experiment, and returns a figure for each.
"""

import io
from collections.abc import Callable

import numpy as np
import yaml
from results import Figure, Result
from scipy.ndimage import maximum_filter, minimum_filter

Array = np.ndarray[tuple[int, ...], np.dtype[np.float64]]


def positions(result: Result, first: str, second: str) -> tuple[Array, Array]:
    """Two states of a square grid of starts."""
    starts = np.genfromtxt(io.BytesIO(result.starts), delimiter=",", names=True)
    side = round(len(starts) ** 0.5)
    return starts[first].reshape(side, side), starts[second].reshape(side, side)


def column(result: Result, table: str, name: str, like: Array) -> Array:
    return np.array([float(row[name] or "nan") for row in result.table(table)]).reshape(like.shape)


def heatmap(
    title: str, labels: tuple[str, str, str], x: Array, y: Array, z: Array, exact: Figure
) -> Figure:
    axes = {"x": x[:, 0].tolist(), "y": y[0].tolist()}
    cells = {
        "type": "heatmap",
        "z": np.ma.masked_invalid(z).T.tolist(),
        "colorscale": "Blues",
        "colorbar": {"title": {"text": labels[2], "side": "right"}},
    }
    lines = {"type": "contour", "showscale": False, "colorscale": [[0, "red"], [1, "red"]]}
    return {
        "data": [axes | cells | {"reversescale": True}, axes | lines | exact],
        "layout": {
            "title": {"text": title},
            "xaxis": {"title": {"text": labels[0]}},
            "yaxis": {"title": {"text": labels[1]}},
        },
    }


def collides_when_first(first: Array, second: Array) -> Array:
    """1 where cars at 18 m/s meet in the crossing, although the first speeds up and the second
    brakes as hard as they can."""

    def arrival(start: Array, acceleration: float, place: float) -> Array:
        distance = np.maximum(place - start, 0)
        return (np.sqrt(18**2 + 2 * acceleration * distance) - 18) / acceleration

    meets = arrival(second, -5, 34.25) <= arrival(first, 10, 38.75)
    return (meets & (np.maximum(first, second) <= 38.75)).astype(np.float64)


def unsafe_slice(results: list[Result]) -> list[Figure]:
    """A set by the gap is compared with the bang-bang answer, and A's with the level set by c."""
    x, y = positions(results[0], "d_1", "d_2")
    exact = collides_when_first(x, y) * collides_when_first(y, x)

    def unsafe_set(result: Result) -> tuple[Array, bool]:
        config = yaml.safe_load((result.folder / "config.yaml").read_text())
        if (result.folder / "plays.csv").exists():
            worst, is_by_c = column(result, "plays.csv", "predicted_worst_constraint", x), True
        elif is_by_c := config["levelset"]["constraint"] == "c":
            worst = column(result, "solutions.csv", "worst_constraint", x)
        else:
            worst = -column(result, "solutions.csv", "min_gap", x)
        return np.where(worst < 0, 0.0, 1.0), is_by_c

    sets = [unsafe_set(result) for result in results]
    solved_by_c = [
        unsafe
        for result, (unsafe, is_by_c) in zip(results, sets, strict=True)
        if is_by_c and (result.folder / "grid.pt").exists()
    ]
    figures = []
    for result, (unsafe, is_by_c) in zip(results, sets, strict=True):
        result.numbers["slice.starts"] = unsafe.size
        result.numbers["slice.unsafe"] = unsafe.sum()
        reference = exact if not is_by_c else solved_by_c[0] if solved_by_c else unsafe
        if reference is not unsafe:
            is_inner = maximum_filter(reference, 3) == minimum_filter(reference, 3)
            result.numbers["slice.reference"] = reference.sum()
            result.numbers["slice.differ"] = (unsafe != reference).sum()
            result.numbers["slice.differ_inside"] = ((unsafe != reference) & is_inner).sum()
        edge = {
            "z": reference.T.tolist(),
            "contours": {"coloring": "lines", "start": 0.5, "end": 0.5},
        }
        title = "The unsafe starts at 18 m/s, with the reference's edge in red"
        figure = heatmap(title, ("d_1, m", "d_2, m", "1 is unsafe"), x, y, unsafe, edge)
        figure["data"][0] |= {"zmin": 0, "zmax": 1}  # Or a slice that is all safe would be dark.
        figures.append(figure)
    return figures


def toy_values(results: list[Result]) -> list[Figure]:
    """Each player walks at speed 1 for a second, or until they meet."""
    x, y = positions(results[0], "x_1", "x_2")
    exact = np.stack([-np.minimum(x + 1, (x + y) / 2), np.maximum(y - 1, (x + y) / 2)])
    figures = []
    for result in results:
        values = np.stack([column(result, "solutions.csv", f"value_{i}", x) for i in (1, 2)])
        result.numbers["toy.mean_error"] = np.abs(values - exact).mean()
        result.numbers["toy.largest_error"] = np.abs(values - exact).max()
        contours = {"z": exact[0].T.tolist(), "contours": {"coloring": "lines", "showlabels": True}}
        title = "Player 1's value on (x_1, x_2), and the closed form's contours"
        figures.append(heatmap(title, ("x_1", "x_2", "value"), x, y, values[0], contours))
    return figures


MEASURES: dict[str, Callable[[list[Result]], list[Figure]]] = {
    "unsafe_slice": unsafe_slice,
    "toy_values": toy_values,
}

"""Tracks, in the forms that Python has them in, as columns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cells = list[int] | list[float] | list[str]


def columns(tracks: Any) -> tuple[list[tuple[str, Cells]], dict[str, object]]:
    """With the keywords that their form settles."""
    if hasattr(tracks, "frame_rate") and np.isscalar(tracks.frame_rate):
        # PedPy's.
        return columns(tracks.data)[0], {"fps": tracks.frame_rate, "unit": "m"}
    if isinstance(tracks, np.ndarray) and not tracks.dtype.names:
        return _cells_of(_steps(tracks).items()), {"unit": "m"}
    if isinstance(tracks, Mapping) or hasattr(tracks, "reset_index"):
        return _cells_of([*_index(tracks), *tracks.items()]), {}
    names = tracks.dtype.names if isinstance(tracks, np.ndarray) else getattr(tracks, "columns", None)
    if names is None:
        raise TypeError(
            f"a {type(tracks).__name__} holds no tracks\n"
            "  Give a path, a dict of columns, a DataFrame, PedPy's TrajectoryData, or an array of steps."
        )
    return _cells_of((name, tracks[name]) for name in names), {}


def places(array: ArrayLike, axes: int) -> NDArray[np.float64]:
    """With x, y and the floor's height along the last of so many axes. What is masked becomes NaN."""
    given = np.ma.filled(np.ma.asarray(array, np.float64), np.nan)
    if given.shape == (0,) and axes == 2:
        return np.empty((0, 3))
    if given.ndim != axes or given.shape[-1] not in (2, 3):
        wanted = "steps, people" if axes == 3 else "people"
        raise ValueError(
            f"the places have the shape {given.shape}\n  Give ({wanted}, 2), or ({wanted}, 3) with heights."
        )
    return given if given.shape[-1] == 3 else np.concatenate([given, np.zeros_like(given[..., :1])], axis=-1)


def _steps(array: ArrayLike) -> dict[str, ArrayLike]:
    steps = places(array, 3)
    frame, person = np.nonzero(~np.isnan(steps).any(axis=-1))
    x, y, floor = steps[frame, person].T
    return {"id": person, "frame": frame, "x": x, "y": y, "elevation": floor}


def _index(table: Any) -> list[tuple[str, ArrayLike]]:
    """The levels of a DataFrame's index that are named, and aren't columns too."""
    names = getattr(getattr(table, "index", None), "names", [])
    return [(name, table.index.get_level_values(name)) for name in names if name is not None and name not in table]


def _cells_of(table: Iterable[tuple[object, Any]]) -> list[tuple[str, Cells]]:
    # A line of numbers would be taken for a row.
    named = ((name if isinstance(name, str) else f"column {name}", np.ma.asarray(values)) for name, values in table)
    # PedPy keeps a point of shapely's beside each x and y.
    return [(name, _cells(name, array)) for name, array in named if not (array.size and hasattr(array.data.flat[0], "wkt"))]


def _cells(name: str, array: np.ma.MaskedArray[Any, Any]) -> Cells:
    if array.ndim != 1:
        raise ValueError(f"the column {name!r} has the shape {array.shape}\n  Give it one value for each row.")
    if array.dtype.kind == "m":
        array = array / np.timedelta64(1, "s")
    if array.dtype.kind == "f":
        return list(array.filled(np.nan).tolist())
    if array.dtype.kind == "i" and not np.ma.is_masked(array):
        return list(array.data.tolist())
    values = array.astype(str) if array.dtype.kind in "MS" else array
    return ["" if str(value) in ("None", "<NA>", "NaT") else str(value) for value in values.tolist()]

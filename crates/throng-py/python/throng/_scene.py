"""A scene, and the ways to take pictures of it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _tracks
from ._calls import drawing, listening
from ._frame import Frame, arrays
from ._keywords import Keywords, StrPath, as_plain, words
from ._saved import Saved

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Words = dict[str, list[str]]


class Scene:
    """Who is where, and how they look. With no scene file and no tracks, people cross a plaza.

    Its `Keywords` are the flags of `throng render`, and with tracks those of `throng replay`. Each call stages it anew, so
    none depends on an earlier one. It can be pickled, and needs no adapter until something is drawn.
    """

    def __init__(self, *models: StrPath, **keywords: Unpack[Keywords]) -> None:
        """With no models, it has the built-in people."""
        self._open([os.path.abspath(model) for model in models], None, words(keywords))

    @classmethod
    def load(cls, file: StrPath | Mapping[str, Any], *models: StrPath, **keywords: Unpack[Keywords]) -> Self:
        """From a scene file, or a dict with its keys, in which shapely's and PedPy's shapes can stand for text."""
        if not isinstance(file, Mapping):
            return cls(file, *models, **keywords)
        scene, tables = cls.__new__(cls), json.dumps(dict(file), default=as_plain, allow_nan=False)
        scene._open([os.path.abspath(model) for model in models], tables, words(keywords))
        return scene

    def add_tracks(
        self,
        tracks: object,
        *,
        walls: object = None,
        fps: float | None = None,
        unit: Literal["m", "cm", "mm", "ft"] | None = None,
        columns: str | None = None,
        elevation: float | None = None,
    ) -> Self:
        """Adds people who follow tracks, in the place of the scene's own.

        `tracks` is a path, a dict of columns, a DataFrame, PedPy's `TrajectoryData`, or an array of (steps, people, 2 or 3).
        The columns are id, time or frame, x and y, and any others that `throng replay` reads. `fps` is for frames and steps.
        `walls` is a shape of shapely's, PedPy's `WalkableArea`, well-known text, or a file of it.
        """
        given = words({"walls": walls, "fps": fps, "unit": unit, "columns": columns, "elevation": elevation})
        if isinstance(tracks, (str, os.PathLike)):
            self._add(os.path.abspath(tracks), given)
            return self
        cells, settled = _tracks.columns(tracks)
        with listening() as listener:
            table = _native.table(listener, cells)
        self._add(table, words(settled) | given)
        return self

    def render(self, time: float | None = None, **keywords: Unpack[Keywords]) -> Frame:
        """One frame: at time 0, or at the tracks' most crowded moment, unless a time is given."""
        with drawing() as listener:
            footage = self._production.footage(listener, words({"time": time, **keywords}), False)
        return next(Frames(footage))

    def frames(self, time: float | None = None, **keywords: Unpack[Keywords]) -> Frames:
        """The frames of a video, or with `shots`, those of a data set in which light, camera and looks vary."""
        with drawing() as listener:
            return Frames(self._production.footage(listener, words({"time": time, **keywords}), True))

    def save(self, path: StrPath, time: float | None = None, **keywords: Unpack[Keywords]) -> Saved:
        """Writes a .png, an .exr, a .gif or an .mp4, as `--out` does. A video of tracks runs to their last row."""
        path = os.path.abspath(path)
        with drawing() as listener:
            return Saved(Path(path), *self._production.save(listener, path, words({"time": time, **keywords})))

    def stream(self, area: object = None, **keywords: Unpack[Keywords]) -> Stream:
        """For people whom you place, step by step. The camera frames the area, or else the first step's people."""
        text = area if area is None or isinstance(area, str) else str(as_plain(area))
        with drawing() as listener:
            return Stream(self._production.stream(listener, words(keywords), text))

    def simulate(
        self, seconds: float, *, fps: float = 10, seed: int | None = None, mode: Literal["gpu", "cpu"] = "gpu"
    ) -> dict[str, NDArray[Any]]:
        """Walks a scene file's people, and gives the columns id, time, x, y and z. Nothing is drawn."""
        with drawing() as listener:
            keywords = words({"seconds": seconds, "fps": fps, "seed": seed, "mode": mode})
            return arrays(self._production.simulate(listener, keywords))

    def _open(self, files: list[str], tables: str | None, keywords: Words) -> None:
        with listening() as listener:
            self._production = _native.Production(listener, files, tables, keywords)
        self._opening = (files, tables, keywords)
        self._sources: list[tuple[str | bytes, Words]] = []

    def _add(self, source: str | bytes, keywords: Words) -> None:
        with listening() as listener:
            self._production = self._production.with_tracks(listener, source, keywords)
        self._sources.append((source, keywords))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_production"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open(*state["_opening"])
        for source, keywords in state["_sources"]:
            self._add(source, keywords)


class Frames(Iterator[Frame]):
    """Frames, each drawn when it is asked for. Its length counts them all."""

    def __init__(self, footage: _native.Footage) -> None:
        self._footage, self._given, self._is_broken = footage, 0, False

    def __next__(self) -> Frame:
        if self._is_broken:
            raise RuntimeError(
                f"a frame was lost to an error or an interrupt, after {self._given} of these\n"
                "  Ask the scene again. `frames=range(first, end)` leaves out those that you have."
            )
        if self._given == len(self):
            raise StopIteration
        self._is_broken = True
        with listening() as listener:
            frame = Frame(self._footage.next_frame(listener))
        self._given, self._is_broken = self._given + 1, False
        return frame

    def __len__(self) -> int:
        return self._footage.count


class Stream:
    """People whom you place. They walk as fast as you move them, and each step takes 1 / `fps` seconds."""

    def __init__(self, stream: _native.Stream) -> None:
        self._stream = stream

    def step(self, places: ArrayLike, yaw: ArrayLike = ()) -> Frame:
        """Draws everybody at their x and y in metres, and any floor's height. A row's number is its track id.

        A row with a NaN is somebody who isn't there. `yaw` is in degrees: 0 faces -y, and 90 faces +x. Without it, they
        face the way that they go.
        """
        rows, yaws = _tracks.places(places, 2), np.asarray(yaw, np.float64)
        with listening() as listener:
            return Frame(self._stream.step(listener, rows.tobytes(), yaws.tobytes()))

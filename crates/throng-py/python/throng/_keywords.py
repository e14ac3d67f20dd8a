"""Keywords, which are the program's flags, and their values as the text that those take."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

StrPath = str | os.PathLike[str]
FILES = ("anim", "bone_map", "camera", "environment", "graph", "labels", "place", "set")


class Keywords(TypedDict, total=False):
    """The flags of `throng render` and `throng replay`. A scene takes any of them, and a call's replace the scene's."""

    # When.
    seconds: float | None
    fps: float | None
    speed: float
    frames: range
    shots: int | None
    # The picture.
    size: Sequence[int]
    camera: StrPath | None
    eye: ArrayLike
    target: ArrayLike
    fov: float
    roll: float
    transparent: bool
    detail: Literal["picture", "passes", "labels"]
    passes: Sequence[Literal["id", "depth", "normal", "motion"]]
    labels: StrPath | None
    # The crowd.
    actors: int | None
    scene: Literal["plaza", "grid"]
    seed: int | None
    size_variation: float
    looks: int
    no_stare: bool
    graph: StrPath
    place: StrPath
    place_offset: ArrayLike
    play: str | Sequence[str]
    # The models.
    anim: StrPath | Sequence[StrPath]
    retarget: bool
    bone_map: StrPath
    allow_outside_files: bool
    scale: float
    up: Literal["y", "z"]
    yaw: float | Sequence[float | Literal["auto"]]
    mode: Literal["cpu", "gpu", "gpu-packed"]
    lod: Literal["off", "low", "medium", "high"]
    profile: bool
    # The set.
    set: StrPath | None
    set_offset: ArrayLike
    set_yaw: float
    set_scale: float
    set_cut: float
    # The light.
    sun: ArrayLike
    sun_strength: float
    sky_strength: float
    exposure: float
    haze: float
    background: str
    ground: str
    environment: StrPath | None
    environment_yaw: float
    ambient_occlusion: bool
    # A figure of tracks.
    colour: str
    color: str
    range: ArrayLike
    top_speed: float
    ramp: str
    trails: float | None
    heat_map: bool
    heat_top: float
    wall_height: float
    title: str | None
    no_captions: bool


def words(keywords: Mapping[str, object]) -> dict[str, list[str]]:
    """`None` is as if the keyword weren't given."""
    parts = {name: _parts(value) for name, value in keywords.items() if value is not None}
    return {name: [_anchored(name, text) for text in texts] for name, texts in parts.items()}


def _anchored(name: str, text: str) -> str:
    """A file may be read again after the working folder has changed."""
    is_shot = name == "camera" and text in ("orbit", "flyover", "still", "top")
    return os.path.abspath(text) if name in FILES and text and not is_shot else text


def _parts(value: object) -> list[str]:
    if isinstance(value, range) and value.step == 1:
        return [str(value.start), str(value.stop)]
    plain = value if isinstance(value, (str, int, float, Sequence)) else as_plain(value)
    if isinstance(plain, Iterable) and not isinstance(plain, (str, bytes)):
        return [text for part in plain for text in _parts(part)]
    return [str(plain).lower() if isinstance(plain, bool) else str(plain)]


def as_plain(value: Any) -> object:
    """A path or a shape as text, and NumPy's numbers as Python's."""
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if isinstance(value, (np.ndarray, np.generic)) or hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    # PedPy's areas hold one of shapely's.
    shape = getattr(value, "polygon", value)
    if hasattr(shape, "wkt"):
        return shape.wkt
    raise TypeError(f"a {type(value).__name__} is no number, text, path, list, array or shape")

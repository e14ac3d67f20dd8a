"""Bad input gives an ordinary exception that names its cause in Python's terms."""

import os
from pathlib import Path

import numpy as np
import pytest
import throng


@pytest.mark.parametrize(
    ("keywords", "kind", "words"),
    [
        ({"actor": 3}, TypeError, 'no keyword "actor"\n  Did you mean "actors"?'),
        ({"actors": -1}, ValueError, '`actors` is "-1": it must be a whole number from 0'),
        ({"actors": object()}, TypeError, "no number, text, path"),
        ({"size": (640,)}, ValueError, "a width and a height"),
        ({"size": (100_000, 10)}, ValueError, "Give a smaller `size`"),
        ({"lod": "best"}, ValueError, "one of off, low, medium, high"),
        ({"time": -1}, ValueError, "`time` is -1"),
        ({"time": float("nan")}, ValueError, "`time`"),
        ({"no_stare": "yes"}, ValueError, "`no_stare` must be true or false"),
        ({"eye": (0, 1, 2)}, ValueError, "needs `target` too"),
        ({"eye": (0, 1, 2), "target": (0, 1, 2)}, ValueError, "`eye` is at `target`"),
        ({"shots": 2, "seconds": 1}, ValueError, "can't be given with"),
        ({"sun": (0, 100)}, ValueError, "the sun's height"),
        ({"colour": "speed"}, ValueError, "`colour` is given for a scene with no tracks"),
        ({"labels": "a.json"}, ValueError, "has its labels with it"),
        ({"set": "--no such.glb"}, FileNotFoundError, '/--no such.glb": there is no such file'),
        ({"place": "none.csv"}, FileNotFoundError, "none.csv"),
        ({"environment": "none.hdr"}, FileNotFoundError, "none.hdr"),
        ({"graph": Path("none.toml")}, FileNotFoundError, "Check the path that `graph` gives"),
    ],
)
def test_a_bad_keyword(person, keywords, kind, words):
    with pytest.raises(kind) as refusal:
        throng.Scene(person, actors=1).render(**keywords)
    assert words in str(refusal.value) and refusal.type is kind


@pytest.mark.parametrize(
    ("change", "kind", "words"),
    [
        (lambda it: {**it, "x": it["x"][:5]}, ValueError, 'the column "x" has 5 values, and "id" has 123'),
        (lambda it: {**it, "x": ["left", *it["x"][1:]]}, ValueError, "the table, row 0"),
        (lambda it: {**it, "x": np.zeros((123, 2))}, ValueError, "the column 'x' has the shape (123, 2)"),
        (lambda it: {"id": it["id"], "x": it["x"], "y": it["y"]}, ValueError, "time"),
        (lambda it: {name: [] for name in it}, ValueError, "the table"),
        (lambda it: {}, ValueError, "no columns"),
        (lambda it: np.zeros((4, 3, 2)), ValueError, "Give the rate with `fps`"),
        (lambda it: np.zeros((4, 4)), ValueError, "Give (steps, people, 2)"),
        (lambda it: 7, TypeError, "holds no tracks"),
        (lambda it: "none.csv", FileNotFoundError, "none.csv"),
    ],
)
def test_bad_tracks(person, tracks, change, kind, words):
    with pytest.raises(kind) as refusal:
        throng.Scene(person).add_tracks(change(tracks))
    assert words in str(refusal.value) and refusal.type is kind


def test_what_tracks_settle_or_lack(person, tracks):
    scene = throng.Scene(person).add_tracks(tracks)
    with pytest.raises(ValueError, match="nobody is there at 9 s: the rows run from 0 to 4 s"):
        scene.render(9)
    with pytest.raises(ValueError, match="`actors` is given for a scene with tracks"):
        scene.render(actors=5)
    with pytest.raises(ValueError, match="only a scene file's walkers"):
        scene.simulate(1)


def test_a_bad_scene_or_model(hall):
    Path("broken.glb").write_bytes(b"glTF\2\0\0\0\xff\0\0\0")
    with pytest.raises(ValueError, match="broken.glb"):
        throng.Scene("broken.glb")
    with pytest.raises(FileNotFoundError, match="none.toml"):
        throng.Scene.load("none.toml")
    hall["walkers"][0]["to"] = "north"
    with pytest.raises(ValueError, match="^the scene: .*north"):
        throng.Scene.load(hall).simulate(1)


def test_a_file_that_cannot_be_written_leaves_nothing(person):
    scene = throng.Scene(person, actors=1)
    with pytest.raises(OSError, match="there is no folder"):
        scene.save("none/a.png")
    with pytest.raises(ValueError, match="ends in .png, .exr, .gif or .mp4"):
        scene.save("a.jpg")
    assert os.listdir() == []

"""The examples of docs/python.md run as they stand, where only the wheel is installed."""

import importlib.metadata
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import throng


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.fixture
def manual(root):
    return examples(root / "docs/python.md")


def test_the_wheel_is_installed_where_there_is_no_rust():
    assert shutil.which("cargo") is None and shutil.which("rustc") is None
    package = Path(throng.__file__).parent
    assert package.parent.name == "site-packages"
    assert {"py.typed", "_native.pyi", "_native.abi3.so"} <= {path.name for path in package.iterdir()}


def test_the_wheel_has_the_text_of_both_licences(root):
    installed = {file.name: file for file in importlib.metadata.files("throng")}
    for name in ["LICENSE-MIT", "LICENSE-APACHE"]:
        assert installed[name].read_text() == (root / name).read_text()


def test_five_lines_turn_a_pedpy_trajectory_into_a_video(manual, script):
    rows = [f"{id} {frame} {12.5 * frame} {100 * id} 175" for id in (1, 2) for frame in range(11)]
    Path("bottleneck.txt").write_text("\n".join(["# framerate: 10", "# id frame x/cm y/cm z/cm", *rows]))
    assert len(manual[0].split("\n")) - manual[0].count("\n\n") - 1 <= 5
    script(manual[0])
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", "bottleneck.mp4"]
    video = json.loads(subprocess.check_output(probe))["streams"][0]
    assert (video["nb_frames"], video["r_frame_rate"], video["width"]) == ("10", "10/1", 1280)


def test_five_lines_yield_labelled_frames_as_arrays(manual, script):
    assert len(manual[1].split("\n")) - manual[1].count("\n\n") - 1 <= 5
    lines = script(manual[1]).stdout.splitlines()
    counts = [re.fullmatch(r"\(360, 640, 3\) \((\d+), 4\) \(\1, 17, 3\)", line)[1] for line in lines]
    assert len(counts) == 3 and all(0 < int(count) <= 40 for count in counts)


def test_the_other_examples_run(manual, root, script):
    others = [source for source in manual[2:] if "torch" not in source]
    assert len(others) == 2
    for source in others + examples(root / "crates/throng-py/README.md"):
        # They are quicker when they are small.
        script(f"import throng\n{source}".replace("size=(640, 360)", "size=(64, 36)"))
    assert Path("hall.png").exists() and Path("crowd.gif").exists()


def test_the_typed_keywords_are_those_that_a_scene_takes():
    with pytest.raises(TypeError) as refusal:
        throng.Scene(qqq=1)
    known = re.search(r"There are (.*)\.", str(refusal.value))[1].split(", ")
    assert set(known) == {"time", *throng.Keywords.__annotations__}

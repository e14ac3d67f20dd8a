import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def person():
    """One model loads faster than all the built-in people."""
    return ROOT / "assets/people/person-3.glb"


@pytest.fixture
def tracks():
    """Three people, of whom one walks towards +x, one towards -x and one towards +y, at 1.25 m/s for 4 s."""
    time = np.tile(np.arange(41) / 10, 3)
    id = np.repeat([4, 7, 9], 41)
    way = 1.25 * time
    x, y = np.select([id == 4, id == 7], [way, 5 - way], 6.0), np.select([id == 4, id == 7], [0.0, 1.5], way - 2)
    return {"id": id, "time": time, "x": x, "y": y}


@pytest.fixture
def hall():
    """What a scene file would hold."""
    return {
        "area": "POLYGON ((0 0, 12 0, 12 5, 0 5, 0 0))",
        "places": {
            "west": {"area": "POLYGON ((0 0, 3 0, 3 5, 0 5, 0 0))"},
            "east": {"area": "POLYGON ((11 0, 12 0, 12 5, 11 5, 11 0))"},
        },
        "walkers": [{"count": 6, "from": "west", "to": "east", "repeat": True}],
    }


@pytest.fixture
def command():
    """Runs the wheel's `throng`."""

    def run(line, *more, check=True):
        return subprocess.run(
            ["throng", *line.split(), *more], capture_output=True, text=True, timeout=120, check=check
        )

    return run


@pytest.fixture
def script():
    """Runs some Python in a process of its own, and gives what that printed."""

    def run(source, **variables):
        Path("script.py").write_text(source)
        environment = {name: value for name, value in (os.environ | variables).items() if value is not None}
        done = subprocess.run(
            [sys.executable, "script.py"], capture_output=True, text=True, timeout=120, env=environment, check=False
        )
        assert done.returncode == 0, done.stderr
        return done

    return run

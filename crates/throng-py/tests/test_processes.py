"""Threads, signals, terminals and workers."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
from pathlib import Path

import pytest
import throng

WORKERS = """
import multiprocessing, throng

def people(scene, seed):
    try:
        return scene.render(seed=seed).rgb.tobytes()
    except RuntimeError as error:
        return str(error)

def in_workers(method, scene):
    with multiprocessing.get_context(method).Pool(2) as pool:
        return pool.starmap_async(people, [(scene, 1), (scene, 2)]).get(100)

if __name__ == "__main__":
    scene = throng.Scene({person!r}, actors=3, size=(64, 36))
    forked = in_workers("fork", scene)
    assert forked == [people(scene, 1), people(scene, 2)] and forked[0] != forked[1]
    assert in_workers("spawn", scene) == forked
    print(in_workers("fork", scene)[0])
"""


def test_workers_draw_what_their_parent_does_or_are_told_to_be_spawned(script, person):
    assert 'Start workers with "spawn"' in script(WORKERS.format(person=str(person))).stdout


def test_with_no_adapter_it_says_what_to_install(script, person):
    source = f"import throng\ntry:\n throng.Scene({str(person)!r}).render()\nexcept RuntimeError as it:\n print(it)"
    said = script(source, VK_ICD_FILENAMES="none.json", VK_DRIVER_FILES="none.json", WGPU_BACKEND="vulkan").stdout
    assert "there is no graphics adapter" in said and "apt install mesa-vulkan-drivers" in said


def test_it_prints_nothing_and_leaves_the_environment_as_it_was(script, person):
    source = f"import os, throng\nthrong.Scene({str(person)!r}, actors=1).render(size=(8, 8))\n"
    done = script(source + "assert 'XDG_RUNTIME_DIR' not in os.environ", XDG_RUNTIME_DIR=None)
    assert done.stdout + done.stderr == ""


def test_another_thread_runs_during_a_call_and_its_interrupt_ends_the_call(script, person):
    # The video would take hours, and the thread acts only once some of it is on the disk.
    source = f"""
import _thread, glob, signal, threading, time, throng
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt():
    while not glob.glob("a-0001.png"):
        time.sleep(0.01)
    _thread.interrupt_main()
scene = throng.Scene({str(person)!r}, actors=1, size=(16, 16))
threading.Thread(target=interrupt).start()
try:
    scene.save("a.png", seconds=30_000)
except KeyboardInterrupt:
    print(scene.render().rgb.shape)
"""
    assert script(source).stdout == "(16, 16, 3)\n"


def interrupted(line, words):
    """Runs a command on a terminal, presses Ctrl-C when it shows some words, and gives its status."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    Path("scratch").mkdir(exist_ok=True)
    environment, shown = os.environ | {"TMPDIR": "scratch", "TERM": "xterm"}, b""
    with subprocess.Popen(line, stderr=theirs, env=environment) as process:
        os.close(theirs)
        try:
            while words not in shown:
                assert select.select([ours], [], [], 100)[0], shown
                shown += os.read(ours, 4096)
            process.send_signal(signal.SIGINT)
            return process.wait(60)
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("save('a.mp4', seconds=30_000)", b"/900000 ["),
        ("render(80_000)", b"/80000 ["),
        ("simulate(80_000)", b"/80000 ["),
    ],
)
def test_a_long_call_shows_its_progress_and_ctrl_c_ends_it_with_no_file_left(person, hall, call, words):
    # A process in the background may have been told to ignore it.
    source = "import signal, throng\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
    source += f"throng.Scene.load({hall!r}, {str(person)!r}, size=(16, 16)).{call}"
    assert interrupted([sys.executable, "-c", source], words) == -signal.SIGINT
    assert os.listdir() == ["scratch"] and os.listdir("scratch") == []


def test_the_command_has_the_programs_version_statuses_and_ctrl_c(command, person):
    assert command("--version").stdout == f"throng {throng.__version__}\n"
    assert [command(line, check=False).returncode for line in ["inspect none.glb", "render --what"]] == [1, 2]
    source = "import os, signal, sys\nsignal.signal(signal.SIGINT, signal.SIG_DFL)\nos.execvp('throng', sys.argv)"
    line = [
        sys.executable,
        "-c",
        source,
        "render",
        person,
        "--actors=1",
        "--size=16x16",
        "--seconds=30000",
        "--out=a.mp4",
    ]
    assert interrupted(line, b"of 900000") == 130
    assert os.listdir() == ["scratch"] and os.listdir("scratch") == []

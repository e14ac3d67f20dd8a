"""A frame in memory is the one that the command writes."""

import base64
import io
import json
import pickle
import re
from pathlib import Path

import numpy as np
import pandas
import pytest
import shapely
import throng
from PIL import Image

SMALL = {"size": (160, 90)}


def picture(path):
    return np.asarray(Image.open(path))


def test_a_frame_has_the_commands_picture_ids_and_labels(command, person):
    command("render --actors 12 --seed 3 --time 0.5 --size 160x90 --passes id --labels a.json --out a.png", person)
    frame = throng.Scene(person, actors=12, seed=3).render(time=0.5, **SMALL)
    assert np.array_equal(frame.rgb, picture("a.png")) and frame.rgb.shape == (90, 160, 3)
    assert np.array_equal(frame.ids, picture("a.id.png") @ [1 << 16, 1 << 8, 1])

    labels = json.loads(Path("a.json").read_text())
    people, camera = labels["annotations"], labels["images"][0]["camera"]
    assert len(people) > 3 and frame.track_ids.tolist() == [it["track_id"] for it in people]
    assert frame.boxes.tolist() == [it["bbox"] for it in people]
    assert np.allclose(frame.keypoints.reshape(-1, 51), [it["keypoints"] for it in people], atol=0.006)
    assert np.allclose(frame.keypoints_3d, [it["keypoints_3d"] for it in people], atol=1e-5)
    assert np.allclose(frame.heights, [it["height"] for it in people], atol=1e-4)
    assert np.array_equal(frame.intrinsics, camera["K"])
    assert np.array_equal(frame.world_to_camera, camera["world_to_camera"])


def test_labels_change_no_pixel_and_earlier_calls_change_nothing(command, person):
    command("render --actors 12 --time 0.5 --size 160x90 --out a.png", person)
    scene = throng.Scene(person, actors=12, **SMALL)
    plain, _, labelled = scene.render(0.5, detail="picture"), scene.render(1, seed=9), scene.render(0.5)
    assert np.array_equal(plain.rgb, picture("a.png")) and np.array_equal(labelled.rgb, plain.rgb)
    assert set(vars(plain)) == {"time", "rgb"}


def test_a_frame_of_tracks_is_replays_with_and_without_its_captions(command, person, tracks):
    tracks["time"] = tracks["time"] + 100
    pandas.DataFrame(tracks).to_csv("a.csv", index=False)
    line = "replay a.csv --at 101 --colour speed --trails 1 --camera top --size 160x90"
    command(f"{line} --title Hall --out figure.png --model", person)
    command(f"{line} --no-captions --out bare.png --model", person)
    scene = throng.Scene(person).add_tracks(tracks)
    frame = scene.render(101, colour="speed", trails=1, camera="top", title="Hall", **SMALL)
    assert np.array_equal(frame.figure, picture("figure.png")) and np.array_equal(frame.rgb, picture("bare.png"))
    assert frame.time == 101 and not np.array_equal(frame.rgb, frame.figure)
    assert set(np.unique(frame.ids)) == {0, 5, 8, 10}


def test_a_dict_is_the_scene_file_and_both_walk_as_the_command_does(command, person, hall):
    places = "".join(f'{name} = {{ area = "{place["area"]}" }}\n' for name, place in hall["places"].items())
    walkers = '[[walkers]]\ncount = 6\nfrom = "west"\nto = "east"\nrepeat = true\n'
    Path("hall.toml").write_text(f'area = "{hall["area"]}"\n[places]\n{places}{walkers}')
    command("simulate hall.toml --seconds 3 --fps 4 --seed 5 --out a.csv")
    command("render hall.toml --time 1 --size 160x90 --out a.png", person)
    hall["area"], hall["walkers"][0]["count"] = shapely.from_wkt(hall["area"]), np.int64(6)
    for scene in [throng.Scene.load("hall.toml", person), throng.Scene.load(hall, person)]:
        table = pandas.DataFrame(scene.simulate(3, fps=4, seed=5))
        pandas.testing.assert_frame_equal(table, pandas.read_csv("a.csv"))
        assert len(table) == 6 * 13
        assert np.array_equal(scene.render(1, **SMALL).rgb, picture("a.png"))


def test_depth_normals_and_keypoints_are_where_the_camera_says(person, tracks):
    frame = throng.Scene(person).add_tracks(tracks).render(0.2, eye=(0, 3, 4), target=(0, 0, 0), size=(161, 91))
    corner = np.linalg.solve(frame.intrinsics, [0, 90, 1]) * frame.depth[90, 0]
    assert np.linalg.solve(frame.world_to_camera, [*corner, 1])[1] == pytest.approx(0, abs=1e-3)
    assert np.allclose(np.linalg.inv(frame.world_to_camera)[:3, 3], [0, 3, 4], atol=1e-5)
    assert frame.normals[90, 0].tolist() == [0, 1, 0]
    hips = frame.keypoints_3d[frame.track_ids == 4][0, 11:13].mean(axis=0)
    assert np.allclose(hips[[0, 2]], [0.25, 0], atol=0.1) and 0.7 < hips[1] < 1.1


def test_frames_follow_each_other_and_any_of_them_can_be_had_alone(person, tracks):
    scene = throng.Scene(person, fps=10, passes=["motion"], camera="top", **SMALL).add_tracks(tracks)
    frames = scene.frames(1, seconds=0.3)
    assert len(frames) == 3
    frames, (alone,) = list(frames), scene.frames(1, seconds=0.3, frames=range(2, 3))
    assert [frame.time for frame in frames] == pytest.approx([1, 1.1, 1.2])
    assert np.array_equal(alone.rgb, frames[2].rgb) and np.array_equal(alone.motion, frames[2].motion)
    pixels = 0.125 * frames[0].intrinsics[0, 0]
    for id, way in [(4, [1, 0]), (7, [-1, 0]), (9, [0, -1])]:
        assert np.median(frames[0].motion[frames[0].ids == id + 1], axis=0) / pixels == pytest.approx(way, abs=0.3)


def test_a_transparent_frame_has_people_in_its_alpha(person, tracks):
    frame = throng.Scene(person).add_tracks(tracks).render(1, transparent=True, **SMALL)
    assert np.median(frame.alpha[frame.ids > 0]) == 255 and frame.alpha[0].max() == 0


def test_a_picture_of_nobody_has_empty_labels(person):
    frame = throng.Scene(person, actors=0).render(**SMALL)
    assert (frame.boxes.shape, frame.keypoints.shape, frame.ids.max()) == ((0, 4), (0, 17, 3), 0)


def test_a_notebook_shows_a_frame_and_a_video_and_a_name_stays_text(person, tracks):
    scene = throng.Scene(person, **SMALL).add_tracks(tracks)
    frame = pickle.loads(pickle.dumps(scene.render(1)))
    assert np.array_equal(picture(io.BytesIO(frame._repr_png_())), frame.figure) and frame.rgb.flags.writeable
    video = scene.save("a.mp4", seconds=0.1)
    shown = re.fullmatch(r'<video .* src="data:video/mp4;base64,(.*)"></video>', video._repr_html_())[1]
    assert base64.b64decode(shown) == Path(video).read_bytes()
    numbered = scene.save("<b>.png", seconds=0.1)
    assert "&lt;b&gt;-0002.png" in numbered._repr_html_() and Path("<b>-0002.png").exists()


def test_a_camera_path_is_found_from_another_folder_and_played_to_its_end_at_any_speed(person, monkeypatch):
    Path("path.csv").write_text("time,eye_x,eye_y,eye_z,target_x,target_y,target_z\n0,0,2,5,0,1,0\n2,3,2,5,0,1,0\n")
    scene = throng.Scene(person, actors=1, camera="path.csv", fps=10, size=(8, 8))
    monkeypatch.chdir("..")
    assert [len(scene.frames(speed=speed)) for speed in (0.5, 1, 2)] == [40, 20, 10]


def test_frames_that_were_interrupted_say_so_and_do_not_just_end(person, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    frames = throng.Scene(person, actors=1).frames(size=(8, 8))
    next(frames)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(throng.Frame, "__init__", interrupt)
        next(frames)
    with pytest.raises(RuntimeError, match="after 1 of these"):
        next(frames)

"""Tracks give the same people in whichever form they come."""

import numpy as np
import pandas
import pedpy
import pytest
import shapely
import throng


@pytest.fixture
def seen(person):
    def render(tracks, keywords=(), **reading):
        scene = throng.Scene(person, size=(128, 72), camera="top").add_tracks(tracks, **reading)
        return scene.render(**{"time": 0.2, **dict(keywords)})

    return render


def test_every_form_of_table_gives_the_same_picture(seen, tracks):
    table, expected = pandas.DataFrame(tracks), seen(tracks)
    table.to_csv("a.csv", index=False)
    frames = table.assign(frame=(10 * table.time).round().astype(int)).drop(columns="time")
    forms = {
        "lists": ({name: values.tolist() for name, values in tracks.items()}, {}),
        "a DataFrame, shuffled": (table.sample(frac=1, random_state=0), {}),
        "an index": (table.set_index(["id", "time"]), {}),
        "other types": (table.astype({"id": "float32", "x": "Float64", "y": object}), {}),
        "time spans": (table.assign(time=pandas.to_timedelta(table.time, unit="s")), {}),
        "records": (table.to_records(index=False), {}),
        "a file": ("a.csv", {}),
        "frames": (frames, {"fps": 10}),
        "centimetres": (table.assign(x=100 * table.x, y=100 * table.y), {"unit": "cm"}),
        "other names": (table.rename(columns={"id": "who", "x": "east"}), {"columns": "id=who,x=east"}),
        "no names": (table.set_axis(range(4), axis=1), {"columns": "id,time,x,y"}),
        "a column that PedPy has as an attribute": (table.assign(frame_rate=10.0), {}),
        "PedPy's": (pedpy.TrajectoryData(frames, 10), {}),
    }
    for name, (form, reading) in forms.items():
        frame = seen(form, {"fps": 30}, **reading)
        assert np.array_equal(frame.ids, expected.ids), name
        assert np.allclose(frame.keypoints_3d, expected.keypoints_3d, atol=1e-4), name


def test_dates_are_times_and_words_are_ids(seen, tracks):
    table, start = pandas.DataFrame(tracks), pandas.Timestamp("2024-05-01 12:00")
    table["time"] = start + pandas.to_timedelta(table.time, unit="s")
    table["id"] = table.id.map({4: 'a "x",\t1', 7: "b\nc", 9: "é"})
    frame = seen(table, {"time": start.timestamp() + 0.2})
    assert frame.track_ids.tolist() == [0, 1, 2]
    assert np.allclose(frame.keypoints_3d[:, 11:13].mean(axis=1)[:, 0], [0.25, 4.75, 6], atol=0.1)


def test_an_array_of_steps_has_its_rows_as_ids_and_nobody_where_it_has_nan(seen, tracks):
    steps = np.stack([tracks["x"], tracks["y"]], axis=-1).reshape(3, 41, 2).swapaxes(0, 1).copy()
    steps[:20, 1] = np.nan
    assert seen(steps, fps=10).track_ids.tolist() == [0, 2]
    later = seen(steps, {"time": 2.4}, fps=10)
    assert np.allclose(later.keypoints_3d[:, 11:13].mean(axis=1)[:, [0, 2]], [[3, 0], [2, -1.5], [6, -1]], atol=0.1)


def test_walls_are_the_same_from_shapely_pedpy_and_text_and_keep_their_shape_in_a_small_picture(seen, tracks):
    room = (shapely.box(-0.2, -2.2, 6.2, 3.2) - shapely.box(2, 0.5, 3, 1)).normalize()
    frames = [seen(tracks, {"wall_height": 2}, walls=it) for it in [room, pedpy.WalkableArea(room), room.wkt]]
    assert all(np.array_equal(frame.rgb, frames[0].rgb) for frame in frames)
    assert np.median(frames[0].depth) - frames[0].depth.min() == pytest.approx(2, abs=0.05)


def test_a_column_can_be_the_colour(seen, tracks):
    frame = seen({**tracks, "risk": np.where(tracks["id"] == 4, 0.0, 1.0)}, {"colour": "risk", "ramp": "viridis"})
    (red, _, blue), (other_red, _, other_blue) = (np.median(frame.rgb[frame.ids == id], axis=0) for id in (5, 8))
    assert blue > red * 0.9 and other_red > 1.3 * other_blue


def test_tracks_take_the_place_of_a_scene_files_walkers(person, hall, tracks):
    scene = throng.Scene.load(hall, person)
    walked = scene.simulate(1)
    frame = scene.add_tracks({**walked, "id": walked["id"] + 50}, unit="m").render(0.5, size=(128, 72), camera="top")
    assert frame.track_ids.tolist() == list(range(50, 56))


def test_a_gap_gets_a_warning_that_names_its_row_and_the_callers_line(person, tracks):
    tracks["x"][5] = np.nan
    with pytest.warns(throng.ThrongWarning, match="^the table: 1 row with no id, .* on row 5$") as heard:
        throng.Scene(person).add_tracks(tracks)
    assert heard[0].filename == __file__

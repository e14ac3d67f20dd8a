"""People who are placed step by step."""

import numpy as np
import pytest
import shapely
import throng


def hips(frame):
    """On the plan."""
    return frame.keypoints_3d[:, 11:13].mean(axis=1)[:, [0, 2]] * [1, -1]


def facing(frame):
    """On the plan, from the shoulders."""
    x, _, z = (frame.keypoints_3d[:, 5] - frame.keypoints_3d[:, 6]).T
    return np.stack([-z, -x], axis=-1) / np.hypot(x, z)[:, None]


@pytest.fixture
def stream(person):
    return throng.Scene(person).stream(shapely.box(-3, -3, 3, 3), size=(128, 72), fps=10)


def test_people_are_where_they_are_put_and_walk_the_way_that_they_go(stream):
    velocities = np.array([[1.2, 0], [0, 1.2], [0, 0]])
    places = [np.array([[-2, 0], [2, -2], [0, 2]]) + velocities * step / 10 for step in range(14)]
    frames = [stream.step(step) for step in places]
    assert frames[-1].time == pytest.approx(1.3)
    assert all(np.allclose(hips(frame), step, atol=0.1) for frame, step in zip(frames, places, strict=True))
    assert np.allclose(facing(frames[-1]), [[1, 0], [0, 1], [0, -1]], atol=0.3)
    strides = np.max(
        [np.linalg.norm(it.keypoints_3d[:, 15] - it.keypoints_3d[:, 16], axis=-1) for it in frames], axis=0
    )
    assert strides[0] > 0.45 and strides[1] > 0.45 and strides[2] < 0.35


def test_people_come_and_go_and_face_where_they_are_told(stream):
    assert stream.step([]).track_ids.tolist() == []
    frame = stream.step([[0, 0, 0.5], [np.nan] * 3, [2, 0, 0]], yaw=[90, 0, 180])
    assert frame.track_ids.tolist() == [0, 2] and np.allclose(facing(frame), [[1, 0], [0, 1]], atol=0.3)
    assert np.subtract(*frame.keypoints_3d[:, 15, 1]) == pytest.approx(0.5, abs=0.05)
    assert stream.step([[0, 0]]).track_ids.tolist() == [0]


def test_with_no_area_the_first_people_are_framed(person):
    frame = throng.Scene(person).stream(size=(128, 72)).step([[500, 300], [506, 302]])
    assert frame.track_ids.tolist() == [0, 1] and frame.keypoints[..., 2].all()


def test_a_bad_step_is_refused_and_takes_no_time(stream):
    for places, yaw, words in [([1, 2], (), "shape"), ([[np.inf, 0]], (), "a place"), ([[0, 0]], [1, 2], "yaws")]:
        with pytest.raises(ValueError, match=words):
            stream.step(places, yaw)
    assert stream.step([[0, 0]]).time == 0

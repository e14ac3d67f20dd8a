"""One picture, with what is known about it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._calls import listening

if TYPE_CHECKING:
    from ._native import _Blocks


class Frame:
    """One picture, H by W, of N people. Rows come first, from the top. A notebook shows it.

    With `detail="picture"` it lacks the passes and the labels, and with `detail="passes"` the labels. `vars` lists what it has.
    """

    time: float
    """In seconds, on the tracks' own axis if there are any."""
    rgb: NDArray[np.uint8]
    """H, W, 3: in sRGB, with no captions."""
    figure: NDArray[np.uint8]
    """H, W, 3: the same with the clock, the legends and the scale bar. Only for tracks."""
    alpha: NDArray[np.uint8]
    """H, W: straight, and not premultiplied. Only with `transparent=True`."""

    ids: NDArray[np.int32]
    """H, W: 1 more than a track id, or 0 for nobody."""
    depth: NDArray[np.float32]
    """H, W: metres along the camera's axis. The sky is at infinity."""
    normals: NDArray[np.float32]
    """H, W, 3: in the world, where Y is up."""
    motion: NDArray[np.float32]
    """H, W, 2: pixels since the frame before, to the right and down. Only with `passes=["motion"]`."""

    track_ids: NDArray[np.int32]
    """N: everybody who has a pixel, in rising order. The mask of one is `ids == track_id + 1`."""
    boxes: NDArray[np.int32]
    """N, 4: the left, top, width and height of each mask."""
    keypoints: NDArray[np.float32]
    """N, 17, 3: COCO's, as x, y, and 2 if it is seen, 1 if it is hidden, or 0 if it is outside the picture."""
    keypoints_3d: NDArray[np.float64]
    """N, 17, 3: the same in the world, in metres. They are NaN for what is no humanoid."""
    heights: NDArray[np.float64]
    """N: in metres."""
    intrinsics: NDArray[np.float64]
    """3, 3: OpenCV's K."""
    world_to_camera: NDArray[np.float64]
    """4, 4: to OpenCV's axes."""

    def __init__(self, blocks: _Blocks) -> None:
        vars(self).update(arrays(blocks))
        self.time = float(self.time)

    def __repr__(self) -> str:
        return f"<Frame at {self.time:g} s, with {', '.join(vars(self))}>"

    def _repr_png_(self) -> bytes:
        picture = getattr(self, "figure", self.rgb)
        with listening() as listener:
            return _native.png(listener, picture.tobytes(), picture.shape[1], picture.shape[0])


def arrays(blocks: _Blocks) -> dict[str, NDArray[Any]]:
    return {name: np.frombuffer(data, dtype).reshape(shape) for name, dtype, shape, data in blocks}

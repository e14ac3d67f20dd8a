"""Crowds of animated people as pictures, labels and videos. Start with `Scene`."""

from ._calls import ThrongWarning, adapter
from ._frame import Frame
from ._keywords import Keywords
from ._native import VERSION as __version__
from ._saved import Saved
from ._scene import Frames, Scene, Stream

__all__ = ["Frame", "Frames", "Keywords", "Saved", "Scene", "Stream", "ThrongWarning", "__version__", "adapter"]

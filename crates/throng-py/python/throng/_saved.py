"""A file that has been written, as a notebook shows it."""

import base64
import html
from dataclasses import dataclass
from pathlib import Path

TAGS = {
    ".mp4": '<video controls loop muted style="max-width: 100%" src="data:video/mp4;base64,{}"></video>',
    ".gif": '<img alt="A crowd" src="data:image/gif;base64,{}">',
    ".png": '<img alt="A crowd" src="data:image/png;base64,{}">',
}
# Bytes. A notebook holds a copy of what it shows.
LARGEST_SHOWN = 50_000_000


@dataclass(frozen=True)
class Saved:
    """What `Scene.save` wrote. It serves as a path, and a notebook shows it."""

    path: Path
    """Numbered frames have their numbers before its extension."""
    summary: str
    """Which files were written."""
    is_numbered: bool
    """Whether each frame has a file of its own."""

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        tag = TAGS.get(self.path.suffix.lower())
        if self.is_numbered or tag is None or self.path.stat().st_size > LARGEST_SHOWN:
            return f"<pre>{html.escape(self.summary)}</pre>"
        return tag.format(base64.b64encode(self.path.read_bytes()).decode())

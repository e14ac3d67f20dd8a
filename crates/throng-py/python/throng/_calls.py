"""What goes on around each call into the library: its warnings, its progress bar, and its device."""

from __future__ import annotations

import atexit
import contextlib
import functools
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

from . import _native

if TYPE_CHECKING:
    from tqdm import tqdm

atexit.register(_native.wind_down)


class ThrongWarning(UserWarning):
    """Something in the input was repaired, guessed or left out."""


class Listener:
    """Hears what the library has to say during one call."""

    def __init__(self) -> None:
        self.bar: tqdm[NoReturn] | None = None

    def warn(self, message: str) -> None:
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(message, ThrongWarning, stacklevel=level)

    def note(self, message: str) -> None:
        logging.getLogger("throng").info("%s", message)

    def advance(self, unit: str, done: int, total: int) -> None:
        if not _is_watched():
            return
        if self.bar is None or self.bar.unit != unit:
            from tqdm import tqdm

            self.close()
            self.bar = tqdm(total=total, unit=unit, delay=1, leave=False)
        self.bar.update(done - self.bar.n)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()


def _is_watched() -> bool:
    """Whether this is the main process of a terminal or a notebook."""
    processes = sys.modules.get("multiprocessing")
    is_worker = processes is not None and processes.parent_process() is not None
    return not is_worker and sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


@contextlib.contextmanager
def drawing() -> Iterator[Listener]:
    """For a call that needs the device."""
    adapter()
    with listening() as listener:
        yield listener


def listening() -> contextlib.closing[Listener]:
    return contextlib.closing(Listener())


@contextlib.contextmanager
def quiet_drivers() -> Iterator[None]:
    """Where no desktop session has set `XDG_RUNTIME_DIR`, Mesa prints errors about it that mean nothing."""
    if sys.platform != "linux" or "XDG_RUNTIME_DIR" in os.environ:
        yield
        return
    os.environ["XDG_RUNTIME_DIR"] = os.devnull
    try:
        yield
    finally:
        os.environ.pop("XDG_RUNTIME_DIR", None)


@functools.cache
def adapter() -> str:
    """The name of the graphics adapter that draws, and its backend. With none, the error says what to install."""
    with quiet_drivers(), listening() as listener:
        return _native.adapter(listener)

"""The folder that holds gazetteer indexes and models."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs


def focused_home() -> Path:
    """FOCUSED_HOME, or the platform's user data folder. It may not exist yet."""
    chosen = os.environ.get("FOCUSED_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("focused")


def use_home(path: str | None) -> None:
    """Apply the FOCUSED_HOME setting, through the environment so that child processes see it."""
    if path:
        os.environ["FOCUSED_HOME"] = str(Path(path).expanduser().absolute())

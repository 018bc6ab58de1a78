"""Programs that tests need."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def missing(what):
    """Skip the test, or fail it under CI, where nothing may be left untested."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"{what} is not installed", pytrace=False)
    pytest.skip(f"{what} is not installed")


def program(name):
    """The path of a program on PATH or among those that scripts/test installed."""
    path = os.pathsep.join([os.environ["PATH"], str(ROOT / ".tools" / "mongodb" / "bin")])
    return shutil.which(name, path=path) or missing(name)

"""For scrapyd-deploy, which builds its egg with this file. pyproject.toml describes the package."""

import sys
import tempfile

from setuptools import setup

with tempfile.TemporaryDirectory() as scratch:
    # Building elsewhere leaves the checkout clean.
    elsewhere = {"build": {"build_base": f"{scratch}/build"}, "egg_info": {"egg_base": scratch}}
    setup(options=elsewhere if "bdist_egg" in sys.argv else {})

"""Scrapy settings."""

import os

COMMANDS_MODULE = "focused.commands"
FOCUSED_STORE = os.environ.get("FOCUSED_STORE") or "focused.db"
FOCUSED_HOME = os.environ.get("FOCUSED_HOME")

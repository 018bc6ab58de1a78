"""The base of the commands that need no crawler."""

from __future__ import annotations

import argparse
import sys
from abc import abstractmethod
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand

from focused.errors import FocusedError
from focused.home import use_home

if TYPE_CHECKING:
    from focused.store import Store


class Command(ScrapyCommand):
    """Turns a FocusedError into one line on standard error and its exit status."""

    requires_crawler_process = False

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None: ...

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.usage = (parser.usage or "").replace("scrapy", "focused", 1)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        from focused.store import store_errors

        use_home(self.settings.get("FOCUSED_HOME"))
        try:
            with store_errors(self.settings["FOCUSED_STORE"]):
                self.execute(args, opts)
        except FocusedError as error:
            print(f"focused: {error}", file=sys.stderr)
            self.exitcode = error.exit_status
        except KeyboardInterrupt:
            self.exitcode = 130

    def open_store(self, *, create: bool = False) -> Store:
        """The store that FOCUSED_STORE names. Without `create`, a missing file is an error."""
        from focused.store import open_store

        assert self.settings is not None
        return open_store(self.settings["FOCUSED_STORE"], create=create)

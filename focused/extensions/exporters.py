"""CSV and XLSX feeds in which a page's text stays text, as `focused export` writes them."""

from __future__ import annotations

import tempfile
from typing import Any, BinaryIO, ClassVar

import orjson
from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter


class _SpreadsheetExporter(BaseItemExporter):
    """Holds the rows in a temporary file, and writes the sheet at the end."""

    format: ClassVar[str]

    def __init__(self, file: BinaryIO, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._file, self._holds_pages = file, False
        self._rows = tempfile.TemporaryFile()  # noqa: SIM115

    def export_item(self, item: Any) -> None:
        record = ItemAdapter(item).asdict()
        self._holds_pages = "addresses" in record
        self._rows.write(orjson.dumps(record) + b"\n")

    def finish_exporting(self) -> None:
        from focused.export.pages import write_pages
        from focused.export.tables import write_table

        with self._rows as lines:
            lines.seek(0)
            rows = map(orjson.loads, lines)
            if self._holds_pages and not self.fields_to_export:
                write_pages(rows, self._file, format=self.format)
            else:
                columns = list(self.fields_to_export or ()) or None
                write_table(rows, self._file, format=self.format, columns=columns)


class CsvExporter(_SpreadsheetExporter):
    format = "csv"


class XlsxExporter(_SpreadsheetExporter):
    format = "xlsx"

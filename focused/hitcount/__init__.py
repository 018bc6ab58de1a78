"""Read the number of hits that a result page states."""

from focused.hitcount.reader import read_hits
from focused.hitcount.reading import HitReading
from focused.hitcount.templates import SiteTemplates

__all__ = ["HitReading", "SiteTemplates", "read_hits"]

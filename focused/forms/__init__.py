"""Search forms: find them on a page, and fill them in as a browser would."""

from focused.forms.finder import find_search_forms

__all__ = ["find_search_forms"]

"""Text as the analysers compare it: folded, split into words, stemmed."""

from focused.text.folding import fold, words

__all__ = ["fold", "words"]

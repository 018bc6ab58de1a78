"""Train the form classifier. Only the recipe in benchmarks/forms.py imports this."""

from __future__ import annotations

from collections.abc import Iterable

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from focused.forms.controls import parts_of
from focused.forms.features import form_features
from focused.forms.model import FormModel
from focused.page import Page


def train(examples: Iterable[tuple[Page, bool]]) -> FormModel:
    """Fit on pages of one form each, and whether that form searches."""
    rows, labels = [], []
    for page, searches in examples:
        parts = list(parts_of(page))
        # A label does not say which box of a page-wide form is the search.
        if len(parts) == 1 and (features := form_features(parts[0])):
            rows.append(dict.fromkeys(features, 1))
            labels.append(searches)
    vectorizer = DictVectorizer()
    fitted = LogisticRegression(C=1.0, max_iter=1_000).fit(vectorizer.fit_transform(rows), labels)
    weights = zip(vectorizer.feature_names_, fitted.coef_[0], strict=True)
    return FormModel(
        intercept=round(float(fitted.intercept_[0]), 3),
        weights={name: round(float(weight), 3) for name, weight in weights},
    )

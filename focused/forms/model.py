"""The form classifier: a logistic regression, kept as a table of weights."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import resources


@dataclass(frozen=True)
class FormModel:
    intercept: float
    weights: Mapping[str, float]

    def score(self, features: Iterable[str]) -> float:
        """The log odds that the form is a search form."""
        return self.intercept + sum(self.weights.get(feature, 0.0) for feature in features)

    def to_json(self) -> str:
        weights = dict(sorted(self.weights.items()))
        return json.dumps({"intercept": self.intercept, "weights": weights}, indent=1) + "\n"


@functools.cache
def shipped_model() -> FormModel:
    text = resources.files("focused.forms").joinpath("data", "model.json").read_text("utf-8")
    return FormModel(**json.loads(text))

"""The two small logistic models that benchmarks/harvest_train.py fits."""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping
from importlib import resources

import numpy as np

from focused.relevance.vocabulary import Array

Features = dict[str, Array]
Weights = Mapping[str, float]


@functools.cache
def shipped() -> dict[str, dict[str, dict[str, float]]]:
    """For "words" and for "semantic", the weights of the "page" and of the "link" model."""
    text = resources.files(__package__).joinpath("weights.json").read_text("utf-8")
    found: dict[str, dict[str, dict[str, float]]] = json.loads(text)
    return found


def log_odds(features: Features, weights: Weights) -> Array:
    total = np.full(len(next(iter(features.values()))), weights["bias"], np.float32)
    for name, values in features.items():
        if weight := weights.get(name):
            total += weight * values
    return total


def sigmoid(odds: Array) -> Array:
    chance: Array = 1 / (1 + np.exp(-odds.clip(-20, 20)))
    return chance

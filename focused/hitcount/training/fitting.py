"""Fit trees with scikit-learn, and export them as a Model."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.tree import DecisionTreeClassifier

from focused.errors import InputError
from focused.hitcount.features import Described, describe
from focused.hitcount.model import Model, Node
from focused.hitcount.training.generator import generated_pages
from focused.hitcount.training.labelled import LabelledPage
from focused.page import parse_page

Classifier = Literal["ensemble", "tree"]
GENERATED_PAGES = 4_000
_REAL_WEIGHT = 3.0  # of a saved page against a generated one
_LEARNING_RATE = 0.1


class Example(NamedTuple):
    label: LabelledPage  # without its body
    described: Described
    weight: float


def example_of(label: LabelledPage, weight: float = _REAL_WEIGHT) -> Example:
    described = describe(parse_page(label.body, url=label.url), label.query)
    for candidate in described.candidates:
        # Its elements would keep the whole tree of every page in memory.
        candidate.line.pieces.clear()
    return Example(label._replace(body=b""), described, weight)


def generated_examples(count: int = GENERATED_PAGES) -> list[Example]:
    return [example_of(page, 1.0) for page in generated_pages(count)]


def fit(examples: Sequence[Example], classifier: Classifier = "ensemble") -> Model:
    rows, truths, weights = [], [], []
    for label, described, weight in examples:
        right = [candidate.value == label.count for candidate in described.candidates]
        strengths = [features["strength"] for features in described.features]
        plainest = max((s for s, hit in zip(strengths, right, strict=True) if hit), default=0)
        for features, is_right in zip(described.features, right, strict=True):
            # A number that merely equals the total teaches nothing either way.
            if not is_right or features["strength"] >= min(plainest, 2):
                rows.append({name: float(value) for name, value in features.items() if value})
                truths.append(is_right)
                weights.append(weight)
    if len(set(truths)) < 2:
        raise InputError("too little to learn from: add pages with a total and pages without")
    vectorizer = DictVectorizer(sparse=False, dtype=np.float32)
    table = vectorizer.fit_transform(rows)
    learn = _boost if classifier == "ensemble" else _entropy_tree
    return learn(table, np.array(truths), np.array(weights), vectorizer.feature_names_)


def _entropy_tree(table: Any, truths: Any, weights: Any, names: list[str]) -> Model:
    learner = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=5, random_state=0)
    tree = learner.fit(table, truths, sample_weight=weights).tree_

    def log_odds(node: int) -> float:
        wrong, right = tree.value[node][0] * tree.weighted_n_node_samples[node]
        return math.log((right + 0.5) / (wrong + 0.5))

    return Model(0.0, (_export(tree, 0, names, log_odds),))


def _boost(table: Any, truths: Any, weights: Any, names: list[str]) -> Model:
    learner = GradientBoostingClassifier(
        init="zero",
        n_estimators=160,
        learning_rate=_LEARNING_RATE,
        max_depth=6,
        min_samples_leaf=15,
        max_features=0.15,
        subsample=0.7,
        random_state=0,
    ).fit(table, truths, sample_weight=weights)

    def export(tree: Any) -> Node:
        return _export(tree, 0, names, lambda node: _LEARNING_RATE * tree.value[node][0][0])

    return Model(0.0, tuple(export(stage[0].tree_) for stage in learner.estimators_))


def _export(tree: Any, node: int, names: list[str], leaf: Callable[[int], float]) -> Node:
    low, high = tree.children_left[node], tree.children_right[node]
    if low == high:
        return round(float(leaf(node)), 4)
    split = names[tree.feature[node]], round(float(tree.threshold[node]), 5)
    return (*split, _export(tree, low, names, leaf), _export(tree, high, names, leaf))

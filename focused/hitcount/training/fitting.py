"""Fit trees with scikit-learn, and export them as a Model."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from focused.errors import InputError
from focused.hitcount.features import Described, describe
from focused.hitcount.model import Model, Node
from focused.hitcount.training.generator import generated_pages
from focused.hitcount.training.labelled import LabelledPage
from focused.hitcount.training.rewording import reworded
from focused.page import Page, parse_page

Classifier = Literal["ensemble", "tree"]
GENERATED_PAGES = 4_000
_REAL_WEIGHT = 3.0  # of a saved page against a generated one
_LEARNING_RATE = 0.18


class Example(NamedTuple):
    label: LabelledPage  # without its body
    described: Described
    weight: float
    rewordings: tuple[Example, ...] = ()  # learnt from, and left out, together with their page


def example_of(
    label: LabelledPage, weight: float = _REAL_WEIGHT, *, reword: bool = False
) -> Example:
    page = parse_page(label.body, url=label.url)
    example = _example(page, label, weight)
    if not (reword and label.count):
        return example
    others = reworded(page, example.described, label.count)
    rewordings = (_example(other, replace(label, count=count), 1.0) for other, count in others)
    return example._replace(rewordings=tuple(rewordings))


def _example(page: Page, label: LabelledPage, weight: float) -> Example:
    described = describe(page, label.query)
    for candidate in described.candidates:
        # Its elements would keep the whole tree of every page in memory.
        candidate.line.pieces.clear()
    return Example(replace(label, body=b""), described, weight)


def generated_examples(count: int = GENERATED_PAGES) -> list[Example]:
    return [example_of(page, 1.0) for page in generated_pages(count)]


def fit(examples: Sequence[Example], classifier: Classifier = "ensemble") -> Model:
    rows, truths, weights = [], [], []
    rewordings = [other for example in examples for other in example.rewordings]
    for label, described, weight, _ in (*examples, *rewordings):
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

    return Model(0.0, {}, (_export(tree, 0, names, np.ones(len(names)), log_odds),))


def _boost(table: Any, truths: Any, weights: Any, names: list[str]) -> Model:
    """The trees correct a logistic regression, which carries over to unseen wordings better."""
    scales = np.abs(table).max(axis=0)
    learner = GradientBoostingClassifier(
        init=LogisticRegression(C=0.25, max_iter=500),
        n_estimators=60,
        learning_rate=_LEARNING_RATE,
        max_depth=5,
        min_samples_leaf=40,
        max_features=0.1,
        subsample=0.7,
        random_state=0,
    ).fit(table / scales, truths, sample_weight=weights)

    def export(tree: Any) -> Node:
        return _export(tree, 0, names, scales, lambda at: _LEARNING_RATE * tree.value[at][0][0])

    start = learner.init_
    return Model(
        round(float(start.intercept_[0]), 4),
        {name: round(float(w), 5) for name, w in zip(names, start.coef_[0] / scales, strict=True)},
        tuple(export(stage[0].tree_) for stage in learner.estimators_),
    )


def _export(
    tree: Any, node: int, names: list[str], scales: Any, leaf: Callable[[int], float]
) -> Node:
    children = tree.children_left[node], tree.children_right[node]
    if children[0] == children[1]:
        return round(float(leaf(node)), 4)
    feature = tree.feature[node]
    threshold = round(float(tree.threshold[node] * scales[feature]), 5)
    low, high = (_export(tree, child, names, scales, leaf) for child in children)
    return (names[feature], threshold, low, high)

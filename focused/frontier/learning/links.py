"""The chance that a lead is relevant, from all the links to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from focused.frontier.learning.graph import FETCHED, NO_PAGE, Graph
from focused.frontier.learning.pages import PageModel
from focused.frontier.learning.picking import HIGH
from focused.frontier.learning.weights import Features, Weights, log_odds, sigmoid
from focused.relevance.vocabulary import TERM_COUNT, Array

_NEIGHBOURS = 4  # on each side
_NEIGHBOUR_WORDS = 25.0
_MAX_LESSONS = 6_000
_PROFILE_WEIGHT = 2.0
_MENU_SHARE = 0.3  # of a page's value that passes to a link in its menu


class LinkModel:
    def __init__(
        self,
        graph: Graph,
        pages: PageModel,
        weights: Mapping[str, Weights],
        query_meaning: Array | None,
    ) -> None:
        self._graph, self._pages = graph, pages
        self._weights, self._query_meaning = weights, query_meaning
        # For each term in a link's name or context: how much better than usual such links did.
        self._led = {
            part: np.zeros(TERM_COUNT, np.float32) for part in ("name", "context", "shape")
        }
        self._usual = 0.0

    def refit(self) -> None:
        """Learn from the links whose pages are known, and weigh every link again."""
        nodes, links = self._graph.nodes, self._graph.links
        lessons = np.flatnonzero((nodes["status"] == FETCHED)[links["child"]])[-_MAX_LESSONS:]
        children = links["child"][lessons]
        weights = 1 / np.bincount(children, minlength=len(nodes))[children]
        outcomes = nodes["value"][children]
        self._usual = float((weights * outcomes).sum() / (weights.sum() + 1))
        for part, weight in (
            ("name", weights),
            ("context", np.sqrt(weights)),
            ("shape", weights / 3),
        ):
            terms = links[part][lessons]
            flat, width = terms.ravel().astype(np.intp), terms.shape[1]
            gain = np.bincount(flat, (weight * (outcomes - self._usual)).repeat(width), TERM_COUNT)
            seen = np.bincount(flat, weight.repeat(width), TERM_COUNT)
            self._led[part] = (gain / (seen + 1.5)).astype(np.float32)
            self._led[part][0] = 0
        self.weigh(slice(None))

    def weigh(self, rows: slice) -> None:
        """Work out the figures of these links: one page's, or all."""
        nodes, links = self._graph.nodes, self._graph.links
        for part in ("name", "context"):
            terms = links[part][rows].astype(np.intp)
            size = (
                terms.shape[1] / 2
                if part == "context"
                else np.einsum("ij->i", terms.clip(max=1)) + 0.5
            )
            links[f"{part}_odds"][rows] = (
                np.einsum("ij->i", self._pages.expansion[part].take(terms)) / size
            )
            links[f"{part}_led"][rows] = np.einsum("ij->i", self._led[part].take(terms)) / size
            if part == "name":
                links["name_rarity"][rows] = (
                    np.einsum("ij->i", self._pages.rarity.take(terms)) / size / self._pages.rarest
                )
        links["shape_led"][rows] = self._led["shape"][links["shape"][rows, 0]]
        parent, child, offset = links["parent"][rows], links["child"][rows], links["offset"][rows]
        known = (
            (nodes["status"][child] == FETCHED) & (links["menu"][rows] == 0) & (parent != NO_PAGE)
        )
        good = nodes["value"][child] * known
        bad = known - good
        near_good, near_bad = np.zeros((2, len(child)), np.float32)
        for step in range(1, _NEIGHBOURS + 1):
            closeness = parent[step:] == parent[:-step]
            closeness = closeness / (1 + np.abs(offset[step:] - offset[:-step]) / _NEIGHBOUR_WORDS)
            for near, outcome in ((near_good, good), (near_bad, bad)):
                near[step:] += closeness * outcome[:-step]
                near[:-step] += closeness * outcome[step:]
        links["near_good"][rows], links["near_bad"][rows] = near_good, near_bad
        gain = np.bincount(parent, good - known * self._usual)
        links["siblings"][rows] = (gain / (np.bincount(parent, known) + 3))[parent]

    def stages(self) -> dict[str, float]:
        """The share of each stage's weights: what tells a good link changes as pages are found."""
        found = self._pages.found
        blind, warm = 1 / (1 + (found / 0.5) ** 2), found / (found + 4)
        return {"blind": blind, "cold": (1 - blind) * (1 - warm), "warm": (1 - blind) * warm}

    def rank(self, leads: Array) -> None:
        """Set the chance of these distinct nodes."""
        nodes, features = self._graph.nodes, self.features(leads)
        weights: defaultdict[str, float] = defaultdict(float)
        for stage, share in self.stages().items():
            for name, weight in self._weights[stage].items():
                weights[name] += share * weight
        odds = log_odds(features, weights) + _PROFILE_WEIGHT * features["profile"]
        chances = sigmoid(odds) * (1 - 0.95 * features["excluded"])
        chances = np.where(features["original"], chances, np.minimum(chances, HIGH) / 2)
        nodes["chance"][leads] = np.maximum(chances * features["linked"], nodes["floor"][leads])

    def features(self, leads: Array) -> Features:
        """For distinct nodes, in their order."""
        nodes, links = self._graph.nodes, self._graph.links
        numbers = np.full(len(nodes), -1)
        numbers[leads] = np.arange(len(leads))
        rows = np.flatnonzero((numbers >= 0)[links["child"]])
        child, parent = links["child"][rows], links["parent"][rows]
        lead = numbers[child]

        def total(values: Array) -> Array:
            return np.bincount(lead, values, len(leads)).astype(np.float32)

        def best(values: Array, least: float = 0.0) -> Array:
            found = np.full(len(leads), least, np.float32)
            np.maximum.at(found, lead, values.astype(np.float32, copy=False))
            return found

        in_menu = (links["menu"][rows] > 0) | nodes["repeated"][child]
        share = np.where(in_menu, _MENU_SHARE, 1.0).astype(np.float32)
        value, degree = nodes["value"][parent] * share, nodes["degree"][parent]
        count = total(share) + 1e-3
        good = total(value)
        features = {
            "parents_good": np.log1p(good),
            "parents_bad": np.log1p((count - good).clip(min=0)),
            "parents_share": good / (count + 0.5),
            "best_parent": best(value),
            "best_match": best(nodes["match"][parent] * share),
            "heat": best(nodes["heat"][parent] * share),
            "parent_size": total(np.log(degree + 10) - 3.5) / (total(0 * share + 1) + 1e-3),
            "name_match": best(links["name_match"][rows]),
            "best_context_match": best(links["context_match"][rows] * share),
            "early": best(share / (1 + links["offset"][rows] / 100)),
            "best_near": np.tanh(best(links["near_good"][rows] * share)),
            "best_siblings": best(links["siblings"][rows] * share, -0.3),
            "profile": best(links["profile"][rows]),
            "excluded": best(links["excluded"][rows]),
            "linked": count > 0.01,
            "original": best(~nodes["duplicate"][parent]),
        }
        features["any_match"] = np.sqrt(features["best_match"])
        features["name_full"] = features["name_match"] ** 4
        for name in (
            "context_match", "name_odds", "context_odds", "name_led", "context_led",
            "near_good", "near_bad", "siblings", "passage_match", "name_rarity", "shape_led",
        ):  # fmt: skip
            features[name] = total(links[name][rows] * share) / (count + 0.3)
        if self._query_meaning is not None:
            meanings = nodes["meaning"]
            if len(leads) < len(nodes) / 3:
                meanings, leads = meanings[leads], np.arange(len(leads))
            features["meaning"] = np.einsum("ij,j->i", meanings, self._query_meaning)[leads]
            features["means_relevant"] = np.einsum("ij,j->i", meanings, self._pages.direction)[
                leads
            ]
        return features

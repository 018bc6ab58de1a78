"""Fit the weights of the page and link models on simulated crawls.

Each round crawls with the last round's weights, so the models learn on the states that they
themselves bring about. The "test" topics are only scored.
"""

import argparse
import dataclasses
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from harvest_corpus import PARTS, Corpus
from scipy.optimize import minimize

from focused.frontier.learning import Learner
from focused.frontier.learning import weights as weights_module
from focused.frontier.learning.graph import OPEN
from focused.frontier.sites import Sites
from focused.relevance import Topic

SNAPSHOTS = 20
FIRST_PAGES = 20  # each gives a snapshot: the start decides much
LOOK_AHEAD = 0.6
# Rounds take these in turn after the corpus's own, so that no weight fits one way into a topic.
OTHER_SEEDS = [["History", "Water", "London"], ["Earth", "France", "Education"]]
# Before anything relevant is found: follow any trace of the query, else well linked pages on new
# ground. Without "fresh", a crawl stays among pages that all link each other.
# Set by rule, since fitted weights wandered depth-first.
BLIND = {
    "bias": -5.2,
    "parents_good": 0.8,
    "parents_bad": 0.3,
    "fresh": 1.5,
    "listed": -0.7,
    "early": 0.5,
    "best_passage_match": 1.5,
    "any_match": 2.0,
    "heat": 0.5,
    "name_match": 3.5,
    "name_full": 1.0,
    "best_context_match": 1.2,
    "context_match": 0.5,
    "passage_match": 2.0,
    "name_odds": 0.7,
    "context_odds": 0.5,
    "near_good": 0.3,
    "meaning": 5.0,
}
# An encyclopedia has no directories and no dull anchors, so real sites need these bounds.
LEAST = {"heat": 0.3, "best_parent": 1.0, "context_match": 0.3, "name_match": 2.0, "focus": 0.5}
LEAST |= {"listed": -1.0, "early": -0.5, "name_led": 0.5, "near_good": 0.4}
MOST = {"name_new": 2.0, "name_rarity": 2.5, "parents_bad": 0.4, "near_bad": 0.4}
SHARPNESS = 2.0
BEST_LEADS, OTHER_LEADS = 80, 80
# Every other weight is kept from going below zero, so that more evidence never lowers a chance.
MAY_BE_NEGATIVE = {
    "bias",
    "parents_bad",
    "near_bad",
    "mentions",
    "listed",
    "parent_size",
    "general",
    "name_rarity",
    "early",
}
# The first good links mislead, and a cold weight below zero delays what they teach.
MAY_BE_NEGATIVE |= {"name_lift", "name_as_context", "context_lift", "ending_lift", "before_lift"}
# The corpus has no profiles, exclusions or duplicates, and the link model sets these by rule.
NOT_FITTED = {"profile", "excluded", "original", "duplicated", "standing"}
NOT_FITTED |= {"fresh", "best_passage_match"}  # they help only at the start


def crawl(corpus, task, topic, weights, opaque, samples=None):
    """The harvest of one simulated crawl. Adds labelled snapshots to `samples`."""
    learner = Learner(topic, Sites(), weights)
    names, random = corpus.names(opaque), np.random.default_rng(0)
    every, hits = max(1, len(task.wanted) // SNAPSHOTS), 0

    def labels(urls):
        return np.array([names[url] in task.wanted for url in urls])

    for count, (name, _) in enumerate(corpus.simulate(task, topic, learner, opaque), 1):
        hits += name in task.wanted
        if samples is None or (count % every and (count > FIRST_PAGES or count % 2)):
            continue
        stages = learner.link_model.stages()
        if stages.pop("blind") > 0.5:
            continue
        stages = {stage: share / sum(stages.values()) for stage, share in stages.items()}
        nodes, pages = learner.graph.nodes, learner.page_model
        leads = np.flatnonzero(nodes["status"] == OPEN)
        leads = leads[(-nodes["chance"][leads]).argsort()]
        leads = np.append(leads[:BEST_LEADS], random.permutation(leads[BEST_LEADS:])[:OTHER_LEADS])
        features, urls = learner.link_model.features(leads), nodes["url"][leads]
        # A page is also worth fetching for the relevant pages that it reveals.
        known = {names[url] for url in learner.graph.index}
        hidden = task.wanted - known
        reveals = np.array([len(hidden & corpus.links[names[url]]) for url in urls])
        worth = np.maximum(labels(urls), LOOK_AHEAD * stages["cold"] * reveals / (reveals + 2))
        blended = {
            f"{stage} {name}": share * values
            for stage, share in stages.items()
            for name, values in {"bias": np.ones(len(leads)), **features}.items()
        }
        samples["link"].append((blended, worth))
        features = {name: values.copy() for name, values in pages.features.items()}
        features["bias"] = np.ones(len(features["score"]))
        samples["page"].append(
            (features, labels(nodes["url"][pages.pages["node"][: len(features["score"])]]))
        )
    return hits / len(task.wanted)


def sigmoid(odds):
    return 1 / (1 + np.exp(-odds.clip(-30, 30)))


def fit(samples, ranking=0.0, penalty=3e-4):
    """Logistic regression, plus `ranking` times a loss on how good each snapshot's best are."""
    names = [name for name in samples[0][0] if name.split()[-1] not in NOT_FITTED]
    x = np.vstack([np.column_stack([f[n] for n in names]) for f, _ in samples]).astype(np.float32)
    y = np.concatenate([y for _, y in samples])
    sizes = np.array([len(y) for _, y in samples])
    starts = sizes.cumsum() - sizes
    share = (1 / (sizes + 20)).repeat(sizes)
    share /= share.sum()
    penalty = np.array([0 if "bias" in name else penalty for name in names])

    def loss(w):
        odds = (x @ w.astype(np.float32)).astype(float)
        value, slope = share @ (np.logaddexp(0, odds) - y * odds), share * (sigmoid(odds) - y)
        if ranking:
            choice = np.exp(SHARPNESS * (odds - np.maximum.reduceat(odds, starts).repeat(sizes)))
            choice /= np.add.reduceat(choice, starts).repeat(sizes)
            gain = np.add.reduceat(choice * y, starts)
            value -= ranking * np.log(gain + 0.05).mean()
            pull = choice * (y - gain.repeat(sizes)) / (gain + 0.05).repeat(sizes)
            slope -= ranking * SHARPNESS * pull / len(sizes)
        return value + penalty / 2 @ w**2, slope.astype(np.float32) @ x + penalty * w

    features = [name.split()[-1] for name in names]
    bounds = [(LEAST.get(f, None if f in MAY_BE_NEGATIVE else 0), MOST.get(f)) for f in features]
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, options={"maxiter": 80}).x
    return {name: round(float(weight), 3) for name, weight in zip(names, found, strict=True)}


def fit_all(rounds):
    pages, links = ([s for samples in rounds for s in samples[m]] for m in ("page", "link"))
    weights = {"page": fit(pages), "blind": BLIND, "cold": {}, "warm": {}}
    if "meaning" in weights["page"]:  # even unrelated words have a cosine of about 0.25
        weights["blind"] = BLIND | {"bias": BLIND["bias"] - 0.25 * BLIND["meaning"]}
    for name, weight in fit(links, ranking=0.25).items():
        stage, feature = name.split()
        weights[stage][feature] = weight
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", default="../shared")
    parser.add_argument("--semantic", help="an embedding model: fit the weights used with one")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--fit-on", nargs="+", choices=PARTS, default=["corpus", "train"])
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    args = parser.parse_args()
    corpus, kind = Corpus(args.shared), "semantic" if args.semantic else "words"
    topics = {task.name: Topic(task.query, semantic=args.semantic) for task in corpus.tasks}
    shipped = weights_module.shipped()
    rounds = []
    for number in range(args.rounds):
        rounds.append(samples := defaultdict(list))
        seeds = [corpus.tasks[0].seeds, *OTHER_SEEDS][number % (1 + len(OTHER_SEEDS))]
        tasks = [
            dataclasses.replace(task, seeds=seeds)
            for task in corpus.tasks
            if task.part in args.fit_on
        ]
        harvests = [
            crawl(corpus, task, topics[task.name], shipped[kind], number % 2 == 0, samples)
            for task in tasks
        ]
        print(f"round {number + 1}: harvest {np.mean(harvests):.3f} on the training topics")
        shipped[kind] = fit_all(rounds[-4:])
    for part in PARTS:
        tasks = [task for task in corpus.tasks if task.part == part]
        harvests = [crawl(corpus, t, topics[t.name], shipped[kind], True) for t in tasks]
        print(f"{part} topics: harvest {np.mean(harvests):.3f}")
    if args.write:
        path = Path(weights_module.__file__).with_name("weights.json")
        path.write_text(json.dumps(shipped, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()

"""Generated documents, whose true counts are known."""

import itertools
import random

FUNCTION_WORDS = ["the", "of", "in", "with", "from", "for", "was", "this"]
TOPIC_WORDS = {
    "health": ["disease", "patient", "cancer", "treatment", "medicine"],
    "sports": ["football", "tennis", "championship", "olympic", "basketball"],
}
# Each in a set share of the documents.
MARKERS = {"zebra": 0.42, "quartz": 0.03, "walrus": 0.004}


def make_documents(count, *, topic="health", seed=0, mean_words=40, function_words=True):
    """Texts of very unequal length, with word frequencies that follow Zipf's law."""
    rng = random.Random(seed)
    syllables = [c + v for c in "bdfgklmnprt" for v in "aiou"]
    # The last letter keeps stemmers from merging any two words.
    invented = ["".join(parts) + "k" for parts in itertools.product(syllables, repeat=2)]
    rng.shuffle(invented)
    vocabulary = (FUNCTION_WORDS if function_words else []) + invented
    weights = list(itertools.accumulate(1 / (rank + 2) for rank in range(len(vocabulary))))
    documents = []
    for _ in range(count):
        length = 3 + int(rng.lognormvariate(0, 0.7) * mean_words * 0.78)
        words = rng.choices(vocabulary, cum_weights=weights, k=length)
        words += [word for word, share in MARKERS.items() if rng.random() < share]
        for name, topic_words in TOPIC_WORDS.items():
            if rng.random() < (0.5 if name == topic else 0.04):
                words.append(rng.choice(topic_words))
        rng.shuffle(words)
        documents.append(" ".join(words))
    return documents


def true_count(documents, query):
    wanted = set(query.split())
    return sum(wanted <= set(document.split()) for document in documents)

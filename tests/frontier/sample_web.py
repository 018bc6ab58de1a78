"""Small sites in memory, and a crawl of them."""

import random
from dataclasses import dataclass, field

from focused.frontier import Visit, make_strategy
from focused.page import parse_page
from focused.relevance import Topic, digest_page

DENTAL = "teeth implants crowns braces hygiene whitening cavity gums enamel dentist smile filling"
COOKING = "oven flour butter recipe simmer garlic pastry roast salad pepper dough kitchen"
MOTORS = "engine gearbox tyres brakes clutch diesel exhaust mileage chassis garage wheel petrol"


def prose(vocabulary, seed, length=60):
    return " ".join(random.Random(seed).choices(vocabulary.split(), k=length))


def anchors(links):
    return "".join(f'<li><a href="{url}">{text}</a></li>' for url, text in links)


def html(title, text, links=(), extra="", language="en"):
    return (
        f'<html lang="{language}"><meta charset="utf-8"><title>{title}</title>'
        f"<body><p>{text}</p><ul>{anchors(links)}</ul>{extra}</body></html>"
    )


def dental(seed, links=(), extra=""):
    return html(f"Dental clinic {seed}", f"Our dental clinic: {prose(DENTAL, seed)}", links, extra)


def other(seed, links=(), extra="", vocabulary=COOKING):
    return html(f"Notes {seed}", prose(vocabulary, seed), links, extra)


def digest(markup, topic, url="http://page.test/"):
    return digest_page(parse_page(markup.encode(), url=url), topic)


@dataclass
class Crawl:
    pages: dict  # markup by URL; any other URL is a 404
    query: str = "dental clinic"
    name: str = "learn"
    profile: str | None = None
    goal: str | None = None
    near: tuple | None = None
    facts: dict = field(default_factory=dict)  # Visit's keywords by URL

    def __post_init__(self):
        self.topic = Topic(self.query, self.profile)
        self.strategy = make_strategy(self.name, self.topic, goal=self.goal, near=self.near)
        self.verdicts, self.reasons = {}, {}

    def visit(self, url, depth=0):
        found = url in self.pages
        page = digest(self.pages[url], self.topic, url) if found else None
        visit = Visit(url, depth, 200 if found else 404, page, **self.facts.get(url, {}))
        self.verdicts[url] = self.strategy.observe(visit)
        return self.verdicts[url]

    def run(self, seeds, budget):
        """The URLs fetched after the seeds, in order."""
        for seed in seeds:
            self.visit(seed)
        fetched = []
        while len(fetched) < budget and (leads := self.strategy.pick(1, lambda host: True)):
            self.reasons[leads[0].url] = leads[0].reason
            self.visit(leads[0].url, leads[0].depth)
            fetched.append(leads[0].url)
        return fetched


def tree(root, make, size, fan=4):
    """A site under `root` whose links say nothing: page n links the next `fan` unlinked ones."""
    return {
        f"{root}{n}": make(
            f"{root}{n}",
            [
                (f"{root}{c}", f"page {c}")
                for c in range(n * fan + 1, n * fan + fan + 1)
                if c < size
            ],
        )
        for n in range(size)
    }

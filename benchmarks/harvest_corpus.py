"""The labelled web and its topics, and a crawl of it that needs no sockets."""

import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from focused.frontier import Visit
from focused.page import parse_page
from focused.relevance import digest_page
from focused.urls import canonical, host_of

PORT = 8000
PARTS = ("corpus", "test", "train", "distant")


@dataclass(frozen=True)
class Task:
    name: str
    part: str
    query: str
    seeds: list[str]
    wanted: frozenset[str]  # article names; their number is the budget


class Corpus:
    def __init__(self, shared):
        self.tools = Path(shared).resolve() / "tools"
        if not (self.tools / "serve_web.py").is_file():
            sys.exit(f"{self.tools} has no serve_web.py: name the shared folder with --shared")
        sys.dont_write_bytecode = True
        # First on the path: the folder has a harvest.py too, which knows the labels.
        sys.path.insert(0, str(self.tools))
        import harvest
        import serve_web

        self.scorer, self.server = harvest, serve_web
        own = harvest.load_topics()
        seeds = next(iter(own.values())).seeds
        self.tasks = [
            self._task(name, "corpus", t.query, t.categories, t.seeds) for name, t in own.items()
        ]
        more = tomllib.loads(Path(__file__).with_name("harvest_topics.toml").read_text("utf-8"))
        self.tasks += [self._task(name, seeds=seeds, **entry) for name, entry in more.items()]
        names = list(serve_web.articles())
        self.links = {n: {names[i] for i in a["links"]} for n, a in serve_web.articles().items()}
        self._webs, self._digests = {}, {}

    def _task(self, name, part, query, categories, seeds):
        wanted = self.scorer.on_topic(self.scorer.Topic(name, query, categories, seeds, 0, 0))
        return Task(name, part, query, seeds, frozenset(wanted))

    def url(self, name, opaque, port=PORT):
        return canonical(self.server.article_url(name, port, opaque))

    def names(self, opaque):
        """Each article's name by its URL."""
        if opaque not in self._webs:
            names = {self.url(name, opaque): name for name in self.server.articles()}
            self._webs[opaque] = self.server.Web(opaque, 0, None), names
        return self._webs[opaque][1]

    def digest(self, url, opaque, topic):
        key = (url, topic.query.text, topic.semantic)
        if key not in self._digests:
            name = self.names(opaque)[url]
            body = self._webs[opaque][0].page(name, PORT)
            self._digests[key] = digest_page(parse_page(body, url=url), topic)
        return self._digests[key]

    def simulate(self, task, topic, strategy, opaque):
        """Yield each fetched article's name and verdict, with as many in flight as a live crawl."""
        names = self.names(opaque)
        seeds = [(self.url(name, opaque), "") for name in task.seeds]
        strategy.offer_many(seeds, source="seed", depth=0, parent=None)
        flying = []
        for _ in task.wanted:
            busy = {host_of(lead.url) for lead in flying}
            flying += strategy.pick(strategy.width() - len(flying), lambda h, b=busy: h not in b)
            if not flying:
                return
            lead = flying.pop(0)
            visit = Visit(lead.url, lead.depth, 200, self.digest(lead.url, opaque, topic))
            yield names[lead.url], strategy.observe(visit)

"""Run the probing logic over real sockets, without Scrapy."""

import asyncio
import urllib.error
import urllib.request

from focused.probe import Plan, ProbeFailure, Prober, Reply


def new_visitor():
    """A `Fetch` with its own cookies."""
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )

    async def fetch(submission):
        body = submission.body if submission.method == "POST" else None
        headers = {"Content-Type": submission.content_type} if submission.content_type else {}
        try:
            response = opener.open(urllib.request.Request(submission.url, body, headers))
        except urllib.error.HTTPError as error:
            response = error
        except OSError as error:
            raise ProbeFailure("error", str(error)) from error
        with response:
            named = {name.lower(): value for name, value in response.headers.items()}
            return Reply(response.url, response.status, response.read(), named)

    return fetch


def probe(seed, *queries, **options):
    return asyncio.run(Prober(Plan(queries, **options)).probe(seed, new_visitor()))


def counts(records):
    return [record["hit_count"] and record["hit_count"]["value"] for record in records]

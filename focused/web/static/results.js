import { downloads, get, send } from "./api.js";
import { offerCrawl } from "./crawl-form.js";
import { announce, button, count, emptyState, h, highlighted, number, outLink, percent, toast } from "./dom.js";
import { domainsPanel } from "./pie.js";
import { NO_FILTERS, go, isFiltered, link, searchOf } from "./state.js";

const FEW_RESULTS = 10;
const MAX_DOWNLOADED = 10000;

export async function resultsView({ state, overview, isNewSearch }) {
  const search = searchOf(state);
  const everyDomain = { ...search, domain: "" };
  const [answer, wider] = await Promise.all([
    get("search", { ...search, page: state.page, remember: isNewSearch }),
    state.domain && get("search", { ...everyDomain, remember: false }),
  ]);
  announce(count(answer.total, "result"));
  if (!answer.total) return nothingFound(state, overview);
  const isFew = state.q && answer.total < FEW_RESULTS && !state.domain;
  return h("div", { class: "results" },
    h("div", { class: "heading" },
      summary(answer),
      downloads("results", search, answer.total > MAX_DOWNLOADED ? "Download the best 10,000" : "Download")),
    h("section", { class: "list", "aria-label": "Results" },
      answer.corrected && h("p", { class: "corrected" },
        "Showing results for ", h("strong", {}, answer.corrected), `. No page has “${answer.query}”.`),
      h("ol", {}, answer.results.map(result)),
      pager(answer),
      isFew && h("div", { class: "card offer" },
        h("p", {}, h("strong", {}, `Only ${count(answer.total, "result")}.`), " A crawl can look for more."),
        button("Crawl for more", () => offerCrawl(state, answer.results), { class: "primary" }))),
    domainsPanel((wider || answer).domains, state.domain, everyDomain));
}

function summary({ query, total, cached, milliseconds }) {
  const time = cached ? "from the cache" : `in ${number(Math.ceil(milliseconds))} ms`;
  return h("p", { id: "summary" }, h("strong", {}, count(total, query ? "result" : "page")),
    query ? ` ${time}` : ", the most relevant first");
}

export function nothingFound(state, overview) {
  const crawl = (label) => button(label, () => offerCrawl(state), { class: "primary" });
  if (!overview.pages) {
    return emptyState("Nothing to search yet",
      "Say what you are looking for and name a site or two to start from. Pages show up here as the crawler finds them.",
      crawl("Start a crawl"));
  }
  const isNarrowed = isFiltered(state);
  return emptyState(
    state.q ? `No page matches “${state.q}”` : "No page passes these filters",
    `Try ${isNarrowed ? "without the filters" : "fewer or other words"}, or send the crawler to look for it.`,
    crawl("Crawl for it"),
    isNarrowed && button("Clear filters", () => go(NO_FILTERS)));
}

function result(found) {
  const tag = (text) => h("span", { class: "tag" }, text);
  return h("li", { class: "result" },
    h("p", { class: "url" }, readable(found.url)),
    h("h2", { dir: "auto" }, outLink(found.url,
      found.title ? highlighted(found.title, found.title_highlights) : readable(found.url))),
    h("p", { class: "snippet", dir: "auto" }, highlighted(found.snippet, found.highlights)),
    h("div", { class: "facts" },
      found.relevance !== null && h("span", { title: "How well the page fits its crawl's query" },
        h("span", { class: "meter" }, h("i", { style: { width: `${found.relevance * 100}%` } })),
        `${percent(found.relevance)} on topic`),
      found.addresses > 0 && tag(count(found.addresses, "address", "addresses")),
      found.has_search_form && tag("search form"),
      found.hit_count !== null && tag(count(found.hit_count, "hit")),
      marks(found)),
    found.duplicates > 0 && h("details", {},
      h("summary", {}, count(found.duplicates, "duplicate")),
      h("ul", {}, found.duplicate_urls.map((url) => h("li", {}, outLink(url, readable(url)))))));
}

function readable(url) {
  const bare = url.replace(/^https?:\/\//, "");
  try {
    return decodeURI(bare).replace(/\p{C}/gu, encodeURIComponent);
  } catch {
    return bare;
  }
}

function marks({ crawl, url, mark }) {
  const choices = [true, false].map((relevant) =>
    button(relevant ? "Relevant" : "Not relevant", () => set(mark === relevant ? null : relevant),
      { class: relevant ? "yes" : "no" }));
  const show = () => choices.forEach((choice, at) => choice.setAttribute("aria-pressed", mark === !at));
  async function set(relevant) {
    try {
      await send("PUT", "marks", { crawl, url, relevant });
    } catch (error) {
      return toast(error.message);
    }
    mark = relevant;
    show();
    toast(mark === null ? "The mark is taken back." : "Marked. The crawl learns from this at its next run.");
  }
  show();
  return h("span", { class: "marks", role: "group", "aria-label": "Teach the crawl" }, choices);
}

function pager({ total, page, per_page: size }) {
  const last = Math.ceil(total / size);
  if (last === 1 && page === 1) return null;
  const to = (label, target, attributes) => link(label, { page: target > 1 ? target : "" }, attributes);
  const numbers = [...new Set([1, page - 1, page, page + 1, last])]
    .filter((n) => n >= 1 && n <= last).sort((a, b) => a - b);
  return h("nav", { class: "pager", "aria-label": "Pages" },
    page > 1 && to("Previous", Math.min(page - 1, last)),
    numbers.map((n, at) => [
      n > numbers[at - 1] + 1 && h("span", {}, "…"),
      to(number(n), n, { "aria-current": n === page && "page" }),
    ]),
    page < last && to("Next", page + 1));
}

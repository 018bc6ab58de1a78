// The crawls, with their progress and harvest curves, kept up to date while they run.

import { downloads, get, send } from "./api.js";
import { offerCrawl } from "./crawl-form.js";
import { $, button, capital, count, emptyState, h, moment, number, percent, replace, svg, toast } from "./dom.js";
import { NO_FILTERS, link } from "./state.js";

const POLL_MILLISECONDS = { running: 1000, idle: 10000 };
const updates = new EventTarget();
let timer;

/** Fetch the crawls now and from now on, for this view and for the light on its tab. */
export async function watchCrawls() {
  const answer = document.hidden ? null : await get("crawls").catch(() => null);
  const isRunning = answer?.crawls.some((crawl) => !crawl.can_resume);
  if (answer) {
    $("#crawling").hidden = !isRunning;
    updates.dispatchEvent(new CustomEvent("crawls", { detail: answer.crawls }));
  }
  clearTimeout(timer);
  timer = setTimeout(watchCrawls, POLL_MILLISECONDS[isRunning ? "running" : "idle"]);
}
document.addEventListener("visibilitychange", watchCrawls);

export async function crawlsView({ state, whenShown, signal }) {
  const start = (label) => button(label, () => offerCrawl(state), { class: "primary", "data-key": "new" });
  const view = h("div", { class: "crawls" });
  const cards = new Map();
  let names;
  function show(crawls) {
    for (const crawl of crawls) {
      if (!cards.has(crawl.crawl)) cards.set(crawl.crawl, card());
      cards.get(crawl.crawl).update(crawl);
    }
    if (names === (names = crawls.map((crawl) => crawl.crawl).join("\n"))) return;
    replace(view, crawls.length
      ? [
        h("div", { class: "heading" },
          h("p", { id: "summary" }, h("strong", {}, count(crawls.length, "crawl"))),
          downloads("crawls"), start("New crawl")),
        crawls.map((crawl) => cards.get(crawl.crawl).element),
      ]
      : emptyState("No crawls yet", "Say what you are looking for and where to start, then watch the pages come in.",
        start("Start a crawl")));
  }
  show((await get("crawls")).crawls);
  whenShown(() => {
    updates.addEventListener("crawls", (event) => show(event.detail), { signal });
    watchCrawls();
  });
  return view;
}

/** The buttons are redrawn only when they change, or one could vanish in the middle of a click. */
function card() {
  const [facts, buttons, chart] = [h("div"), h("div", { class: "buttons" }), h("figure")];
  let offered;
  return {
    element: h("article", { class: "card crawl" }, h("div", {}, facts, buttons), chart),
    update(crawl) {
      replace(facts, describe(crawl));
      replace(chart, crawl.pages > 0 && [curve(crawl), h("figcaption", {}, "Relevant pages by pages fetched; dashed is 100%")]);
      if (offered !== (offered = `${crawl.state} ${crawl.pages > 0}`)) replace(buttons, actions(crawl));
    },
  };
}

function describe({ crawl, query, state, message, started_at, budget, pages, relevant, addresses }) {
  const figure = (value, label) => h("div", {}, h("dt", {}, label), h("dd", {}, value));
  const hasFailed = state === "failed" || state === "killed";
  const cause = hasFailed && `${capital(message ?? "it ended without saying why; on scrapyd, see the job's log")}. `;
  return [
    h("h2", {}, query ?? crawl, h("span", { class: `state ${state}` }, state)),
    h("p", { class: "quiet" }, `${crawl} · ${moment(started_at)}`),
    budget && h("progress", { max: budget, value: pages, "aria-label": "Budget spent" }),
    h("dl", {},
      figure(number(pages), budget ? `of ${count(budget, "page")}` : "pages"),
      figure(number(relevant), "relevant"),
      figure(pages ? percent(relevant / pages) : "–", "harvest"),
      figure(number(addresses), "addresses")),
    hasFailed && h("p", { class: "problem" }, cause,
      pages ? "What it found is kept, and you can resume it." : "Resume it to try again, or start a new crawl."),
    !hasFailed && message && h("p", { class: "quiet" }, `${capital(message)}.`),
  ];
}

function actions({ crawl, state, pages, can_stop, can_resume }) {
  const act = (label, route) => button(label, async () => {
    await send("POST", `crawls/${route}`, { crawl }).catch((error) => toast(error.message));
    watchCrawls();
  }, { "data-key": `act ${crawl}` });
  return [
    can_stop && act("Stop", "stop"),
    can_resume && act(state === "finished" ? "Refresh" : "Resume", "resume"),
    pages > 0 && link("See its pages", { ...NO_FILTERS, crawl, q: "", view: "" }, { class: "button" }),
  ];
}

function curve({ curve: points, pages, relevant, budget, can_resume }) {
  const [left, right, top, bottom] = [38, 352, 10, 140];
  const wide = Math.max(1, pages, can_resume ? 0 : budget);
  const high = Math.max(1, Math.min(wide, Math.ceil(Math.max(relevant * 1.25, 4))));
  const at = (x, y) => `${left + (x / wide) * (right - left)},${bottom - (y / high) * (bottom - top)}`;
  const line = points.map(([x, y]) => at(x, y)).join(" ");
  const label = (x, y, anchor, value) => svg("text", { x, y, "text-anchor": anchor }, number(value));
  const about = `Harvest curve: ${number(relevant)} relevant of ${count(pages, "page")}`;
  return svg("svg", { class: "curve", viewBox: "0 0 360 160", role: "img", "aria-label": about },
    svg("path", { class: "axes", d: `M${left} ${top}V${bottom}H${right}` }),
    svg("polygon", { points: `${line} ${at(pages, 0)}` }),
    svg("polyline", { class: "ideal", points: `${at(0, 0)} ${at(high, high)}` }),
    svg("polyline", { class: "harvest", points: line }),
    label(left - 6, top + 6, "end", high),
    label(left - 6, bottom + 15, "end", 0),
    label(right, bottom + 15, "end", wide));
}

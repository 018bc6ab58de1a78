// The probed sites, ranked by how many hits their own search reports.

import { downloads, get } from "./api.js";
import { count, emptyState, h, moment, number, outLink, table } from "./dom.js";
import { go } from "./state.js";

const QUALIFIERS = { about: "about ", at_least: "at least " };
const STATUSES = {
  no_count: "gave no number", no_form: "has no search form", blocked: "refused", error: "failed",
};

export async function sourcesView({ state }) {
  const { sources } = await get("sources");
  if (!sources.length) {
    return emptyState("No sources probed yet", [
      "A probe asks each site's own search how much it holds on a subject, and the sites are ranked here. In a terminal, run ",
      h("code", { class: "command" }, 'focused crawl probe -a query="your subject" -a seeds=sites.txt'),
    ]);
  }
  const queries = [...new Set(sources.map((row) => row.query))];
  const like = (wanted) => queries.find((query) => query.toLowerCase() === wanted?.toLowerCase());
  const query = like(state.probed) ?? like(state.q) ?? queries[0];
  const rows = sources.filter((row) => row.query === query);
  const most = Math.max(1, ...rows.map((row) => row.hits));
  const choice = h("select", {
    "aria-label": "Probed query",
    "data-key": "probed",
    onchange: () => go({ probed: choice.value }),
  }, queries.map((value) => h("option", { value, selected: value === query }, value)));
  const ifAny = (field) => (rows.some((row) => row[field]) ? "number wide" : "absent");
  return [
    h("div", { class: "heading" },
      h("p", { id: "summary" }, h("strong", {}, count(rows.length, "site")), " asked about ", choice),
      downloads("sources", { query })),
    h("div", { class: "card sheet" }, table(
      [["#", "rank"], "Site", ["Hits", "number"], [h("span", { class: "unseen" }, "Bar"), "wide share"],
        ["Change", ifAny("change")], ["Size", ifAny("size")], ["Probed", "number wide quiet"]],
      rows.map((row) => cells(row, most)))),
  ];
}

function cells(row, most) {
  const hits = row.hits === null
    ? h("span", { class: "quiet", title: row.detail }, STATUSES[row.status] ?? row.status)
    : [h("small", {}, QUALIFIERS[row.qualifier]), h("strong", {}, number(row.hits))];
  return [
    row.rank,
    [outLink(row.result_url ?? row.url, row.site), row.subject && h("span", { class: "tag" }, row.subject)],
    hits,
    row.hits !== null && h("span", { class: "meter" }, h("i", { style: { width: `${(100 * row.hits) / most}%` } })),
    row.change ? `${row.change > 0 ? "+" : ""}${number(row.change)}` : null,
    row.size && number(row.size),
    moment(row.probed_at),
  ];
}

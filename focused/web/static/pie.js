// Results by domain: a pie, and a table that does the same by keyboard.

import { downloads } from "./api.js";
import { button, count, h, number, percent, replace, svg, table } from "./dom.js";
import { go } from "./state.js";

const COLOURS = 7;
const MAX_ROWS = 300;
const GREY = "var(--slice-other)";

export function domainsPanel(domains, chosen, search) {
  const total = domains.reduce((sum, row) => sum + row.count, 0);
  const slices = domains.map((row, at) => ({
    ...row,
    label: row.domain,
    colour: at < COLOURS ? `var(--slice-${at})` : GREY,
    isChosen: row.domain === chosen,
    choose: () => go({ domain: row.domain === chosen ? "" : row.domain }),
  }));
  const legend = h("div", { class: "legend" });
  const showRows = (rows) => replace(legend,
    table(["Domain", ["Results", "number"]], rows.map((slice) => tableRow(slice, total))));
  const rest = slices.slice(COLOURS);
  const others = rest.length > 1 && {
    label: count(rest.length, "other domain"),
    count: rest.reduce((sum, row) => sum + row.count, 0),
    colour: GREY,
    isChosen: rest.some((slice) => slice.isChosen),
    choose: () => showRows(slices.slice(0, MAX_ROWS)),
  };
  const drawn = others ? [...slices.slice(0, COLOURS), others] : slices;
  showRows(others && others.isChosen ? slices.slice(0, MAX_ROWS) : drawn);
  return h("aside", { class: "card domains", "aria-labelledby": "by-domain" },
    h("h2", { id: "by-domain" }, "By domain"),
    h("div", { class: "chart" }, pie(drawn, total, Boolean(chosen)), legend),
    downloads("domains", search));
}

function tableRow({ label, count: results, colour, isChosen, choose }, total) {
  return [
    button([h("i", { class: "swatch", style: { background: colour } }), h("span", {}, label)], choose,
      { "aria-pressed": String(isChosen), "data-key": `domain ${label}`, title: label }),
    [number(results), h("small", {}, percent(results / total))],
  ];
}

function pie(slices, total, hasChoice) {
  const point = (turn) => `${Math.sin(turn * 2 * Math.PI) * 48} ${-Math.cos(turn * 2 * Math.PI) * 48}`;
  let start = 0;
  const shapes = slices.map(({ label, count: results, colour, isChosen, choose }) => {
    const share = results / total;
    const look = { style: { fill: colour }, class: hasChoice && !isChosen && "faded", onclick: choose };
    const d = `M0 0 L${point(start)} A48 48 0 ${share > 0.5 ? 1 : 0} 1 ${point(start + share)}Z`;
    const title = svg("title", {}, `${label}: ${number(results)} (${percent(share)})`);
    start += share;
    return share === 1 ? svg("circle", { r: 48, ...look }, title) : svg("path", { d, ...look }, title);
  });
  const about = { role: "img", "aria-label": "A pie chart of the table beside it" };
  return svg("svg", { class: "pie", viewBox: "-50 -50 100 100", ...about }, shapes);
}

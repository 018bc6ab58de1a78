import { get } from "./api.js";
import { showControls, wireControls } from "./controls.js";
import { crawlsView, watchCrawls } from "./crawls.js";
import { $, button, capital, emptyState, replace } from "./dom.js";
import { historyView } from "./history.js";
import { mapView } from "./map.js";
import { resultsView } from "./results.js";
import { sourcesView } from "./sources.js";
import { NO_FILTERS, address, current, follow, go, isFiltered } from "./state.js";
import { wireSearchBox } from "./suggest.js";

// A view is an async function that gives its nodes. It may dispatch work to `whenShown`,
// and must end what it started when `signal` aborts.
const VIEWS = new Map(Object.entries({
  results: resultsView, map: mapView, sources: sourcesView, crawls: crawlsView, history: historyView,
}));
const tabs = [...document.querySelectorAll("nav [data-view]")];
const tabChanges = ({ dataset }) => ({ view: dataset.view === "results" ? "" : dataset.view });

let latest = 0;
let shown = new AbortController();

async function render(isNewSearch) {
  const turn = ++latest;
  const state = current();
  const name = VIEWS.has(state.view) ? state.view : "results";
  document.title = state.q ? `${state.q} – focused` : "focused";
  for (const tab of tabs) {
    tab.href = address(tabChanges(tab));
    tab.setAttribute("aria-current", tab.dataset.view === name ? "page" : "false");
  }
  $("#view").setAttribute("aria-busy", "true");
  const life = new AbortController();
  const afterwards = [];
  let nodes;
  try {
    const overview = await get("overview");
    if (turn !== latest) return;
    showControls(state, overview, name === "results" || name === "map");
    const whenShown = (work) => afterwards.push(work);
    nodes = await VIEWS.get(name)({ state, overview, isNewSearch, whenShown, signal: life.signal });
  } catch (error) {
    nodes = failure(error, state);
  }
  if (turn !== latest) return;
  shown.abort();
  shown = life;
  replace($("#view"), nodes);
  afterwards.forEach((work) => work());
  $("#view").setAttribute("aria-busy", "false");
}

function failure(error, state) {
  const isOurs = error.status === 400 || error.status === 422;
  const panel = emptyState(
    isOurs ? "That search can't be run" : "Something went wrong",
    `${capital(error.message)}.`,
    !isOurs && button("Try again", () => go({}), { class: "primary" }),
    isOurs && button("Edit the query", () => $("#query").select(), { class: "primary" }),
    isOurs && isFiltered(state) && button("Clear filters", () => go(NO_FILTERS)),
    isOurs && state.profile && button("Search as anyone", () => go({ profile: "" })),
  );
  panel.setAttribute("role", "alert");
  return panel;
}

for (const tab of tabs) tab.addEventListener("click", (event) => follow(event, tabChanges(tab)));
for (const cancel of document.querySelectorAll("[data-close]")) {
  cancel.addEventListener("click", () => cancel.closest("dialog").close());
}
$(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  $("#view").focus();
});
addEventListener("statechange", (event) => render(event.detail.isNewSearch));
addEventListener("popstate", () => render(false));
wireSearchBox();
wireControls();
render(true);
watchCrawls();

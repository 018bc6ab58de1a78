// The places in the results: a list, and the map beside it.

import { downloads, get } from "./api.js";
import { createMap } from "./clusters.js";
import { announce, button, count, emptyState, h, number, outLink, replace } from "./dom.js";
import { nothingFound } from "./results.js";
import { NO_FILTERS, go, isFiltered, searchOf } from "./state.js";

const LISTED_AT_ONCE = 100;
const PRECISIONS = {
  exact: "The building itself",
  approximate: "Between known house numbers",
  street: "Somewhere on the street",
  postcode: "The middle of the postcode",
  city: "The middle of the town",
};

export async function mapView({ state, overview, isNewSearch, whenShown, signal }) {
  if (!overview.pages) return nothingFound(state, overview);
  const search = searchOf(state);
  const [{ places, area, truncated }] = await Promise.all([
    get("places", search),
    isNewSearch && state.q && get("search", search), // for the query log
  ]);
  announce(count(places.length, "place"));
  if (!places.length && !area) return noPlaces(state);

  const located = places.filter((place) => place.lat !== null);
  const canvas = h("div", { class: "map", role: "region", "aria-label": "Map" });
  const note = h("p", { class: "map-note", hidden: true }, "No map tiles: the points are still to scale.");
  let map;
  whenShown(() => {
    map = createMap(canvas, { places: located, area, overview, describe, onBare: () => (note.hidden = false) });
    signal.addEventListener("abort", map.remove);
  });
  const show = (place) => {
    canvas.scrollIntoView({ block: "nearest" });
    map.show(place);
  };
  const remarks = [
    area && ` within ${number(area.radius_km)} km`,
    truncated && " (the download has them all)",
    located.length < places.length && `, ${number(places.length - located.length)} without a position`,
  ];
  return [
    h("div", { class: "heading" },
      h("p", { id: "summary" }, h("strong", {}, count(places.length, "place")), remarks),
      downloads("places", search)),
    h("div", { class: "places" },
      h("div", { class: "map-frame" }, canvas, note,
        button("Search this area", () => go(map.visibleCircle()), { class: "map-search" }),
        h("p", { class: "key" }, "Precision", Object.keys(PRECISIONS).map(precision))),
      placeList(places, show)),
  ];
}

function noPlaces(state) {
  return emptyState("No places in these results",
    "The map shows the street addresses on the pages that match. Try a broader search, or crawl sites that give their addresses.",
    (state.q || isFiltered(state)) &&
      button("Show all places", () => go({ ...NO_FILTERS, q: "" }), { class: "primary" }));
}

function placeList(places, show) {
  const list = h("ol", { class: "card place-list", "aria-label": "Places" });
  const fill = (length) => replace(list,
    places.slice(0, length).map((place, at) => h("li", {}, describe(place, show, at))),
    !places.length && h("li", {}, "No places here. Widen the radius, or move the map and search that area."),
    places.length > length && h("li", {},
      button("Show more", () => fill(length + LISTED_AT_ONCE), { "data-key": `place ${length}` })));
  fill(LISTED_AT_ONCE);
  return list;
}

function describe(place, show, at) {
  const name = place.name ?? place.address;
  const isShowable = show && place.lat !== null;
  return h("div", { class: "place" },
    isShowable
      ? button(name, () => show(place), { class: "link name", "data-key": `place ${at}` })
      : h("strong", {}, name),
    place.name && h("p", {}, place.address),
    h("p", { class: "facts" },
      place.precision ? precision(place.precision) : h("span", {}, "no position"),
      typeof place.distance_km === "number" && h("span", {}, `${place.distance_km.toFixed(1)} km`),
      place.phones.slice(0, 1).map((phone) => h("span", {}, phone)),
      place.urls.slice(0, 1).map((url) => outLink(url, url.split("/")[2]))));
}

const precision = (name) =>
  h("span", { class: "precision", title: PRECISIONS[name] }, h("i", { class: `dot ${name}` }), name);

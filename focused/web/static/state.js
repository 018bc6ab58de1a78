// The address bar holds the page's state, so Back, reloading and bookmarks all work.

import { queryString } from "./api.js";
import { h } from "./dom.js";

export const FILTERS = [
  "crawl", "domain", "language", "has_address", "has_search_form", "near", "radius_km",
];
export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, ""]));

export const current = () => Object.fromEntries(new URLSearchParams(location.search));

export const isFiltered = (state) => FILTERS.some((name) => state[name]);

/** The part of the state that the API's search routes take. */
export const searchOf = (state) =>
  Object.fromEntries(["q", "profile", ...FILTERS].map((name) => [name, state[name]]));

export const address = (changes) => `/${queryString({ ...current(), page: "", ...changes })}`;

/** `isNewSearch` puts the query in the log, which paging and filtering should not. */
export function go(changes, isNewSearch = false) {
  const target = address(changes);
  if (target !== location.pathname + location.search) history.pushState(null, "", target);
  dispatchEvent(new CustomEvent("statechange", { detail: { isNewSearch } }));
}

export function follow(event, changes, isNewSearch) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(changes, isNewSearch);
  scrollTo(0, 0);
}

export const link = (label, changes, attributes = {}) =>
  h("a", {
    href: address(changes),
    onclick: (event) => follow(event, changes, Boolean(changes.q)),
    ...attributes,
  }, label);

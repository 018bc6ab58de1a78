// The profile and the filters.

import { $, capital, h } from "./dom.js";
import { NO_FILTERS, address, current, go, isFiltered } from "./state.js";

const WRITE = ":write";
const filters = $("#filters");
const profile = $("#profile");
const profileDialog = $("#profile-dialog");
const languageNames = new Intl.DisplayNames(["en"], { type: "language" });

/** Reads or writes a preference. A browser may forbid storage, and then none is kept. */
function kept(name, value) {
  try {
    if (value !== undefined) localStorage.setItem(name, value);
    return localStorage.getItem(name) ?? "";
  } catch {
    return "";
  }
}

export function wireControls() {
  const state = current();
  if (!state.profile && kept("profile")) {
    history.replaceState(null, "", address({ page: state.page, profile: kept("profile") }));
  }
  filters.addEventListener("change", applyFilters);
  filters.addEventListener("submit", applyFilters);
  $("#domain").addEventListener("click", () => go({ domain: "" }));
  $("#reset").addEventListener("click", () => go(NO_FILTERS));
  profile.addEventListener("change", () => {
    if (profile.value !== WRITE) return go({ profile: profile.value });
    profile.value = current().profile ?? "";
    $("textarea", profileDialog).value = kept("own-profile");
    profileDialog.showModal();
  });
  $("form", profileDialog).addEventListener("submit", (event) => {
    event.preventDefault();
    const words = $("textarea", profileDialog).value.trim();
    kept("own-profile", words);
    profileDialog.close();
    go({ profile: words });
  });
}

function applyFilters(event) {
  event.preventDefault();
  const { crawl, language, has_address, has_search_form, near, radius_km } = filters.elements;
  go({
    crawl: crawl.value,
    language: language.value,
    has_address: has_address.checked ? "true" : "",
    has_search_form: has_search_form.checked ? "true" : "",
    near: near.value.trim(),
    radius_km: near.value.trim() && radius_km.value,
  });
}

export function showControls(state, overview, hasFilters) {
  showProfile(state.profile ?? "", overview.professions);
  filters.hidden = !hasFilters || !overview.pages;
  const fields = filters.elements;
  showChoices(fields.crawl, "All crawls", overview.crawls, state.crawl, (name) => name);
  showChoices(fields.language, "Any language", overview.languages, state.language, languageName);
  for (const name of ["has_address", "has_search_form"]) fields[name].checked = state[name] === "true";
  fields.near.value = state.near ?? "";
  if (document.activeElement !== fields.radius_km) fields.radius_km.value = state.radius_km ?? "";
  $("#domain").hidden = !state.domain;
  $("#domain").textContent = `${state.domain} ✕`;
  $("#domain").setAttribute("aria-label", `Remove the filter ${state.domain}`);
  $("#reset").hidden = !isFiltered(state);
}

const option = (value, label) => h("option", { value }, label);

function showChoices(select, any, values, chosen, label) {
  const all = [...new Set(chosen ? [...values, chosen] : values)];
  select.replaceChildren(option("", any), ...all.map((value) => option(value, label(value))));
  select.value = chosen ?? "";
  select.hidden = all.length < 2 && !chosen;
  select.classList.toggle("on", Boolean(chosen));
}

function showProfile(chosen, professions) {
  kept("profile", chosen);
  const own = chosen && !professions.includes(chosen) ? chosen : kept("own-profile");
  profile.replaceChildren(
    option("", "Anyone"),
    ...professions.map((name) => option(name, capital(name))),
    ...(own ? [option(own, "My own profile")] : []),
    option(WRITE, own ? "Edit my profile…" : "Write my own…"),
  );
  profile.value = chosen;
  profile.classList.toggle("on", Boolean(chosen));
  $("#professions").replaceChildren(...professions.map((name) => option(name)));
}

function languageName(code) {
  try {
    return languageNames.of(code);
  } catch {
    return code;
  }
}

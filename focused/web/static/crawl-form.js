import { send } from "./api.js";
import { $, capital } from "./dom.js";
import { go } from "./state.js";

const dialog = $("#crawl-dialog");
const form = $("form", dialog);

/** Open the form, filled in from the search. The results' pages make good seeds. */
export function offerCrawl(state, results = []) {
  const { query, seeds, profile, near } = form.elements;
  query.value = state.q ?? "";
  profile.value = state.profile ?? "";
  near.value = state.near && state.radius_km ? `${state.near}, ${state.radius_km} km` : state.near ?? "";
  if (results.length) seeds.value = results.map((result) => result.url).join("\n");
  $(".problem", form).textContent = "";
  dialog.showModal();
  (query.value ? seeds : query).focus();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const start = $(".primary", form);
  start.disabled = true;
  try {
    await send("POST", "crawls", Object.fromEntries(new FormData(form)));
    dialog.close();
    go({ view: "crawls" });
  } catch (error) {
    $(".problem", form).textContent = `${capital(error.message)}.`;
  } finally {
    start.disabled = false;
  }
});

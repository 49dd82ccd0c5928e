// Panels: boxes that appear at once, and then show the server's answer or its error.

import { downloadLink, fetchJson } from "./api.js";
import { element, note } from "./dom.js";
import { table } from "./table.js";
import { query } from "./urls.js";

/** Panels side by side, or below each other on a narrow screen. */
export function grid(panels) {
  return element("div", { class: "grid" }, panels);
}

/** A box that shows `waitingText` until the async function `load` has given an array of nodes. */
export function panel(title, load, waitingText = "Working…") {
  const heading = element("h2", {}, title);
  const section = element("section", { "aria-busy": "true" }, heading, note(waitingText));
  load()
    .catch((error) => [errorMessage(error)])
    .then((content) => {
      section.replaceChildren(heading, ...content);
      section.removeAttribute("aria-busy");
    });
  return section;
}

/** A panel with the table that a route gives, and a link to download it. */
export function tablePanel(title, route, parameters, { remark = "", headings } = {}) {
  return panel(title, async () => {
    const { rows } = await fetchJson(route, parameters);
    return [table(rows, { headings }), note(remark, " ", downloadLink(route, parameters))];
  });
}

/** A panel of a word's neighbours. A model's first chance level takes a build, so that row joins the table later. */
export function neighborsPanel(title, parameters) {
  const { word, model: modelName } = parameters;
  return panel(title, async () => {
    const { rows } = await fetchJson("neighbors", { ...parameters, chance: false });
    const list = table(rows, { modelName });
    const status = element("span", { "aria-busy": "true" }, "Working out the chance level…");
    addChanceLevel({ list, status, rows, word, modelName }); // not awaited
    return [list, note(status, " ", downloadLink("neighbors", parameters))];
  });
}

/** An error as a paragraph. For an unknown word, each suggestion links to this page with the word put right. */
export function errorMessage(error) {
  if (!error.suggestions?.length) {
    return element("p", { role: "alert" }, error.message);
  }
  const links = error.suggestions.map((suggestion) => correctionLink(error.word, suggestion));
  return element("p", { role: "alert", class: "words" }, `“${error.word}” is not in this space. Did you mean`, links);
}

async function addChanceLevel({ list, status, rows, word, modelName }) {
  try {
    const { chance } = await fetchJson("chance", { word, model: modelName });
    if (rows.length > 0) {
      list.replaceChildren(...tableWithChanceRow(rows, chance, modelName).childNodes);
    }
    status.textContent = "Chance level: the nearest word seldom gets above it when no word is related.";
  } catch (error) {
    status.textContent = `No chance level: ${error.message}.`;
  }
  status.removeAttribute("aria-busy");
}

function tableWithChanceRow(rows, level, modelName) {
  const chanceRow = { word: "chance level", cosine: level };
  const above = rows.filter((row) => row.cosine > level);
  const below = rows.slice(above.length);
  return table([...above, chanceRow, ...below], { modelName, chanceRow });
}

function correctionLink(unknownWord, suggestion) {
  const corrected = new URLSearchParams();
  for (const [name, value] of query) {
    if (name === "model") {
      corrected.append(name, value);
    } else {
      // Given as a string, a replacement would have its "$" read as a pattern.
      const correctedValue = value.replaceAll(unknownWord, () => suggestion);
      corrected.append(name, correctedValue);
    }
  }
  return element("a", { href: `?${corrected}`, dir: "auto" }, suggestion);
}

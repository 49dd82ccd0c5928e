// Forms and their fields. A field starts with its value in the URL, and submitting puts the values back there.

import { fetchJson } from "./api.js";
import { element } from "./dom.js";
import { query, url } from "./urls.js";

export function form(buttonText, fields) {
  const node = element("form", {}, ...fields, element("button", {}, buttonText));
  node.addEventListener("submit", (event) => {
    event.preventDefault(); // the browser's own URL would lose the model, and keep the empty fields
    const values = Object.fromEntries(new FormData(node));
    location.assign(url(location.pathname, values));
  });
  return node;
}

export function inputField(label, name, attributes = {}) {
  const input = element("input", { name, value: query.get(name), dir: "auto", ...attributes });
  return element("label", {}, label, input);
}

export function numberField(label, name, placeholder) {
  return inputField(label, name, { type: "number", min: 0, placeholder });
}

/** A field for one word, and the list of completions that it offers while the user types. */
export function wordField(label, name) {
  const completions = element("datalist", { id: `${name}-options` });
  const attributes = { list: completions.id, required: true, autocomplete: "off", autocapitalize: "none" };
  const field = inputField(label, name, attributes);
  field.addEventListener("input", (event) => offerCompletions(event.target, completions));
  return [field, completions];
}

/** A drop-down list. Each choice is a pair of a value and its text. */
export function selectField(label, name, choices) {
  const chosen = query.get(name);
  const options = choices.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  return element("label", {}, label, element("select", { name }, options));
}

async function offerCompletions(input, datalist) {
  const prefix = input.value;
  const { words } = await fetchJson("complete", { prefix }).catch(() => ({ words: [] }));
  if (input.value !== prefix) {
    return; // the user has typed on, and a later answer is on its way
  }
  datalist.replaceChildren(...words.map((word) => element("option", { value: word })));
}

// The URL of this page, which is all the state there is, and URLs and links that lead on from it.

import { element } from "./dom.js";

export const query = new URLSearchParams(location.search);

/** Some parameters of this page, as an object in which those that are absent are null. */
export function queryValues(...names) {
  return Object.fromEntries(names.map((name) => [name, query.get(name)]));
}

/**
 * A path with its query string. It keeps this page's model, unless the parameters name another.
 * An array gives its parameter once for each item, and an empty value is left out.
 */
export function url(path, { model = query.get("model"), ...parameters } = {}) {
  const search = new URLSearchParams();
  for (const [name, valueOrArray] of Object.entries({ model, ...parameters })) {
    for (const value of [valueOrArray].flat()) {
      if (value != null && value !== "") {
        search.append(name, value);
      }
    }
  }
  return `${path}?${search}`;
}

/** A link to a word's page, in this page's model unless another is named. */
export function wordLink(word, modelName) {
  return element("a", { href: url("/word", { word, model: modelName }), dir: "auto" }, word);
}

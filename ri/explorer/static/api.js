// Requests to the server's API. A route is the part of the path after /api/.

import { element } from "./dom.js";
import { url } from "./urls.js";

/** A request that the server refused. Only for an unknown word does it have `word` and `suggestions`. */
class ApiError extends Error {
  constructor({ error, word, suggestions }) {
    super(error);
    this.word = word;
    this.suggestions = suggestions;
  }
}

export function apiUrl(route, parameters) {
  return url(`/api/${route}`, parameters);
}

export async function fetchText(route, parameters) {
  const response = await request(route, parameters);
  return response.text();
}

export async function fetchJson(route, parameters) {
  const response = await request(route, parameters);
  return response.json();
}

/** A link that saves a route's answer as a file. */
export function downloadLink(route, parameters, format = "csv") {
  const href = apiUrl(route, { ...parameters, format });
  return element("a", { href, download: `${route}.${format}` }, format.toUpperCase());
}

async function request(route, parameters) {
  const response = await fetch(apiUrl(route, parameters));
  if (response.ok) {
    return response;
  }
  const body = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
  throw new ApiError(body);
}

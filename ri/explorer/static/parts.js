// Building blocks. Words only ever become text nodes and URL parameters, never markup.

export const query = new URLSearchParams(location.search);
const SVG_TAGS = new Set(["svg", "path", "text"]);
const DIGITS = { cosine: 3, share: 3, weight: 2, angle: 1, count: 1, count_a: 1, count_b: 1 };

export function element(tag, attributes = {}, ...children) {
  const inSvg = SVG_TAGS.has(tag) || attributes.svg;
  const node = inSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null && value !== false && name !== "svg") node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

export function url(path, parameters = {}) {
  const search = new URLSearchParams();
  for (const [name, values] of Object.entries({ model: query.get("model"), ...parameters })) {
    for (const value of [values].flat()) if (value != null && value !== "") search.append(name, value);
  }
  return `${path}?${search}`;
}

export async function request(name, parameters) {
  const response = await fetch(url(`/api/${name}`, parameters));
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
  throw Object.assign(new Error(problem.error), problem);
}

export const ask = async (name, parameters) => (await request(name, parameters)).json();
export const note = (...children) => element("p", { class: "note" }, ...children);
export const link = (word, more) => element("a", { href: url("/word", { word, ...more }), dir: "auto" }, word);
export const download = (name, parameters, format = "csv") =>
  element("a", { href: url(`/api/${name}`, { ...parameters, format }), download: `${name}.${format}` }, format.toUpperCase());

export function failure(error) {
  const retry = (word) => {
    const fixed = [...query].map(([name, value]) => [name, name === "model" ? value : value.replaceAll(error.word, () => word)]);
    return element("a", { href: `?${new URLSearchParams(fixed)}`, dir: "auto" }, word);
  };
  if (!error.suggestions?.length) return element("p", { role: "alert" }, error.message);
  return element("p", { role: "alert", class: "words" }, `“${error.word}” is not in this space. Did you mean`, error.suggestions.map(retry));
}

export function panel(title, fill, waiting = "Working…") {
  const heading = element("h2", {}, title);
  const section = element("section", { "aria-busy": true }, heading, note(waiting));
  fill()
    .catch(failure)
    .then((content) => {
      section.replaceChildren(heading, ...[content].flat());
      section.removeAttribute("aria-busy");
    });
  return section;
}

function cell(name, value, linked) {
  if (typeof value === "string") return element("td", {}, linked ? link(value, linked) : element("bdi", {}, value));
  const digits = DIGITS[name] ?? 0;
  const exact = { maximumFractionDigits: digits, minimumFractionDigits: name.startsWith("count") ? 0 : digits };
  const bar = name === "cosine" && value > 0;
  const style = bar && `--share: ${100 * value}%`;
  return element("td", { class: bar ? "number bar" : "number", style }, value?.toLocaleString("en", exact));
}

export function table(rows, { headings = {}, model } = {}) {
  if (!rows.length) return note("None.");
  const names = Object.keys(rows[0]).filter((name) => rows.some((row) => row[name] != null));
  const heading = (name) => element("th", { scope: "col", class: typeof rows[0][name] !== "string" && "number" }, headings[name] ?? name);
  const line = (row) =>
    element("tr", { class: row.chance && "chance" }, names.map((name) => cell(name, row[name], name === "word" && !row.chance && (model ? { model } : {}))));
  return element("table", {}, element("thead", {}, element("tr", {}, names.map(heading))), element("tbody", {}, rows.map(line)));
}

export function field(label, name, attributes = {}) {
  return element("label", {}, label, element("input", { name, value: query.get(name), dir: "auto", ...attributes }));
}

export function wordField(label, name) {
  const options = element("datalist", { id: `${name}-options` });
  const wrapper = field(label, name, { list: options.id, required: "", autocomplete: "off", autocapitalize: "none" });
  wrapper.addEventListener("input", async ({ target }) => {
    const prefix = target.value;
    const { words } = await ask("complete", { prefix }).catch(() => ({ words: [] }));
    if (target.value === prefix) options.replaceChildren(...words.map((value) => element("option", { value })));
  });
  return [wrapper, options];
}

export function choice(label, name, options) {
  const option = ([value, text]) => element("option", { value, selected: value === query.get(name) && "" }, text);
  return element("label", {}, label, element("select", { name }, options.map(option)));
}

export function form(button, ...fields) {
  const node = element("form", {}, ...fields, element("button", {}, button));
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(url(location.pathname, Object.fromEntries(new FormData(node))));
  });
  return node;
}

// Each view is an ordinary page whose state is its URL, so links, reloading and Back need no code.

import { ask, element, failure, query, url } from "./parts.js";
import { VIEWS } from "./views.js";

const [main, picker] = [document.querySelector("main"), document.querySelector("#model select")];
const current = location.pathname.slice(1) || "word";
const word = query.get("word") ?? query.get("a");
const carried = { word: { word }, pair: { a: word }, map: { words: word }, compare: { word } };

for (const [name, [title]] of Object.entries(VIEWS)) {
  document.querySelector("nav").append(element("a", { href: url(`/${name}`, carried[name]), "aria-current": name === current && "page" }, title));
}
document.title = [word, VIEWS[current][0], "ri"].filter(Boolean).join(" · ");

try {
  const { rows: models, has_corpus: hasCorpus } = await ask("models");
  const model = models.find(({ name }) => name === query.get("model")) ?? models[0];
  picker.append(...models.map(({ name }) => element("option", { value: name, selected: name === model.name && "" }, name)));
  picker.addEventListener("change", () => location.assign(url(location.pathname, { ...Object.fromEntries(query), model: picker.value })));
  for await (const part of VIEWS[current][1]({ model, models, hasCorpus })) main.append(part);
} catch (error) {
  main.append(failure(error));
}
[...main.querySelectorAll("[required]")].find((input) => !input.value)?.focus();
main.dataset.ready = "";

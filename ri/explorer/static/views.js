// One function for each view. It gives the form, and then whatever the URL asks for.

import { strip, tree } from "./drawings.js";
import { ask, choice, download, element, field, form, link, note, panel, query, request, table, url, wordField } from "./parts.js";

const given = (...names) => Object.fromEntries(names.map((name) => [name, query.get(name)]));
const grid = (...panels) => element("div", { class: "grid" }, panels);
const amount = (label, name, placeholder) => field(label, name, { type: "number", min: 0, placeholder });
const tablePanel = (title, name, parameters, remark = "", options = {}) =>
  panel(title, async () => [table((await ask(name, parameters)).rows, options), note(remark, " ", download(name, parameters))]);

function withChanceLine(rows, level) {
  const line = Object.defineProperty({ word: "chance level", cosine: level }, "chance", { value: true });
  const above = rows.filter((row) => row.cosine > level).length;
  return rows.length ? [...rows.slice(0, above), line, ...rows.slice(above)] : rows;
}

// The list shows at once. A model's first chance level takes a build, so that line joins it later.
function neighbours(title, parameters) {
  const { word, model } = parameters;
  return panel(title, async () => {
    const { rows } = await ask("neighbors", { ...parameters, chance: false });
    const list = table(rows, { model });
    const remark = element("span", { "aria-busy": true }, "Working out the chance level…");
    ask("chance", model ? { word, model } : { word })
      .then(({ chance }) => {
        list.replaceChildren(...table(withChanceLine(rows, chance), { model }).childNodes);
        remark.textContent = "Chance level: the nearest word seldom gets above it when no word is related.";
      })
      .catch((error) => (remark.textContent = `No chance level: ${error.message}.`))
      .finally(() => remark.removeAttribute("aria-busy"));
    return [list, note(remark, " ", download("neighbors", parameters))];
  });
}

async function* word({ model }) {
  yield form(
    "Show",
    wordField("Word", "word"),
    amount("Neighbours", "k", 15),
    model.has_counts && [amount("Least count", "min_count"), amount("Most count", "max_count")],
    model.tags.length > 0 && choice("Part of speech", "pos", [["", "any"], ...model.tags.map((tag) => [tag, tag])]),
  );
  if (!query.get("word")) {
    yield element("h1", {}, model.name);
    yield note(`${model.words.toLocaleString("en")} words in ${model.dim.toLocaleString("en")} dimensions. Try one:`);
    yield element("p", { class: "words" }, model.examples.map((example) => link(example)));
    return;
  }
  const { word, count, rank, dimension, strip: values } = await ask("word", given("word"));
  const facts = [count != null && `${count.toLocaleString("en")} occurrences`, `rank ${rank.toLocaleString("en")}`, dimension && `local dimension ${dimension.toFixed(1)}`];
  yield element("h1", {}, element("bdi", {}, word));
  yield note(facts.filter(Boolean).join(" · "), " · ", element("a", { href: url("/map", { words: word }) }, "map"));
  yield strip(values);
  yield grid(
    neighbours("Neighbours", { ...given("k", "min_count", "max_count", "pos"), word }),
    panel("Filaments", async () => [
      tree(word, (await ask("filaments", { word })).rows),
      note("Each neighbour hangs from the most similar one ahead of it. ", download("filaments", { word })),
    ]),
    model.has_contexts && tablePanel("Typical contexts", "contexts", { word }, "What occurs around it."),
  );
}

async function* pair({ model, hasCorpus }) {
  yield form("Compare", wordField("First word", "a"), wordField("Second word", "b"));
  const { a, b } = given("a", "b");
  if (!a || !b) return;
  const { cosine, angle } = await ask("similarity", { a, b });
  yield element("h1", {}, link(a), " and ", link(b));
  yield element("p", {}, `Cosine ${cosine.toFixed(3)}, an angle of ${angle.toFixed(1)}°`);
  const headings = { count_a: `with ${a}`, count_b: `with ${b}` };
  yield grid(
    model.has_contexts && tablePanel("Why", "explain", { a, b }, "The shares add up to the cosine.", { headings }),
    tablePanel("Chain of neighbours", "chain", { a, b }, "Each cosine is with the word above."),
  );
  if (hasCorpus) yield tablePanel("Together in the text", "lines", { word: a, near: b });
}

async function* calculator() {
  yield form("Calculate", field("Words to add and subtract", "sum", { required: "", size: 40, placeholder: "king - man + woman" }));
  yield note("For “a is to b as c is to what?”, write b - a + c.");
  const terms = { plus: [], minus: [] };
  for (const [, sign, word] of (query.get("sum") ?? "").matchAll(/\s*([-−+]?)\s*([^\s+]+)/g)) {
    terms[sign && sign !== "+" ? "minus" : "plus"].push(word);
  }
  if (query.get("sum")) yield grid(tablePanel("Nearest to the result", "calculate", terms));
}

async function* map() {
  const words = element("textarea", { name: "words", rows: 2, cols: 40, required: "", dir: "auto" }, query.get("words"));
  yield form(
    "Draw",
    element("label", {}, "A list of words, or one for its neighbourhood", words),
    amount("Neighbours", "k", 40),
    choice("Method", "method", [["tsne", "t-SNE"], ["pca", "PCA"]]),
  );
  if (!words.value) return;
  const parameters = { word: words.value.split(/[\s，]+|,(?!\d)/).filter(Boolean), ...given("k", "method") };
  yield panel("Map", async () => {
    const text = await (await request("map", { ...parameters, format: "svg" })).text();
    const picture = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    picture.querySelectorAll("style").forEach((style) => style.remove());
    for (const label of picture.querySelectorAll("text")) {
      const anchor = element("a", { svg: true, href: url("/word", { word: label.textContent }) });
      label.replaceWith(anchor);
      anchor.append(label);
    }
    return [element("div", { class: "map" }, picture), note(["svg", "png", "pdf", "csv"].flatMap((format) => [download("map", parameters, format), " "]))];
  });
}

async function* geometry() {
  const fill = async () => {
    await request("geometry", { format: "html" });
    const frame = element("iframe", { src: url("/api/geometry", { format: "html" }), title: "Geometry report" });
    return [frame, note(download("geometry", {}, "html"), " ", download("geometry", {}))];
  };
  yield panel("Geometry", fill, "Measuring every pair of words. The first time, that can take a minute; the other views still work.");
}

async function* compare({ models }) {
  yield form("Show", wordField("Word", "word"), amount("Neighbours", "k", 15));
  if (query.get("word")) yield grid(...models.map(({ name }) => neighbours(name, { ...given("word", "k"), model: name })));
}

export const VIEWS = {
  word: ["Word", word],
  pair: ["Pair", pair],
  calculator: ["Calculator", calculator],
  map: ["Map", map],
  geometry: ["Geometry", geometry],
  compare: ["Side by side", compare],
};

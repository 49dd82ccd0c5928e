// The views. Each is an async generator of the page's parts: first its form, and then whatever the URL asks for.
// So the form is on the page even if a later request fails.

import { apiUrl, downloadLink, fetchJson, fetchText } from "./api.js";
import { element, note, svgElement } from "./dom.js";
import { filamentTree } from "./filament_tree.js";
import { form, inputField, numberField, selectField, wordField } from "./forms.js";
import { grid, neighborsPanel, panel, tablePanel } from "./panels.js";
import { query, queryValues, url, wordLink } from "./urls.js";
import { vectorStrip } from "./vector_strip.js";

/**
 * The views by their paths, which VIEW_PATHS in app.py must list too.
 * `render` is given the chosen `model`, all `models`, and `hasCorpus`.
 * `wordParameter` is where the view takes the word that the user was looking at in another.
 */
export const VIEWS = {
  word: { title: "Word", render: wordView, wordParameter: "word" },
  pair: { title: "Pair", render: pairView, wordParameter: "a" },
  calculator: { title: "Calculator", render: calculatorView },
  map: { title: "Map", render: mapView, wordParameter: "words" },
  geometry: { title: "Geometry", render: geometryView },
  compare: { title: "Side by side", render: compareView, wordParameter: "word" },
};

// The API's defaults for k, which an empty field shows.
const DEFAULT_LISTED_NEIGHBORS = 15;
const DEFAULT_MAPPED_NEIGHBORS = 40;

const SIGNED_TERM = /\s*(?<sign>[-−+]?)\s*(?<word>[^\s+]+)/g; // a hyphen inside a word is no minus
const MINUS_SIGNS = ["-", "−"];
const WORD_SEPARATOR = /[\s，]+|,(?!\d)/; // not the comma of 1,000
const MAP_METHODS = [
  ["tsne", "t-SNE"],
  ["pca", "PCA"],
];
const MAP_FORMATS = ["svg", "png", "pdf", "csv"];

// Word

async function* wordView({ model }) {
  yield wordForm(model);
  if (!query.get("word")) {
    yield* modelIntroduction(model);
    return;
  }
  const entry = await fetchJson("word", queryValues("word"));
  const word = entry.word; // as the model spells it
  yield element("h1", {}, element("bdi", {}, word));
  yield wordSummary(entry);
  yield vectorStrip(entry.strip);

  const filters = queryValues("k", "min_count", "max_count", "pos");
  const panels = [neighborsPanel("Neighbours", { ...filters, word }), filamentsPanel(word)];
  if (model.has_contexts) {
    panels.push(tablePanel("Typical contexts", "contexts", { word }, { remark: "What occurs around it." }));
  }
  yield grid(panels);
}

function wordForm(model) {
  const fields = [wordField("Word", "word"), numberField("Neighbours", "k", DEFAULT_LISTED_NEIGHBORS)];
  if (model.has_counts) {
    fields.push(numberField("Least count", "min_count"), numberField("Most count", "max_count"));
  }
  if (model.tags.length > 0) {
    const tagChoices = model.tags.map((tag) => [tag, tag]);
    fields.push(selectField("Part of speech", "pos", [["", "any"], ...tagChoices]));
  }
  return form("Show", fields);
}

function* modelIntroduction(model) {
  yield element("h1", {}, model.name);
  yield note(`${model.words.toLocaleString("en")} words in ${model.dim.toLocaleString("en")} dimensions. Try one:`);
  const links = model.examples.map((example) => wordLink(example));
  yield element("p", { class: "words" }, links);
}

function wordSummary({ word, count, rank, dimension }) {
  const facts = [];
  if (count !== null) {
    facts.push(`${count.toLocaleString("en")} occurrences`);
  }
  facts.push(`rank ${rank.toLocaleString("en")}`);
  if (dimension) {
    facts.push(`local dimension ${dimension.toFixed(1)}`);
  }
  const mapLink = element("a", { href: url("/map", { words: word }) }, "map");
  return note(facts.join(" · "), " · ", mapLink);
}

function filamentsPanel(word) {
  return panel("Filaments", async () => {
    const { rows } = await fetchJson("filaments", { word });
    const remark = "Each neighbour hangs from the most similar one ahead of it. ";
    return [filamentTree(word, rows), note(remark, downloadLink("filaments", { word }))];
  });
}

// Pair

async function* pairView({ model, hasCorpus }) {
  yield form("Compare", [wordField("First word", "a"), wordField("Second word", "b")]);
  const { a, b } = queryValues("a", "b");
  if (!a || !b) {
    return;
  }
  const { cosine, angle } = await fetchJson("similarity", { a, b });
  yield element("h1", {}, wordLink(a), " and ", wordLink(b));
  yield element("p", {}, `Cosine ${cosine.toFixed(3)}, an angle of ${angle.toFixed(1)}°`);

  const panels = [];
  if (model.has_contexts) {
    const headings = { count_a: `with ${a}`, count_b: `with ${b}` };
    panels.push(tablePanel("Why", "explain", { a, b }, { remark: "The shares add up to the cosine.", headings }));
  }
  panels.push(tablePanel("Chain of neighbours", "chain", { a, b }, { remark: "Each cosine is with the word above." }));
  yield grid(panels);
  if (hasCorpus) {
    yield tablePanel("Together in the text", "lines", { word: a, near: b });
  }
}

// Calculator

async function* calculatorView() {
  const attributes = { required: true, size: 40, placeholder: "king - man + woman" };
  yield form("Calculate", [inputField("Words to add and subtract", "sum", attributes)]);
  yield note("For “a is to b as c is to what?”, write b - a + c.");
  const sum = query.get("sum");
  if (sum) {
    yield grid([tablePanel("Nearest to the result", "calculate", parseSum(sum))]);
  }
}

/** "king - man + woman" gives { plus: ["king", "woman"], minus: ["man"] }. */
function parseSum(sum) {
  const plus = [];
  const minus = [];
  for (const match of sum.matchAll(SIGNED_TERM)) {
    const { sign, word } = match.groups;
    if (MINUS_SIGNS.includes(sign)) {
      minus.push(word);
    } else {
      plus.push(word);
    }
  }
  return { plus, minus };
}

// Map

async function* mapView() {
  const attributes = { name: "words", rows: 2, cols: 40, required: true, dir: "auto" };
  const textarea = element("textarea", attributes, query.get("words"));
  yield form("Draw", [
    element("label", {}, "A list of words, or one for its neighbourhood", textarea),
    numberField("Neighbours", "k", DEFAULT_MAPPED_NEIGHBORS),
    selectField("Method", "method", MAP_METHODS),
  ]);
  if (textarea.value) {
    const words = textarea.value.split(WORD_SEPARATOR).filter((word) => word !== "");
    yield mapPanel({ word: words, ...queryValues("k", "method") });
  }
}

function mapPanel(parameters) {
  return panel("Map", async () => {
    const svgText = await fetchText("map", { ...parameters, format: "svg" });
    const downloads = MAP_FORMATS.flatMap((format) => [downloadLink("map", parameters, format), " "]);
    return [element("div", { class: "map" }, clickableMap(svgText)), note(downloads)];
  });
}

/** The server's picture as an element in which each word links to its page. */
function clickableMap(svgText) {
  const picture = new DOMParser().parseFromString(svgText, "image/svg+xml").documentElement;
  for (const style of picture.querySelectorAll("style")) {
    style.remove(); // or its rules would apply to the whole page
  }
  for (const label of picture.querySelectorAll("text")) {
    const link = svgElement("a", { href: url("/word", { word: label.textContent }) });
    label.replaceWith(link);
    link.append(label);
  }
  return picture;
}

// Geometry

async function* geometryView() {
  const waitingText =
    "Measuring every pair of words. The first time, that can take a minute; the other views still work.";
  yield panel("Geometry", loadGeometryReport, waitingText);
}

async function loadGeometryReport() {
  // The server keeps the report. Fetching it first lets the panel show the wait or an error, and not a blank frame.
  await fetchText("geometry", { format: "html" });
  const frame = element("iframe", { src: apiUrl("geometry", { format: "html" }), title: "Geometry report" });
  return [frame, note(downloadLink("geometry", {}, "html"), " ", downloadLink("geometry", {}, "csv"))];
}

// Side by side

async function* compareView({ models }) {
  yield form("Show", [wordField("Word", "word"), numberField("Neighbours", "k", DEFAULT_LISTED_NEIGHBORS)]);
  if (query.get("word")) {
    const parameters = queryValues("word", "k");
    yield grid(models.map(({ name }) => neighborsPanel(name, { ...parameters, model: name })));
  }
}

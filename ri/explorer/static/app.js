// The page's entry point: it fills in the header, and shows the view that the URL names.
// Each view is an ordinary page whose state is its URL, so links, reloading and Back need no code.

import { fetchJson } from "./api.js";
import { element } from "./dom.js";
import { errorMessage } from "./panels.js";
import { query, url } from "./urls.js";
import { VIEWS } from "./views.js";

const DEFAULT_VIEW = "word";

/** Link to every view. Those that show a word get the one that is shown now. */
function fillNavigation(currentView, word) {
  const navigation = document.querySelector("nav");
  for (const [path, view] of Object.entries(VIEWS)) {
    const parameters = {};
    if (view.wordParameter) {
      parameters[view.wordParameter] = word;
    }
    const ariaCurrent = view === currentView ? "page" : null;
    navigation.append(element("a", { href: url(`/${path}`, parameters), "aria-current": ariaCurrent }, view.title));
  }
}

function setTitle(view, word) {
  document.title = word ? `${word} · ${view.title} · ri` : `${view.title} · ri`;
}

/** Choosing another model opens the same page for that one. */
function fillModelPicker(models, chosenModel) {
  const picker = document.querySelector("#model select");
  for (const model of models) {
    picker.append(element("option", { value: model.name, selected: model === chosenModel }, model.name));
  }
  picker.addEventListener("change", () => {
    const parameters = { ...Object.fromEntries(query), model: picker.value };
    location.assign(url(location.pathname, parameters));
  });
}

async function showView(view, main) {
  const { rows: models, has_corpus: hasCorpus } = await fetchJson("models");
  const model = models.find(({ name }) => name === query.get("model")) ?? models[0];
  fillModelPicker(models, model);
  for await (const part of view.render({ model, models, hasCorpus })) {
    main.append(part);
  }
}

function focusFirstEmptyField(main) {
  const requiredFields = [...main.querySelectorAll("[required]")];
  const firstEmpty = requiredFields.find((field) => field.value === "");
  firstEmpty?.focus();
}

async function start() {
  const view = VIEWS[location.pathname.slice(1) || DEFAULT_VIEW];
  const word = query.get("word") ?? query.get("a");
  fillNavigation(view, word);
  setTitle(view, word);

  const main = document.querySelector("main");
  try {
    await showView(view, main);
  } catch (error) {
    main.append(errorMessage(error));
  }
  focusFirstEmptyField(main);
  main.dataset.ready = ""; // the tests wait for this
}

await start();

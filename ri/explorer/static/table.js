// The API's rows as an HTML table.

import { element, note } from "./dom.js";
import { wordLink } from "./urls.js";

// Counts that were weighted by distance have fractions, and others do not.
const COUNT_FORMAT = { minimumFractionDigits: 0, maximumFractionDigits: 1 };
const WHOLE_FORMAT = fixedDecimals(0);
const COLUMN_FORMATS = {
  cosine: fixedDecimals(3),
  share: fixedDecimals(3),
  weight: fixedDecimals(2),
  angle: fixedDecimals(1),
  count: COUNT_FORMAT,
  count_a: COUNT_FORMAT,
  count_b: COUNT_FORMAT,
};

/**
 * A table with a column for each field of the first row, other than those that no row has a value for.
 * @param rows Objects, as the API gives them.
 * @param headings The headings of those columns that are not to go by their field's name.
 * @param modelName The model that the words link to, if it is not this page's.
 * @param chanceRow The one of the rows that marks the chance level, and is no word.
 */
export function table(rows, { headings = {}, modelName, chanceRow } = {}) {
  if (rows.length === 0) {
    return note("None.");
  }
  const firstRow = rows[0];
  const columns = Object.keys(firstRow).filter((column) => rows.some((row) => row[column] != null));
  const headerCells = columns.map((column) => headerCell(headings[column] ?? column, firstRow[column]));
  const bodyRows = rows.map((row) => {
    if (row === chanceRow) {
      return element("tr", { class: "chance" }, plainCells(row, columns));
    }
    return element("tr", {}, linkedCells(row, columns, modelName));
  });
  const head = element("thead", {}, element("tr", {}, headerCells));
  const body = element("tbody", {}, bodyRows);
  return element("table", {}, head, body);
}

function fixedDecimals(digits) {
  return { minimumFractionDigits: digits, maximumFractionDigits: digits };
}

function headerCell(heading, firstValue) {
  const isText = typeof firstValue === "string";
  return element("th", { scope: "col", class: isText ? null : "number" }, heading);
}

function plainCells(row, columns) {
  return columns.map((column) => cell(column, row[column]));
}

function linkedCells(row, columns, modelName) {
  return columns.map((column) => {
    if (column === "word") {
      return element("td", {}, wordLink(row.word, modelName));
    }
    return cell(column, row[column]);
  });
}

function cell(column, value) {
  if (typeof value === "string") {
    return element("td", {}, element("bdi", {}, value)); // bdi keeps right-to-left text from reordering its row
  }
  const text = value?.toLocaleString("en", COLUMN_FORMATS[column] ?? WHOLE_FORMAT);
  if (column === "cosine" && value > 0) {
    return element("td", { class: "number bar", style: `--share: ${100 * value}%` }, text);
  }
  return element("td", { class: "number" }, text);
}

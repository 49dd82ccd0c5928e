// The filament tree and the strip of colour.

import { element, url } from "./parts.js";

const COLOURS = ["#0062a0", "#b34700", "#00775a", "#9c4a7a", "#7a5c00"];
const [INDENT, LINE] = [20, 23];

export function tree(root, nodes) {
  const places = new Map([[root, [4, LINE / 2]]]);
  const parts = [element("text", { x: 4, y: LINE / 2, "font-weight": "bold" }, root)];
  let branch = -1;
  nodes.forEach(({ word, parent, depth }, i) => {
    const [x, y] = [4 + depth * INDENT, (i + 1.5) * LINE];
    const [parentX, parentY] = places.get(parent);
    places.set(word, [x, y]);
    if (depth === 1) branch += 1;
    parts.push(
      element("path", { d: `M${parentX + 5} ${parentY + 10}V${y - 5}q0 5 5 5H${x - 3}` }),
      element("a", { svg: true, href: url("/word", { word }) }, element("text", { x, y, fill: COLOURS[branch % COLOURS.length] }, word)),
    );
  });
  const width = Math.max(200, ...[...places].map(([word, [x]]) => x + 11 * word.length + 20));
  return element("svg", { class: "tree", width, height: (nodes.length + 1) * LINE, "aria-label": `Neighbours of ${root}` }, parts);
}

export function strip(values) {
  const label = "The vector: orange is positive, blue is negative";
  const canvas = element("canvas", { width: values.length, height: 1, role: "img", "aria-label": label, title: label });
  const [pen, largest] = [canvas.getContext("2d"), Math.max(...values.map(Math.abs))];
  values.forEach((value, x) => {
    pen.fillStyle = `rgb(${value > 0 ? "213 94 0" : "0 114 178"} / ${largest && Math.abs(value) / largest})`;
    pen.fillRect(x, 0, 1, 1);
  });
  return canvas;
}

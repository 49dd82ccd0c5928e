// A word's tree of neighbours, drawn as an indented list with a colour for each branch.

import { svgElement } from "./dom.js";
import { url } from "./urls.js";

const BRANCH_COLORS = ["#0062a0", "#b34700", "#00775a", "#9c4a7a", "#7a5c00"];

// Lengths are in pixels. A word's position is the middle of its left edge.
const LEFT_MARGIN = 4;
const RIGHT_MARGIN = 20;
const MIN_WIDTH = 200;
const INDENT = 20;
const LINE_HEIGHT = 23;
const CHARACTER_WIDTH = 11; // a guess, as text cannot be measured before it is on the page
const STEM_OFFSET = { x: 5, y: 10 }; // from a parent's position to below its first letter
const CORNER_RADIUS = 5;
const GAP_BEFORE_WORD = 3;

/** `nodes` are the rows of the API's filaments, which come depth first. */
export function filamentTree(root, nodes) {
  const rootPosition = positionAt(0, 0);
  const positions = new Map([[root, rootPosition]]);
  const shapes = [svgElement("text", { ...rootPosition, "font-weight": "bold" }, root)];
  let branch = -1;
  for (const [index, { word, parent, depth }] of nodes.entries()) {
    if (depth === 1) {
      branch += 1;
    }
    const position = positionAt(index + 1, depth);
    const color = BRANCH_COLORS[branch % BRANCH_COLORS.length];
    shapes.push(connector(positions.get(parent), position), linkedLabel(word, position, color));
    positions.set(word, position);
  }
  const width = widthToFit(positions);
  const height = (nodes.length + 1) * LINE_HEIGHT;
  return svgElement("svg", { class: "tree", width, height, "aria-label": `Neighbours of ${root}` }, shapes);
}

function positionAt(line, depth) {
  return { x: LEFT_MARGIN + depth * INDENT, y: (line + 0.5) * LINE_HEIGHT };
}

/** A line down from a parent, round a corner, and right to its child. */
function connector(parent, child) {
  const start = `M${parent.x + STEM_OFFSET.x} ${parent.y + STEM_OFFSET.y}`;
  const down = `V${child.y - CORNER_RADIUS}`;
  const corner = `q0 ${CORNER_RADIUS} ${CORNER_RADIUS} ${CORNER_RADIUS}`;
  const across = `H${child.x - GAP_BEFORE_WORD}`;
  return svgElement("path", { d: start + down + corner + across });
}

function linkedLabel(word, position, color) {
  const label = svgElement("text", { ...position, fill: color }, word);
  return svgElement("a", { href: url("/word", { word }) }, label);
}

function widthToFit(positions) {
  let width = MIN_WIDTH;
  for (const [word, { x }] of positions) {
    width = Math.max(width, x + CHARACTER_WIDTH * word.length + RIGHT_MARGIN);
  }
  return width;
}

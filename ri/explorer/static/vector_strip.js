// A vector as a strip of colour: one pixel for each value, which the style sheet stretches.

import { element } from "./dom.js";

const POSITIVE_RGB = "213 94 0";
const NEGATIVE_RGB = "0 114 178";
const DESCRIPTION = "The vector: orange is positive, blue is negative";

export function vectorStrip(values) {
  const size = { width: values.length, height: 1 };
  const canvas = element("canvas", { ...size, role: "img", "aria-label": DESCRIPTION, title: DESCRIPTION });
  const largest = Math.max(...values.map(Math.abs));
  if (largest === 0) {
    return canvas;
  }
  const context = canvas.getContext("2d");
  for (const [x, value] of values.entries()) {
    const rgb = value > 0 ? POSITIVE_RGB : NEGATIVE_RGB;
    const opacity = Math.abs(value) / largest;
    context.fillStyle = `rgb(${rgb} / ${opacity})`;
    context.fillRect(x, 0, 1, 1);
  }
  return canvas;
}

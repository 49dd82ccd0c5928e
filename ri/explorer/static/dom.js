// Making DOM nodes. A string only ever becomes a text node or an attribute's value, never markup, so no word is unsafe.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * An HTML element.
 * An attribute that is true is set without a value, and one that is false, null or undefined is left out.
 * A child is a node, a string or an array of them. One that is null or undefined is left out.
 */
export function element(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/** An SVG element, from the same arguments as `element`. */
export function svgElement(tag, attributes = {}, ...children) {
  return populate(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

/** A paragraph in small print. */
export function note(...children) {
  return element("p", { class: "note" }, ...children);
}

function populate(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === true) {
      node.setAttribute(name, "");
    } else if (value !== false && value != null) {
      node.setAttribute(name, value);
    }
  }
  node.append(...children.flat().filter((child) => child != null));
  return node;
}

"use strict";
// All that comes from the trace enters the page here, and only ever as a text node.

const trace = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// Characters that could break a line, reorder the text around them, or hide.
const UNSEEN = /[\p{Cc}\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;
const SPELLED = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const visible = (text) => String(text).replace(UNSEEN, (c) => SPELLED[c] ?? `\\u{${c.codePointAt(0).toString(16)}}`);
const quoted = (text) => `"${String(text).replace(/["\\]/g, "\\$&")}"`;
const plain = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value));
const shortened = (text, limit) => (text.length > limit ? `${text.slice(0, limit)}…` : text);

function fill(node, children) {
  node.replaceChildren();
  for (const child of children.flat(3)) {
    if (child instanceof Node) node.append(child);
    else if (child || child === 0) node.append(visible(child));
  }
  return node;
}

function html(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  return fill(node, children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS(byId("timeline").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

// Isolated, so that right-to-left text does not take its neighbours with it.
const quotation = (text) => html("bdi", "", quoted(text));

function duration(ms) {
  if (ms === undefined) return "";
  if (ms < 1000) return `${ms} ms`;
  return ms < 120000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60000)} min`;
}

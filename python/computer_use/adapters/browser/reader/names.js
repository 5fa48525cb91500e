// The tree as it is drawn, shadow roots included, and the names that a screen reader would give.

const closedRoots = new WeakMap();
const shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element);

// A form's fields hide its properties of the same name. A form that cannot be asked anything is passed over.
const UNUSED = words("name id title action method target submit reset length");
const hides = (name) => name in HTMLFormElement.prototype && !UNUSED.has(name);
const isMuddled = (node) =>
  node instanceof HTMLFormElement &&
  [...Reflect.get(HTMLFormElement.prototype, "elements", node)].some((field) => hides(field.name) || hides(field.id));
const inherited = (name, node) => Reflect.get(Node.prototype, name, node);
const unwrapped = (node) => (isMuddled(node) ? [...inherited("childNodes", node)] : [node]);

function childrenOf(element) {
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  const children = assigned.length ? assigned : [...(shadowOf(element) ?? element).childNodes];
  return children.flatMap(unwrapped);
}

function parentOf(node) {
  if (isMuddled(node)) return inherited("parentElement", node);
  if (isMuddled(node.parentNode)) return parentOf(node.parentNode);
  const closed = closedRoots.get(node.parentNode);
  const slot = closed && [...closed.querySelectorAll("slot")].find((one) => one.assignedNodes().includes(node));
  return node.assignedSlot ?? slot ?? node.parentElement ?? node.parentNode?.host ?? null;
}

function* lineage(node) {
  for (; node; node = parentOf(node)) yield node;
}

const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
const isText = (node) => node.nodeType === Node.TEXT_NODE;
const isMasked = (element, style = getComputedStyle(element)) =>
  element.type === "password" || (style.webkitTextSecurity ?? "none") !== "none";

function generated(element, side) {
  const quoted = /^"(.*)"$/.exec(getComputedStyle(element, side).content.split(" / ").at(-1));
  // An icon font's characters mean nothing as text.
  return quoted ? quoted[1].replace(/[\ue000-\uf8ff]|\\[0-9a-f]+ ?/g, "") : "";
}

// `named` is the control whose name is wanted, which its own label may hold.
function contentOf(element, named, evenHidden = false) {
  let text = "";
  for (const child of childrenOf(element)) {
    if (isText(child)) text += child.data;
    else if (child.nodeType === Node.ELEMENT_NODE && child !== named && !UNREAD.has(child.localName)) {
      const style = getComputedStyle(child);
      const isHidden =
        style.display === "none" || style.visibility !== "visible" || attribute(child, "aria-hidden") === "true";
      if ((isHidden && !evenHidden) || child.matches("input, textarea, select") || isMasked(child, style)) continue;
      // A row of a tree, or a cell of a layout, is not named after the whole list or table inside it.
      if (child.matches("table, [role=group], [role=menu]")) continue;
      const own = tidy(attribute(child, "aria-label")) || nativeName(child);
      const part = own || (LEAVES.has(child.localName) ? "" : contentOf(child, named, evenHidden));
      const isInline = /^(inline|contents)$/.test(style.display) && child.localName !== "br" && !own;
      text += isInline ? part : ` ${part} `;
    }
  }
  // These styles are slow to work out, and beside other text they are mostly decoration.
  if (/\S/.test(text) && element.localName !== "button") return text;
  return generated(element, "::before") + text + generated(element, "::after");
}

const CAPTIONS = { fieldset: "legend", table: "caption", figure: "figcaption", svg: "title" };

function nativeName(element) {
  const tag = element.localName;
  if (tag === "input" && BY_TYPE.get(element.type) === "button" && element.type !== "file") {
    return tidy(element.alt || element.value) || { submit: "Submit", image: "Submit", reset: "Reset" }[element.type];
  }
  if (tag === "img" || tag === "area") return tidy(element.alt);
  if (tag === "option" || tag === "optgroup") return tidy(element.label);
  const caption = Object.hasOwn(CAPTIONS, tag) && element.querySelector(`:scope > ${CAPTIONS[tag]}`);
  return caption ? tidy(caption.textContent) : "";
}

function nameOf(element, role) {
  const labelling = attribute(element, "aria-labelledby") ? element.ariaLabelledByElements : null;
  const joined = (labels) =>
    tidy(
      [...(labels ?? [])]
        .map((label) => attribute(label, "aria-label") || contentOf(label, element, !label.checkVisibility()))
        .join(" "),
    );
  return (
    joined(labelling) ||
    tidy(attribute(element, "aria-label")) ||
    (role === "generic" || role === "form" ? "" : joined(element.labels)) ||
    nativeName(element) ||
    (NAMED_BY_CONTENT.has(role) && !LEAVES.has(element.localName) && !isEditor(element)
      ? tidy(contentOf(element))
      : "") ||
    tidy(attribute(element, "title") || attribute(element, "placeholder") || attribute(element, "aria-placeholder")) ||
    (element.type === "file" ? "Choose file" : "")
  );
}

// What is asked of an element directly, where input cannot do it.

const FORMATS = {
  date: "2030-12-31", time: "23:59", "datetime-local": "2030-12-31T23:59", month: "2030-12", week: "2030-W52",
  color: "#ff8800",
};
// A longer text goes in at once, as a paste would.
const MOST_KEYS = 100;

const characters = (text, units) => [...text.slice(0, units)].length;
const units = (text, count) => [...text].slice(0, count).join("").length;

function textOf(element) {
  if (!isField(element)) return null;
  const { value, selectionStart, selectionEnd } = element;
  const text = isPassword(element) ? "•".repeat([...value].length) : value;
  // These are filled in whole. Fields for e-mail and numbers do not say where their caret is.
  const isWhole = element.type in FORMATS || (element === focus && String(getSelection()) === value);
  const start = selectionStart ?? (isWhole ? 0 : value.length);
  return [text, characters(value, start), characters(value, selectionEnd ?? value.length)];
}

function announce(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
  return true;
}

function select(element, start, end) {
  if (element.selectionStart !== null) element.setSelectionRange(units(element.value, start), units(element.value, end));
  else if (start === end) getSelection().modify("move", "forward", "documentboundary");
  else element.select();
}

function edit(element, { start, end, text, value, insist }) {
  if (element.type in FORMATS) {
    const trial = Object.assign(document.createElement("input"), { type: element.type, value: text });
    if (trial.value.toLowerCase() !== text.toLowerCase()) return `This field takes text like ${FORMATS[element.type]}.`;
    element.focus();
    element.value = text;
    return announce(element);
  }
  if (!insist && text.length <= MOST_KEYS && !text.includes("\t")) return false;
  element.focus();
  if (focused() !== element) return false;
  select(element, start, end);
  return value === element.value || "selected";
}

function choose(option) {
  const list = dropDownOf(option);
  if (isOpen(list)) list.blur(); // which closes it
  list.focus();
  option.selected = true;
  return announce(list);
}

// True or false; "selected" if the text is now to be inserted; or why the request is wrong.
function perform(node, request) {
  const element = isText(node) ? parentOf(node) : node === document ? document.documentElement : node;
  switch (request.kind) {
    case "reveal":
      faceOf(element).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
      return true;
    case "focus":
      element.focus();
      if (isEditor(element) || element.selectionStart === null) getSelection().modify("move", "forward", "documentboundary");
      return true;
    case "caret":
      select(element, request.at, request.at);
      return true;
    case "edit":
      return edit(element, request);
    case "select":
      return Boolean(dropDownOf(element)) && choose(element);
    case "press":
      if (dropDownOf(element)) return choose(element);
      if (request.insist) element.click();
      return request.insist;
  }
  return false;
}

// An element's role, in the core's words. These files run as the body of one function, once for each document.

const words = (text) => new Set(text.split(" "));
const table = (groups) =>
  new Map(Object.entries(groups).flatMap(([role, keys]) => keys.split(" ").map((key) => [key, role])));

const BY_TAG = table({
  article: "article", button: "button summary", canvas: "canvas", cell: "td", dialog: "dialog", form: "form",
  group: "fieldset details optgroup figure iframe frame object embed video audio", heading: "h1 h2 h3 h4 h5 h6",
  img: "img svg", list: "ul ol menu", listitem: "li", meter: "meter", option: "option", paragraph: "p",
  progressbar: "progress", region: "section nav main aside header footer search", row: "tr", separator: "hr",
  status: "output", table: "table", textbox: "textarea",
});
const BY_TYPE = table({
  button: "button submit reset image file", checkbox: "checkbox", radio: "radio", slider: "range",
  spinbutton: "number",
});
const RENAMED = table({
  cell: "gridcell", generic: "none presentation rowgroup", group: "radiogroup figure application document",
  img: "image", region: "banner complementary contentinfo main navigation search", table: "grid treegrid",
  textbox: "searchbox",
});
const ARIA = words(
  "alert alertdialog article button cell checkbox columnheader combobox dialog form group heading img link list " +
    "listbox listitem log menu menubar menuitem menuitemcheckbox menuitemradio meter option paragraph " +
    "progressbar radio region row rowheader scrollbar separator slider spinbutton status switch tab table " +
    "tablist tabpanel textbox toolbar tooltip tree treeitem",
);
const PRESSABLE = words("button checkbox radio switch link tab combobox menuitem menuitemcheckbox menuitemradio");
const CONTROLS = new Set([...PRESSABLE, "textbox", "spinbutton", "slider"]);
const NAMED_BY_CONTENT = words(
  "button checkbox radio switch link tab menuitem menuitemcheckbox menuitemradio option treeitem heading " +
    "cell columnheader rowheader tooltip",
);
const FRAMES = words("iframe frame object embed");
const UNREAD = words("script style noscript template head datalist");
// Their parts are the browser's own, or repeat their value.
const LEAVES = words("input textarea img svg canvas video audio progress meter iframe frame object embed");

const isEditor = (element) => element.isContentEditable && !element.parentElement?.isContentEditable;
const isDropDown = (element) => element?.localName === "select" && !element.multiple && element.size <= 1;
const isOpen = (select) => Boolean(select) && CSS.supports("selector(:open)") && select.matches(":open");
const dropDownOf = (node) => [node.closest?.("select")].find((select) => select !== node && isDropDown(select));

const attribute = (element, name) => element.getAttribute(name);

function nativeRole(element) {
  switch (element.localName) {
    case "a":
    case "area":
      return attribute(element, "href") === null ? "generic" : "link";
    case "input":
      return BY_TYPE.get(element.type) ?? "textbox";
    case "select":
      return isDropDown(element) ? "combobox" : "listbox";
    case "th":
      return element.scope === "row" || (!element.scope && element.parentElement?.querySelector(":scope > td"))
        ? "rowheader"
        : "columnheader";
  }
  return isEditor(element) ? "textbox" : (BY_TAG.get(element.localName) ?? "generic");
}

function roleOf(element) {
  const native = nativeRole(element);
  for (const word of attribute(element, "role")?.toLowerCase().split(/\s+/) ?? []) {
    const role = ARIA.has(word) ? word : RENAMED.get(word);
    if (role) return role === "generic" && CONTROLS.has(native) ? native : role;
  }
  return native;
}

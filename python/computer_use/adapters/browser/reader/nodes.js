// One node, as the adapter protocol has it.

const ids = new WeakMap();
const known = new Map();
const forgetting = new FinalizationRegistry((id) => known.delete(id));
let lastId = 0;

function idOf(node) {
  if (!ids.has(node)) {
    const id = `${prefix}.${++lastId}`;
    ids.set(node, id);
    known.set(id, new WeakRef(node));
    forgetting.register(node, id);
  }
  return ids.get(node);
}

const nodeOf = (id) => [known.get(id)?.deref()].find((node) => node?.isConnected);

function focused() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element).activeElement;
  const isOurs = element !== document.body && !FRAMES.has(element?.localName);
  return (isOurs || element?.isContentEditable) && (window === top || document.hasFocus()) ? element : null;
}

const isField = (element) =>
  element.localName === "textarea" ||
  (element.localName === "input" && ["textbox", "spinbutton"].includes(nativeRole(element)));

// A page that shows a password only changes the type of its field.
const passwords = new WeakSet();
function isPassword(element) {
  if (isField(element) && isMasked(element)) passwords.add(element);
  return passwords.has(element);
}

function valueOf(element, role) {
  if (isPassword(element)) return "";
  if (isField(element) || element.type === "range") return element.value;
  if (element.type === "file") return [...element.files].map((file) => file.name).join(", ");
  if (isDropDown(element)) return tidy(element.selectedOptions[0]?.label);
  if (isEditor(element)) return isMasked(element) ? "" : element.innerText.replace(/\n$/, "");
  if (element.matches("progress[value], meter")) return String(element.value);
  const given = attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow");
  return given ?? (role === "combobox" || role === "textbox" ? tidy(contentOf(element)) : "");
}

function statesOf(element, role, style) {
  const aria = (name) => attribute(element, `aria-${name}`);
  const isBox = element.localName === "input" && (element.type === "checkbox" || element.type === "radio");
  const checked = isBox ? (element.indeterminate ? "mixed" : String(element.checked)) : (aria("checked") ?? aria("pressed"));
  const discloses = element.localName === "summary" || isDropDown(element);
  const opens = discloses ? String(element.matches("[open] > summary") || isOpen(element)) : aria("expanded");
  const takesText = isField(element) || isEditor(element);
  const isReadOnly = takesText && (element.readOnly || aria("readonly") === "true");
  const scrolls = (overflow, size, room) => /auto|scroll/.test(overflow) && size > room + 1;
  const isBox2D = !/^(inline|contents)$/.test(style.display) && !isViewportsOwn(element);
  const states = {
    focused: element === focus,
    disabled: CONTROLS.has(role) || role === "option" ? isDisabled(element) : false,
    checked: checked === "true",
    mixed: checked === "mixed",
    toggles: checked !== null,
    selected: element.localName === "option" ? element.selected : aria("selected") === "true",
    expanded: opens === "true",
    collapsed: opens === "false",
    editable: takesText && !isReadOnly,
    readonly: isReadOnly,
    multiline: element.localName === "textarea" || (isEditor(element) && aria("multiline") !== "false"),
    protected: isPassword(element),
    modal: role.endsWith("dialog") && (element.matches(":modal") || aria("modal") === "true"),
    busy: aria("busy") === "true",
    required: element.required === true || aria("required") === "true",
    invalid: aria("invalid") === "true" || (CONTROLS.has(role) && element.matches(":user-invalid")),
    default: role === "button" && element.matches(":default") && Boolean(element.form) && element.form === focus?.form,
    clips: FRAMES.has(element.localName) || (isBox2D && style.overflowX !== "visible" && style.overflowY !== "visible"),
    scrolls:
      isBox2D &&
      (scrolls(style.overflowY, element.scrollHeight, element.clientHeight) ||
        scrolls(style.overflowX, element.scrollWidth, element.clientWidth)),
    opaque: element.matches("canvas, video"),
  };
  return Object.keys(states).filter((state) => states[state]);
}

const isDisabled = (element) => element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;

// The root's overflow, or else the body's, is the window's.
const isViewportsOwn = (element) =>
  element === document.documentElement ||
  (element === document.body && getComputedStyle(document.documentElement).overflow === "visible");

// As of the start of the call that is being answered.
let focus = null;

function describe(node, origin, box = boxOf(node), style = node.nodeType === 1 && getComputedStyle(node)) {
  const found = { id: idOf(node), states: [] };
  if (hasArea(box)) found.bounds = placed(box, origin);
  if (node === document) {
    const page = document.scrollingElement;
    const scrolls = page && (page.scrollHeight > innerHeight || page.scrollWidth > innerWidth);
    const isPending = document.readyState === "loading" && window === top;
    found.states = ["clips", ...(scrolls ? ["scrolls"] : []), ...(isPending ? ["pending"] : [])];
    // A frame that a page has written itself takes the page's rules.
    const url = location.protocol === "about:" && window !== top ? "" : location.href;
    return { ...found, bounds: placed(box, origin), role: "document", name: tidy(document.title), url };
  }
  if (isText(node)) {
    const around = getComputedStyle(parentOf(node));
    const name = around.whiteSpace.startsWith("pre") ? node.data.trim() : tidy(node.data);
    return { ...found, role: "text", name: isMasked(parentOf(node), around) ? "" : name };
  }
  const role = (found.role = roleOf(node));
  const [name, value] = [nameOf(node, role), valueOf(node, role)];
  if (name) found.name = name;
  if (value) found.value = value;
  if (node.matches("a[href], area[href]")) found.url = String(node.href.baseVal ?? node.href);
  const shortcuts = (node.getAttribute("aria-keyshortcuts") ?? "").split(" ").filter(Boolean);
  // An access key goes with Alt, Alt+Shift or Ctrl+Alt, by system.
  const key = node.getAttribute("accesskey");
  if (key) shortcuts.push(...["alt", "alt+shift", "ctrl+alt"].map((held) => `${held}+${key}`));
  if (shortcuts.length) found.shortcuts = shortcuts;
  found.states = statesOf(node, role, style);
  return found;
}

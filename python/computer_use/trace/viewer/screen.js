// The window at one side of a step: its screenshot, or else a drawing from the elements' bounds.

const pictures = document.querySelectorAll("script.picture");
const SURFACES = new Set(["window", "dialog", "alertdialog"]);
const CONTROLS = new Set(["button", "textbox", "combobox", "spinbutton", "tab", "columnheader"]);

const box = ({ x, y, width, height }, className) =>
  svg("rect", { x, y, width: Math.max(width, 0), height: Math.max(height, 0), rx: 2, class: className });

function union(all) {
  const [x, y] = ["x", "y"].map((axis) => all.reduce((least, one) => Math.min(least, one[axis]), Infinity));
  const far = (axis, size) => all.reduce((most, one) => Math.max(most, one[axis] + one[size]), -Infinity);
  return { x, y, width: far("x", "width") - x, height: far("y", "height") - y };
}

function lettering({ role, name, value, bounds }) {
  const isAddress = role === "cell" && /^[A-Z]+\d+$/.test(name);
  const words = role !== "scrollbar" && (value || (!isAddress && name));
  if (!words) return null;
  const top = Math.min(bounds.height / 2, 18) + 4;
  const lines = words.split("\n", 60).map((text, at) => svg("text", { x: 4, y: top + at * 17 }, shortened(text, 200)));
  return svg("svg", bounds, lines);
}

function drawing(position) {
  const windows = trace.observations[position].windows.map((window) => window.bounds);
  if (!windows.length) return null;
  const all = elementsOf(position).slice(0, MAX_LINES);
  const parents = new Set(all.map((element) => element.parent));
  const hidden = (element) => element.states?.some((state) => state === "offscreen" || state === "hidden");
  // An open menu comes early in the tree, but lies on top.
  const [openers, flat, floating] = [new Set(), [], []];
  for (const element of all) {
    const floats = element.role === "menu" || openers.has(element.parent);
    if (floats || element.role === "menuitem") openers.add(element.id);
    if (element.bounds?.width > 0 && element.bounds.height > 0 && !hidden(element)) (floats ? floating : flat).push(element);
  }
  const shape = (element, kind) => [
    box(element.bounds, `box ${kind}`),
    (!parents.has(element.id) || element.role === "menuitem") && lettering(element),
  ];
  const content = [
    box(windows[0], "box surface"),
    flat.flatMap((element) => shape(element, SURFACES.has(element.role) ? "surface" : CONTROLS.has(element.role) ? "control" : "")),
    floating.flatMap((element) => shape(element, "surface")),
  ];
  const area = union([...windows, ...floating.map((element) => element.bounds)]);
  return { area, content, note: "Drawn from the elements' bounds. --screenshots records pictures." };
}

function photograph({ area, block }) {
  const href = `data:image/png;base64,${pictures[block].textContent}`;
  return { area, content: [svg("image", { ...area, href, preserveAspectRatio: "none" }), box(area, "frame")] };
}

function overlay(step, side, area) {
  const radius = Math.max(area.width, area.height, 300) / 110;
  const dot = ({ x, y }) => [
    svg("circle", { cx: x, cy: y, r: radius * 2.6, class: "halo" }),
    svg("circle", { cx: x, cy: y, r: radius, class: "pointer" }),
  ];
  const [from, to] = [step.virtualPointer, step.destination?.point];
  return [
    side === "before" && step.element?.bounds && box(step.element.bounds, "subject"),
    from && to && svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y, class: "path" }),
    from && dot(from),
    to && dot(to),
  ];
}

function screenOf(step, side) {
  const picture = step.screenshots?.[side];
  const view = picture?.block != null ? photograph(picture) : step[side] !== undefined && drawing(step[side]);
  if (!(view?.area?.width > 0 && view.area.height > 0)) return html("span", "soft", `Nothing was recorded ${side} this step.`);
  const { x, y, width, height } = view.area;
  const image = svg("svg", { viewBox: `${x - 2} ${y - 2} ${width + 4} ${height + 4}`, role: "img" }, view.content, overlay(step, side, view.area));
  image.style.maxWidth = `${width * 1.25}px`;
  const note = picture && view.note ? "The screenshot is missing, or did not fit in this page. Drawn from bounds." : view.note;
  return [image, note && html("p", "soft", note)];
}

// The list, the timeline, and which step is shown.

const MARKS = { passed: "✓", failed: "✕", blocked: "⊘", unknown: "?", unfinished: "?" };
const steps = trace.steps;
const state = { index: 0, side: "before", pane: "Changes" };
const isLook = (step) => !step.effect && !step.inputBackend && step.status === "passed";
const toneOf = (step) => `${step.status}${isLook(step) ? " look" : ""}`;

const rows = steps.map((step, index) => {
  const took = step.status === "passed" ? duration(step.durationMs) : step.status;
  const parts = [["number", step.number], ["mark", isLook(step) ? "·" : MARKS[step.status]], ["title", titleOf(step)], ["took", took]];
  const row = html("li", toneOf(step), parts.map(([className, content]) => html("span", className, content)));
  row.id = `step-${step.number}`;
  row.setAttribute("role", "option");
  row.addEventListener("click", () => select(index));
  return row;
});

// Widths are times. Pauses are cut down, so that a trace of hours still shows its steps.
const spans = [];
const usual = Math.max(steps.reduce((sum, step) => sum + Math.max(step.durationMs ?? 0, 0), 0) / steps.length, 1);
let length = 0;
steps.forEach((step, index) => {
  const width = Math.max(step.durationMs ?? usual, usual / 8);
  const pause = Date.parse(steps[index + 1]?.started) - Date.parse(step.started) - width;
  spans.push({ x: length, width });
  length += width + Math.min(Math.max(pause || 0, usual / 16), usual / 2);
});
const cursor = svg("rect", { class: "cursor", y: 3, height: 44 });

function drawTimeline() {
  const bars = steps.map((step, index) => {
    const height = isLook(step) ? 12 : step.status === "passed" ? 24 : 34;
    const shape = { x: spans[index].x, width: Math.max(spans[index].width, length / 1500), y: 25 - height / 2, height };
    return svg("rect", { ...shape, class: `bar ${toneOf(step)}` }, svg("title", {}, `${step.number} ${kindOf(step)} ${duration(step.durationMs)}`));
  });
  const timeline = fill(byId("timeline"), [bars, cursor]);
  timeline.setAttribute("viewBox", `0 0 ${length} 50`);
  timeline.addEventListener("click", (event) => {
    const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(timeline.getScreenCTM().inverse());
    select(Math.max(spans.findLastIndex((span) => span.x <= x), 0));
  });
}

function drawHeader() {
  document.title = `Trace ${visible(trace.traceId)}`;
  fill(byId("trace-id"), [trace.traceId]);
  const badges = ["failed", "blocked", "unknown"].map((status) => {
    const count = steps.filter((step) => step.status === status).length;
    return count > 0 && html("span", `badge ${status}`, `${count} ${status}`);
  });
  const took = Date.parse(steps.at(-1).started) - Date.parse(steps[0].started) + (steps.at(-1).durationMs ?? 0);
  fill(byId("totals"), [`${steps.length} step${steps.length === 1 ? "" : "s"}`, took >= 0 && ` in ${duration(took)}`, badges]);
  const { problem, endChecked, cutLines } = trace.integrity;
  const notes = ["Hashes matched when this page was made", !endChecked && "end not checked", cutLines?.length && "a crash cut a line short"];
  const verdict = problem ? html("span", "badge failed", `Altered: ${problem}`) : html("span", "soft", notes.filter(Boolean).join("; "));
  fill(byId("integrity"), [verdict]);
}

function drawTabs(id, labels, current, choose) {
  const focused = byId(id).contains(document.activeElement);
  fill(byId(id), Object.entries(labels).map(([key, label]) => {
    const tab = html("button", "", label);
    tab.setAttribute("role", "tab");
    tab.setAttribute("aria-selected", key === current);
    tab.addEventListener("click", () => show(choose(key)));
    return tab;
  }));
  if (focused) byId(id).querySelector("[aria-selected=true]").focus();
}

function show(change = {}) {
  Object.assign(state, change);
  const step = steps[state.index];
  const has = (side) => step[side] !== undefined || step.screenshots?.[side];
  const sides = ["before", "after"].filter(has);
  const side = sides.includes(state.side) ? state.side : (sides[0] ?? state.side);
  const found = changesOf(step);
  const panes = {
    ...(found && { Changes: () => difference(found) }),
    ...(step.before !== undefined && { Before: () => outline(step.before, step) }),
    ...(step.after !== undefined && { After: () => outline(step.after, step) }),
    Record: () => sourceOf(step),
  };
  const pane = state.pane in panes ? state.pane : Object.keys(panes)[0];
  const labels = { Changes: `Changes (${found?.changes.length})`, Before: "Outline before", After: isLook(step) ? "Outline" : "Outline after", Record: "Record" };
  const sideLabels = sides.length === 2 ? { before: "Before", after: "After" } : { [side]: side === "before" && sides.length ? "Before" : "Screen" };
  fill(byId("heading"), headingOf(step));
  fill(byId("facts"), factsOf(step));
  drawTabs("sides", sideLabels, side, (key) => ({ side: key }));
  drawTabs("panes", Object.fromEntries(Object.keys(panes).map((key) => [key, labels[key]])), pane, (key) => ({ pane: key }));
  fill(byId("screen"), [screenOf(step, side)]);
  fill(byId("pane"), [panes[pane]()]).scrollTop = 0;
  byId("pane").querySelector(".target")?.scrollIntoView({ block: "nearest" });
}

function select(index) {
  rows[state.index].removeAttribute("aria-selected");
  rows[index].setAttribute("aria-selected", true);
  rows[index].scrollIntoView({ block: "nearest" });
  byId("steps").setAttribute("aria-activedescendant", rows[index].id);
  cursor.setAttribute("x", spans[index].x);
  cursor.setAttribute("width", spans[index].width);
  history.replaceState(null, "", `#${index + 1}`);
  show({ index });
}

function filter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const wanted = { all: () => true, actions: (step) => !isLook(step), problems: (step) => step.status !== "passed" }[byId("only").value];
  steps.forEach((step, index) => {
    const facts = [step.status, step.target?.app, step.error?.code, step.policy?.ruleId, JSON.stringify(step.action), step.element?.name];
    const text = [rows[index].querySelector(".title").textContent, ...facts].join(" ").toLowerCase();
    rows[index].hidden = !(wanted(step) && words.every((word) => text.includes(word)));
  });
  const first = rows.findIndex((row) => !row.hidden);
  if (rows[state.index].hidden && first >= 0) select(first);
}

function onKey(event) {
  const typing = event.target === byId("filter") && !["ArrowDown", "ArrowUp"].includes(event.key);
  if (typing || event.target === byId("only") || event.ctrlKey || event.metaKey || event.altKey) return;
  const next = () => rows.findIndex((row, index) => !row.hidden && index > state.index);
  const previous = () => rows.findLastIndex((row, index) => !row.hidden && index < state.index);
  const first = () => rows.findIndex((row) => !row.hidden);
  const last = () => rows.findLastIndex((row) => !row.hidden);
  const move = { ArrowDown: next, j: next, ArrowUp: previous, k: previous, Home: first, End: last }[event.key];
  const side = { ArrowLeft: "before", ArrowRight: "after" }[event.key];
  if (move) move() >= 0 && select(move());
  else if (side) show({ side });
  else if (event.key === "/") byId("filter").focus();
  else return;
  event.preventDefault();
}

const linked = () => steps.findIndex((step) => `#${step.number}` === location.hash);

drawHeader();
drawTimeline();
fill(byId("steps"), rows);
byId("filters").addEventListener("input", filter);
document.addEventListener("keydown", onKey);
addEventListener("hashchange", () => linked() >= 0 && select(linked()));
select([linked(), steps.findIndex((step) => step.status === "unknown"), steps.findIndex((step) => !isLook(step)), 0].find((index) => index >= 0));

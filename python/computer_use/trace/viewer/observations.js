// Observations are differences from earlier ones, and are expanded when a step is shown.

const KEPT_EXPANDED = 16;
const MAX_LINES = 5000;
const expanded = new Map();

function elementsOf(position) {
  const chain = [];
  let at = position;
  for (; at != null && !expanded.has(at); at = trace.observations[at].base) chain.push(trace.observations[at].pieces);
  let elements = expanded.get(at) ?? [];
  for (const pieces of chain.reverse()) {
    const base = elements;
    elements = [];
    for (const piece of pieces) {
      if (!Array.isArray(piece)) elements.push(piece);
      else for (let offset = 0; offset < piece[1]; offset++) elements.push(base[piece[0] + offset]);
    }
  }
  expanded.set(position, elements);
  if (expanded.size > KEPT_EXPANDED) expanded.delete(expanded.keys().next().value);
  return elements;
}

function changesOf(step) {
  if (step.before === undefined || step.after === undefined) return null;
  const gone = new Map(elementsOf(step.before).map((element) => [element.id, element]));
  const content = (element) => JSON.stringify([element.value, element.states]);
  const changes = [];
  let moved = 0;
  for (const element of elementsOf(step.after)) {
    const old = gone.get(element.id);
    gone.delete(element.id);
    if (!old) changes.push({ how: "added", element });
    else if (content(old) !== content(element)) changes.push({ how: "changed", element, old });
    else if (JSON.stringify(old.bounds) !== JSON.stringify(element.bounds)) moved++;
  }
  for (const element of gone.values()) changes.push({ how: "removed", element });
  return { changes, moved };
}

function contentOf({ value, states }) {
  return [value && [" = ", quotation(value)], states && html("span", "soft", ` [${states.join(" ")}]`)];
}

function line(className, lead, element, ...rest) {
  const name = element.name && [" ", quotation(element.name)];
  const words = [html("span", "soft", `${element.id} `), html("span", "role", element.role), name];
  return html("div", `line ${className}`, lead, words, contentOf(element), rest);
}

function limited(items, toLine) {
  const more = items.length - MAX_LINES;
  return [items.slice(0, MAX_LINES).map(toLine), more > 0 && html("p", "soft", `${more} more are in the trace file.`)];
}

function outline(position, step) {
  if (position === undefined) return html("p", "soft", "No observation was recorded.");
  const depths = new Map();
  const lines = limited(elementsOf(position), (element) => {
    const depth = Math.min((depths.get(element.parent) ?? -1) + 1, 40);
    depths.set(element.id, depth);
    return line(element.id === step.element?.id ? "target" : "", "  ".repeat(depth), element);
  });
  return [lines, trace.observations[position].gaps.map((gap) => html("p", "soft", `gap ${gap.code}: ${gap.message}`))];
}

function difference(found) {
  if (!found) return html("p", "soft", "This step has no two observations to compare.");
  const signs = { added: "+ ", changed: "~ ", removed: "- " };
  const lines = limited(found.changes, ({ how, element, old }) => {
    const value = old && old.value !== element.value && [" ", quotation(old.value ?? "")];
    const states = old && String(old.states) !== String(element.states) && ` [${old.states?.join(" ") ?? ""}]`;
    const was = old && html("span", "soft", "   was", value, states);
    return line(how, html("span", "sign", signs[how]), element, was);
  });
  const note = found.moved ? `${found.moved} moved.` : !found.changes.length && "No element changed.";
  return [lines, note && html("p", "soft", note)];
}

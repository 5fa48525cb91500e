// What is said of one step.

const NOTICES = {
  unknown: "The outcome is unknown. The action was about to be sent, or had been, when the record ends.",
  unfinished: "The record ends before this command did. It has no action of its own on record.",
};
const EFFECTS = { confirmed: "confirmed by reading back", changed: "the app changed", none: "none seen" };
const SHOWN_IN_TITLE = ["operation", "direction", "amount", "key", "path", "url", "option", "text", "secret", "query"];

// `policy-check click` must not read as a click.
const kindOf = ({ command, action }) => [command !== "action.run" && command, action && plain(action.kind)].filter(Boolean).join(" ");
const named = ({ role, name }) => [role, name && quoted(shortened(name, 200))].filter(Boolean).join(" ");
const pointText = (point) => point && `${plain(point.x)}, ${plain(point.y)}`;

function titleOf(step) {
  const action = step.action ?? {};
  const spell = (key) => (key === "text" ? quoted : String)(shortened(plain(action[key]), 80));
  const values = SHOWN_IN_TITLE.filter((key) => action[key] != null).map(spell);
  const asked = action.keyword ? quoted(plain(action.keyword)) : (action.role ?? action.ref ?? (action.x != null && pointText(action)));
  const subject = (asked && step.element && named(step.element)) || asked || (!values.length && (step.target?.app ?? action.app));
  const words = [...values, values.length && subject && "in", subject && plain(subject)];
  return [html("b", "", kindOf(step)), " ", html("bdi", "", words.filter(Boolean).join(" "))];
}

function headingOf(step) {
  const title = html("span", "title", titleOf(step));
  const notice = step.error ? [html("b", "", step.error.code), " ", html("bdi", "", step.error.message)] : NOTICES[step.status];
  return [
    html("h2", "", html("span", "soft", step.number), title, html("span", `badge ${step.status}`, step.status)),
    notice && html("p", `notice ${step.status}`, notice),
  ];
}

function group(title, facts) {
  const known = Object.entries(facts).filter(([, value]) => value || value === 0 || value === false);
  const rows = known.map(([name, value]) => [html("dt", "", name), html("dd", "", shortened(plain(value), 2000))]);
  return rows.length ? [html("h3", "", title), html("dl", "", rows)] : [];
}

function factsOf(step) {
  const { target, element, policy, place, destination, inputBackend: route } = step;
  const { kind, app, ...asked } = step.action ?? {};
  const since = Date.parse(step.started) - Date.parse(trace.steps[0].started);
  return [
    group("Target", {
      App: target ? `${target.app} (pid ${target.pid})` : app,
      Window: target?.windowTitle,
      Element: element && `${element.id} ${named(element)}`,
      Inside: place?.ancestry.slice(1).map(named).join(" › "),
      Row: place?.row.join(" · "),
      Point: pointText(step.virtualPointer),
      To: destination?.element ? named(destination.element) : pointText(destination?.point),
    }),
    group("Policy", { Decision: policy?.status, Rule: policy?.ruleId, Reason: policy?.reason }),
    group("Delivery", {
      Route: route?.backend,
      Method: route?.method,
      Pointer: route && (route.pointerImpact === "none" ? "not moved" : route.pointerImpact),
      Effect: Object.hasOwn(EFFECTS, step.effect) ? EFFECTS[step.effect] : step.effect,
      Delivered: step.status === "unknown" ? "unknown" : step.error?.details.delivered,
    }),
    group("Timing", { Started: step.started.replace("T", " ").replace(/(\.\d+)?Z/, " UTC"), Offset: since >= 0 ? `+${duration(since)}` : "", Took: duration(step.durationMs) }),
    group("Request", asked),
    (step.decisions ?? []).map((decision) => group("Model's decision", decision)),
  ];
}

function sourceOf(step) {
  const { before, after, screenshots, ...recorded } = step;
  return limited(JSON.stringify(recorded, null, 2).split("\n"), (text) => html("div", "line", text));
}

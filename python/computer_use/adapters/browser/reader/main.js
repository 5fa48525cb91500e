// What the keeper can ask. All but `walk` take a node's id first.

const onNode = (act) => (id, ...given) => (nodeOf(id) ? act(nodeOf(id), ...given) : null);

function reread(node, origin) {
  const [found, element] = [describe(node, origin), isText(node) ? parentOf(node) : node];
  if (node === document || isOpen(dropDownOf(node))) return found;
  const isDrawn = faceOf(element).checkVisibility({ visibilityProperty: true }) || hasArea(boxOf(node));
  if (!isDrawn || getComputedStyle(faceOf(element)).visibility !== "visible") found.states.push("hidden");
  else if (hasArea(boxOf(node)) && !overlaps(boxOf(node), viewport())) found.states.push("offscreen");
  return found;
}

const METHODS = {
  walk(everything, origin) {
    const found = walk(everything, origin);
    reader.unknown = found.unknown;
    return found.unknown.length ? { unknown: found.unknown.length } : { ...found, unknown: 0 };
  },
  reread: (_, wanted, origin) => wanted.map(nodeOf).filter(Boolean).map((node) => reread(node, origin)),
  origin: onNode(originOf),
  aim: onNode(aim),
  isAt: onNode(landsOn),
  text: onNode(textOf),
  perform: onNode(perform),
};

const reader = {
  unknown: [],
  learn(element, inside) {
    inspected.add(element);
    if (inside) (typeof inside === "string" ? frames : closedRoots).set(element, inside);
  },
  answer(method, given) {
    focus = focused();
    // Half of a surrogate pair is not text.
    return JSON.stringify(METHODS[method](...given) ?? null).replace(/(?<!\\)((?:\\\\)*)\\ud[89a-f]../g, "$1\ufffd");
  },
};
return reader;

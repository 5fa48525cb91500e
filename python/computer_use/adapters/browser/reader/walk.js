// The whole document, or what shows of it.

const frames = new WeakMap();
const inspected = new WeakSet();
const MAY_HOST = words("div span section article aside header footer main nav p body");
// Of elements, most of which are no nodes. The stack would not hold many more.
const MAX_NESTING = 1000;

// Only the browser can tell which frame an element holds, or whether it has a closed shadow root.
function needsInspection(element, box) {
  if (inspected.has(element)) return false;
  if (FRAMES.has(element.localName)) return true;
  if (element.shadowRoot) return false;
  if (element.localName.includes("-")) return element.matches(":defined") || hasArea(box);
  return MAY_HOST.has(element.localName) && box.width > 8 && box.height > 8 && !element.hasChildNodes();
}

// Whether an ancestor's overflow leaves it alone.
function escapes(element, style) {
  if (style.position === "fixed" || element.matches(":popover-open, :modal")) return true;
  if (style.position !== "absolute") return false;
  for (const above of lineage(parentOf(element))) {
    const around = getComputedStyle(above);
    if (above === element.offsetParent || around.position !== "static" || around.transform !== "none") break;
    if (around.overflow !== "visible") return true;
  }
  return false;
}

// A fixed bar can be anywhere in the document. Boxes cost far less to ask for than styles.
function mayHoldSomethingInView(element) {
  const view = viewport();
  const hasOwnTree = (one) => one.localName === "slot" || shadowOf(one);
  if (hasOwnTree(element) || overlaps(boxOf(element), view)) return true;
  for (const inner of element.querySelectorAll("*")) {
    if (isMuddled(inner) || hasOwnTree(inner) || inner === focus) return true;
    const box = inner.checkVisibility() && inner.getBoundingClientRect();
    if (box && hasArea(box) && overlaps(box, view)) return true;
  }
  return false;
}

function walk(everything, origin) {
  const found = { nodes: [describe(document, origin)], frames: [], unknown: [] };
  const leftOut = (holder) => holder.states.includes("more") || holder.states.push("more");
  let isCut = false;

  function add(node, holder) {
    node.parent = holder.id;
    found.nodes.push(node);
    return node;
  }

  // Nothing is described until something in it is found to show, which keeps a long page cheap.
  function visit(node, holder, view, depth) {
    if (depth > MAX_NESTING || found.nodes.length > MAX_NODES) return (isCut = true);
    if (isText(node)) {
      if (!/\S/.test(node.data) || !holder.showsText) return;
      const box = boxOf(node);
      if (!hasArea(box)) return;
      if (everything || overlaps(box, view)) add(describe(node, origin, box), holder.get());
      else leftOut(holder.nearest());
      return;
    }
    if (node.nodeType !== Node.ELEMENT_NODE || UNREAD.has(node.localName)) return;
    const box = boxOf(node);
    const isAway = !everything && hasArea(box) && !overlaps(box, view);
    if (isAway && (node.localName === "tr" || !mayHoldSomethingInView(node))) return leftOut(holder.nearest());
    const style = getComputedStyle(node);
    const hasFace = faceOf(node) !== node;
    if ((style.display === "none" && !hasFace) || node.inert === true) return;
    const floats = style.position !== "static" && escapes(node, style);
    if (floats) view = viewport();
    const isVisible = style.visibility === "visible" || hasFace;
    const shows = isVisible && (hasArea(box) ? everything || overlaps(box, view) : node === focus);
    if (isVisible && hasArea(box) && !shows) leftOut(holder.nearest());
    const clips = style.overflowX !== "visible" && style.overflowY !== "visible" && !isViewportsOwn(node);
    const isBox = !/^(inline|contents)$/.test(style.display);
    if (clips && isBox && !hasArea(box) && node !== focus && !node.querySelector("*")) return;
    if ((shows || style.display === "contents") && needsInspection(node, box)) found.unknown.push(node);

    const isPlain = !floats && !clips && node !== focus && !node.matches("[aria-label], [title], [aria-labelledby]");
    const matters = !isPlain || roleOf(node) !== "generic";
    let own = null;
    const inner = {
      showsText: style.visibility === "visible",
      nearest: () => own ?? holder.nearest(),
      get() {
        if (!matters) return holder.get();
        if (!own) {
          own = add(describe(node, origin, box, style), holder.get());
          if (floats) own.states.push("floats");
          // It is here only for something inside it that is drawn elsewhere.
          if (!shows) delete own.bounds;
        }
        return own;
      },
    };
    if (shows && matters) inner.get();
    if (own && frames.get(node)) found.frames.push([found.nodes.length - 1, frames.get(node), originOf(node, origin)]);
    if (isDropDown(node)) return (everything || isOpen(node)) && own && addOptions(node, own);
    if (LEAVES.has(node.localName) && !(node.localName === "svg" && node.querySelector("a, text, [role]"))) return;
    if (style.contentVisibility === "hidden" || (isEditor(node) && node !== document.body)) return;
    const isShut = node.localName === "details" && !node.open;
    const innerView = clips && isBox ? within(view, box) : view;
    for (const child of childrenOf(node)) {
      if (!isShut || child.localName === "summary") visit(child, inner, innerView, depth + 1);
    }
  }

  // The browser draws an open list outside the page, so its options have no bounds.
  function addOptions(select, holder) {
    for (const option of select.options) {
      if (!option.hidden) add(describe(option, origin), holder).states.push(isOpen(select) ? "floats" : "hidden");
    }
  }

  const root = { get: () => found.nodes[0], nearest: () => found.nodes[0] };
  if (document.documentElement) visit(document.documentElement, root, viewport(), 1);
  if (isCut) found.nodes[0].states.push("cut");
  return found;
}

// Where things are, and what a click at a point would land on.

const range = document.createRange();
const viewport = () => new DOMRect(0, 0, innerWidth, innerHeight);
const hasArea = (box) => box.width > 0 && box.height > 0;
const overlaps = (a, b) => a.right > b.left && a.left < b.right && a.bottom > b.top && a.top < b.bottom;
const placed = (box, [x, y, scale]) => [x + box.x * scale, y + box.y * scale, box.width * scale, box.height * scale];

function within(a, b) {
  const [x, y] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return new DOMRect(x, y, Math.max(Math.min(a.right, b.right) - x, 0), Math.max(Math.min(a.bottom, b.bottom) - y, 0));
}

// A styled check box is often a label, with the real one hidden.
function faceOf(node) {
  if (node.localName !== "input" || !["checkbox", "radio", "file"].includes(node.type)) return node;
  const box = node.getBoundingClientRect();
  const isDrawn = box.width > 2 && box.height > 2 && box.right > 0 && node.checkVisibility({ visibilityProperty: true });
  return isDrawn ? node : ([...node.labels].find((label) => label.checkVisibility()) ?? node);
}

function boxOf(node) {
  if (node === document) return viewport();
  if (isText(node)) range.selectNodeContents(node);
  return (isText(node) ? range : faceOf(node)).getBoundingClientRect();
}

function originOf(frame, origin) {
  const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const [x, y, width] = placed(box, origin);
  const scale = frame.offsetWidth && Math.abs(box.width - frame.offsetWidth) > 1 ? width / frame.offsetWidth : origin[2];
  const [left, top] = [frame.clientLeft + parseFloat(style.paddingLeft), frame.clientTop + parseFloat(style.paddingTop)];
  return [x + left * scale, y + top * scale, scale];
}

function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return isMuddled(hit) ? parentOf(hit) : hit;
}

// With `exactly`, a click on a control inside the node, such as the button in a row, does not count.
function landsOn(node, [x, y], [left, top, scale], exactly) {
  const hit = elementAt((x - left) / scale, (y - top) / scale);
  if (!hit || node === document) return Boolean(hit);
  const element = isText(node) ? parentOf(node) : node;
  for (const at of lineage(hit)) {
    if (at === element || at.control === element) return true;
    if (exactly && CONTROLS.has(roleOf(at)) && !CONTROLS.has(roleOf(element))) return false;
  }
  // Text in a slot is hit as its host, and what takes no pointer as the thing that holds it.
  const passesOn = isText(node) || getComputedStyle(element).pointerEvents === "none";
  return passesOn && hit !== document.body && [...lineage(element)].includes(hit);
}

function aim(node, wanted, origin) {
  node = dropDownOf(node) ?? node;
  const [x, y, width, height] = placed(boxOf(node), origin);
  const isInside = wanted && wanted[0] >= x && wanted[0] <= x + width && wanted[1] >= y && wanted[1] <= y + height;
  if (isInside && landsOn(node, wanted, origin, true)) return wanted;
  // A link that runs over two lines is not at the middle of its box.
  const lines = node === document ? [viewport()] : (isText(node) ? range : faceOf(node)).getClientRects();
  for (const line of [...lines].map((box) => within(box, viewport())).filter(hasArea)) {
    const [left, top, across, down] = placed(line, origin);
    const at = ([u, v]) => [Math.floor(left + across * u), Math.floor(top + down * v)];
    const spots = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.25], [0.5, 0.75], [0.06, 0.5], [0.94, 0.5]];
    const point = spots.map(at).find((spot) => landsOn(node, spot, origin, Boolean(wanted)));
    if (point) return point;
  }
  return null;
}

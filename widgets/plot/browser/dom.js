// Small DOM helpers. Nodes are reused from frame to frame, and only changes are written.

const SVG_TAGS = new Set(["svg", "g", "path", "text"]);

export function add(parent, tag, className) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (className) node.setAttribute("class", className);
  return parent.appendChild(node);
}

// `text` becomes the node's text, never markup. Anything else is an attribute.
export function set(node, values) {
  const written = (node.written ??= {});
  for (const name in values) {
    const value = values[name];
    if (written[name] === value) continue;
    written[name] = value;
    if (name === "text") node.textContent = value;
    else node.setAttribute(name, value);
  }
}

// One child of `parent` for each item.
export function sync(parent, tag, items, update = set) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  items.forEach((item, i) => update(parent.children[i] ?? add(parent, tag), item));
}

export const child = (parent, index, tag) => parent.children[index] ?? add(parent, tag);
export const ink = (color) => `var(--bo-${color})`;
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

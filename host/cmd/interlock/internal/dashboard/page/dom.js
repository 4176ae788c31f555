// Builds elements, and brings the page in line with them.

/**
 * Makes an element. Strings become text nodes, never markup.
 * @param {string} spec a tag, then its classes: "span.badge.stopped"
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  node.append(...nodesOf(children));
  return node;
}

/** @type {(children: Child[]) => Node[]} */
const nodesOf = (children) =>
  children.flatMap((child) => (!child ? [] : [typeof child === "string" ? new Text(visible(child)) : child]));

/**
 * Spells out the characters that could hide or reorder part of a command.
 * @type {(text: string) => string}
 */
const visible = (text) => text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);

/** @type {(node: HTMLElement, attributes: Record<string, string | false | undefined>) => HTMLElement} */
export function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "string") node.setAttribute(name, value);
  }
  return node;
}

/**
 * Names an element among its siblings, so that draw knows it again wherever it has moved.
 * @type {(key: string, node: HTMLElement) => HTMLElement}
 */
export const keyed = (key, node) => withAttributes(node, { "data-key": key });

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Gives a container new content, and touches only what differs. So a refresh leaves alone what the reader has
 * selected, opened or focused. Elements have no listeners of their own, since the old ones may be the ones that stay.
 * @param {HTMLElement} container
 * @param {...Child} children
 */
export function draw(container, ...children) {
  const focused = document.activeElement;
  const hadFocus = focused instanceof HTMLElement && focused !== container && container.contains(focused);
  patchChildren(container, nodesOf(children));
  if (hadFocus && document.activeElement !== focused) {
    // It has moved or gone, and the keyboard must not start again from the top.
    const next = focused.isConnected ? focused : nearestVisible(container);
    if (next !== focused) next.tabIndex = -1;
    next.focus({ preventScroll: true });
  }
}

/** @type {(node: HTMLElement) => HTMLElement} */
const nearestVisible = (node) => (node.offsetParent || !node.parentElement ? node : nearestVisible(node.parentElement));

/** @type {(parent: Node, wanted: Node[]) => void} */
function patchChildren(parent, wanted) {
  const present = byIdentity([...parent.childNodes]);
  const next = byIdentity(wanted);
  for (const [identity, node] of present) {
    if (!next.has(identity)) parent.removeChild(node);
  }
  let place = parent.firstChild;
  for (const [identity, node] of next) {
    const old = present.get(identity);
    if (old) patch(old, node);
    if (old === place) place = place.nextSibling;
    else parent.insertBefore(old ?? node, place);
  }
}

/**
 * A node is known by its tag and its key or class, and among its like by its turn.
 * @type {(nodes: Node[]) => Map<string, Node>}
 */
function byIdentity(nodes) {
  /** @type {Map<string, number>} */
  const turns = new Map();
  return new Map(
    nodes.map((node) => {
      const kind = `${node.nodeName} ${node instanceof HTMLElement ? (node.dataset.key ?? node.className) : ""}`;
      turns.set(kind, (turns.get(kind) ?? 0) + 1);
      return [`${turns.get(kind)} ${kind}`, node];
    }),
  );
}

/** @type {(old: Node, wanted: Node) => void} */
function patch(old, wanted) {
  if (old.isEqualNode(wanted)) return;
  if (!(old instanceof HTMLElement && wanted instanceof HTMLElement)) {
    old.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    // Whether a part is unfolded is the reader's choice.
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else if (name === "style")
      old.style.cssText = value; // The content policy forbids the attribute.
    else old.setAttribute(name, value);
  }
  patchChildren(old, [...wanted.childNodes]);
}

/** @type {(node: Element) => boolean} whether the reader has unfolded, selected or focused something in it */
export const isInUse = (node) =>
  Boolean(node.querySelector("[open], :focus")) || getSelection()?.containsNode(node, true) === true;

// @ts-check

/**
 * Makes an element. Strings become text nodes, never markup.
 * @param {string} spec a tag, then its classes: "span.badge.stopped"
 * @param {...(Node | string | false | undefined)} children
 * @returns {HTMLElement}
 */
export function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  for (const child of children) {
    if (child) node.append(typeof child === "string" ? visible(child) : child);
  }
  return node;
}

/**
 * Spells out the characters that could hide or reorder part of a command.
 * @param {string} text
 * @returns {string}
 */
function visible(text) {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => string} */
export const valueOf = (id) => /** @type {HTMLInputElement} */ (byId(id)).value;

/** @type {(n: number, noun: string) => string} */
export const counted = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/**
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 * @returns {HTMLElement}
 */
export function table(headings, rows) {
  const head = el("thead", el("tr", ...headings.map((heading) => el("th", heading))));
  const body = el("tbody", ...rows.map((row) => el("tr", ...row.map((cell) => el("td", cell)))));
  return el("div.scroll", el("table", head, body));
}

/**
 * @template T
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<T>}
 */
export async function api(path, options) {
  const reply = await fetch("api/" + path, options);
  if (!reply.ok) throw new Error(await reply.text());
  const value = await reply.json();
  byId("error").hidden = true;
  return value;
}

/** @param {Error} error */
export function report(error) {
  if (error.name === "AbortError") return;
  byId("error").textContent = error instanceof TypeError ? "No answer. Is interlock ui still running?" : error.message;
  byId("error").hidden = false;
}

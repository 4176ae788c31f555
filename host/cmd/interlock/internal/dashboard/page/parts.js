// Small pieces that several tabs draw.
import { el, keyed, withAttributes } from "./dom.js";
import { addressWith } from "./view.js";

/** @type {(n: number, noun: string, plural?: string) => string} */
export const counted = (n, noun, plural = noun + "s") => `${n.toLocaleString()} ${n === 1 ? noun : plural}`;

/** @type {(spec: string, change: import("./view.js").Change, ...children: Child[]) => HTMLElement} */
export const link = (spec, change, ...children) => withAttributes(el(spec, ...children), { href: addressWith(change) });

/** @type {(tone: string, text: string) => HTMLElement} */
export const badge = (tone, text) => el("span.badge." + tone, text);

/** @type {(tone: string, ...children: Child[]) => HTMLElement} */
export const notice = (tone, ...children) => el("p.notice." + tone, ...children);

const momentFormat = new Intl.DateTimeFormat([], {
  month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23",
});

/** @type {(moment: string) => HTMLElement} */
export const time = (moment) =>
  withAttributes(el("time", momentFormat.format(new Date(moment))), { datetime: moment, title: moment });

/** @type {(label: string, text: string) => HTMLElement} text to paste elsewhere, with a button that copies it */
export function copyable(label, text) {
  const button = withAttributes(el("button", "Copy"), { "data-copy": text, "aria-label": "Copy: " + label });
  return keyed(label, el("div.copyable", el("span.muted", label), el("div", el("code", text), button)));
}

/** @type {(exception: Exception) => HTMLElement} */
export function exceptionPart({ entries, file, refusal }) {
  if (refusal) return el("p", `This call can have no exception: ${refusal}.`);
  if (!entries?.length) return el("p", "The policy already lets this call through.");
  const where = file || "the policy in the gateway's config";
  return copyable(`To allow only this call, in this project, add to "tools.allow" in ${where}`, entries.join(",\n"));
}

/**
 * On a narrow screen each row becomes a block, whose cells carry their headings.
 * @type {(headings: string[], rows: Child[][]) => HTMLElement}
 */
export function table(headings, rows) {
  /** @type {(cell: Child, column: number) => HTMLElement} */
  const cellOf = (cell, column) => withAttributes(el("td", el("div", cell)), { "data-heading": headings[column] });
  return el("table",
    el("thead", el("tr", ...headings.map((heading) => el("th", heading)))),
    el("tbody", ...rows.map((row) => el("tr", ...row.map(cellOf)))));
}

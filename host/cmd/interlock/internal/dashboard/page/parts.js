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

/** @type {(text?: string) => Child[]} a sentence whose commands stand in backticks */
const prose = (text = "") => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? el("code", part) : part));

/** @type {(reason?: string, saferWay?: string) => HTMLElement} */
export const explanation = (reason, saferWay) =>
  el("span", ...prose(reason), saferWay && el("span.muted", " ", ...prose(saferWay)));

/** @type {(moment: number) => boolean} a date needs no year in this one */
export const isThisYear = (moment) => new Date(moment).getFullYear() === new Date().getFullYear();

/** @type {Intl.DateTimeFormatOptions} */
export const day = { month: "short", day: "numeric" };
/** @type {Intl.DateTimeFormatOptions} */
export const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };

const recentFormat = new Intl.DateTimeFormat([], { ...day, ...clock, second: "2-digit" });
const olderFormat = new Intl.DateTimeFormat([], { ...day, ...clock, year: "numeric" });

/** @type {(moment: string) => HTMLElement} */
export function time(moment) {
  const millis = Date.parse(moment);
  const text = (isThisYear(millis) ? recentFormat : olderFormat).format(millis);
  return withAttributes(el("time", text), { datetime: moment, title: moment });
}

/** @type {(label: string, text: string) => HTMLElement} text to paste elsewhere, with a button that copies it */
export function copyable(label, text) {
  const button = withAttributes(el("button", "Copy"), { "data-copy": text, "aria-label": "Copy: " + label });
  return keyed(label, el("div.copyable", el("span.muted", label), el("div", el("code", text), button)));
}

/** @type {(exception: Exception) => HTMLElement} */
export function exceptionPart({ entries, file, refusal, explain }) {
  if (refusal) {
    return el(
      "div",
      el("p", `This call can have no exception: ${refusal}.`),
      explain
        ? copyable("To see whether the whole rule can be turned off, and how", explain)
        : el("p.muted", 'A rule that is not locked can be turned off in the policy\'s "overrides".'),
    );
  }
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
  return el(
    "table",
    el("thead", el("tr", ...headings.map((heading) => el("th", heading)))),
    el("tbody", ...rows.map((row) => el("tr", ...row.map(cellOf)))),
  );
}

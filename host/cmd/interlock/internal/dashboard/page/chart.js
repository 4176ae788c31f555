// @ts-check
import { counted, el } from "./dom.js";

/**
 * @typedef {Record<string, number>} Counts by outcome
 * @typedef {{name: string, label: string, outcomes: string[]}} Series
 */

/** @type {(counts: Counts, series: Series[]) => number} */
export const total = (counts, series) =>
  series.flatMap((s) => s.outcomes).reduce((sum, outcome) => sum + (counts[outcome] ?? 0), 0);

/** @type {(parts: Counts[]) => Counts} */
export function merged(parts) {
  /** @type {Counts} */
  const sum = {};
  for (const [outcome, n] of parts.flatMap(Object.entries)) sum[outcome] = (sum[outcome] ?? 0) + n;
  return sum;
}

/**
 * The start of each bar, in local time, oldest first.
 * @param {number} days
 * @returns {Date[]}
 */
export function barStarts(days) {
  const hours = days <= 1 ? 1 : days <= 7 ? 6 : days <= 30 ? 24 : 168;
  const now = new Date();
  const last = now.getHours() - (now.getHours() % Math.min(hours, 24));
  const count = Math.ceil((days * 24) / hours);
  return Array.from({ length: count }, (_, i) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate(), last - (count - 1 - i) * hours));
}

/**
 * One coloured part for each series, sized against `full`.
 * @param {Counts} counts
 * @param {Series[]} series
 * @param {number} full
 * @returns {HTMLElement[]}
 */
export function stack(counts, series, full) {
  return series.filter((s) => total(counts, [s]) > 0).map((s) => {
    const part = el("i." + s.name);
    part.style.flexBasis = `${(100 * total(counts, [s])) / full}%`;
    return part;
  });
}

/**
 * @param {HTMLElement} chart
 * @param {Record<string, Counts>} hours by Unix time
 * @param {Series[]} series
 * @param {Date[]} starts
 */
export function drawChart(chart, hours, series, starts) {
  /** @type {Counts[][]} */
  const grouped = starts.map(() => []);
  for (const [seconds, counts] of Object.entries(hours)) {
    grouped[Math.max(0, starts.findLastIndex((start) => +start <= 1000 * +seconds))].push(counts);
  }
  const bars = grouped.map(merged);
  const top = roundedTop(Math.max(...bars.map((counts) => total(counts, series))));
  const hourly = +starts[1] - +starts[0] <= 2 * 3600e3;
  const firstLabel = hourly ? 0 : starts.findIndex((start) => start.getHours() === 0);
  const columns = bars.map((counts, i) => {
    const column = el("div.column", ...stack(counts, series, top));
    column.title = [starts[i].toLocaleString(), ...series.map((s) => `${s.label}: ${total(counts, [s])}`)].join("\n");
    if (i % 4 === firstLabel) {
      column.dataset.label = starts[i].toLocaleString([], hourly ? { hour: "numeric" } : { month: "short", day: "numeric" });
    }
    return column;
  });
  chart.ariaLabel = `Bar chart of ${counted(total(merged(bars), series), "decision")}`;
  chart.replaceChildren(el("div.axis", ...[top, top / 2, 0].map((n) => el("span", n.toLocaleString()))), el("div.plot", ...columns));
}

/** @type {(highest: number) => number} an even, round number to top the axis */
function roundedTop(highest) {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(highest / 4)));
  return Math.max(step, Math.ceil(highest / step) * step);
}

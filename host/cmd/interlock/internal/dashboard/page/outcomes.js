import { el } from "./dom.js";

/**
 * A series is one or more outcomes that share a tile and a colour.
 * @typedef {{tone: string, label: string, outcomes: string[]}} Series
 */

/** @type {Series[]} */
export const eventful = [
  { tone: "stopped", label: "Stopped", outcomes: ["stopped"] },
  { tone: "monitored", label: "Would be stopped", outcomes: ["monitored"] },
  { tone: "asked", label: "Asked or flagged", outcomes: ["asked", "flagged"] },
  { tone: "granted", label: "Grants made, used", outcomes: ["granted"] },
  { tone: "unjudged", label: "Unjudged", outcomes: ["unjudged"] },
  { tone: "masked", label: "Secrets masked", outcomes: ["masked"] },
];

/** @type {Series[]} */
export const quiet = [
  { tone: "allowed", label: "Allowed, open", outcomes: ["allowed"] },
  { tone: "cleared", label: "Cleared", outcomes: ["cleared"] },
];

export const allSeries = [...eventful, ...quiet];

/** The page opens with these outcomes, since the calls that simply ran would bury them. */
export const worthALook = eventful.flatMap((series) => series.outcomes).join();

/** @type {(outcome: string) => string} */
export const toneOf = (outcome) => allSeries.find((series) => series.outcomes.includes(outcome))?.tone ?? "other";

/** @type {(counts: Counts, among: Series[]) => number} */
export const total = (counts, among) =>
  among.flatMap((series) => series.outcomes).reduce((sum, outcome) => sum + (counts[outcome] ?? 0), 0);

/** @type {(counts: Counts, among: Series[], full: number) => HTMLElement[]} a coloured part for each series */
export function stack(counts, among, full) {
  return among.filter((series) => total(counts, [series]) > 0).map((series) => {
    const part = el("i." + series.tone);
    part.style.flexBasis = `${(100 * total(counts, [series])) / full}%`;
    return part;
  });
}

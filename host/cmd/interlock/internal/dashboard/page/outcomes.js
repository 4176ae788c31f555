import { el } from "./dom.js";

/**
 * A series is one or more outcomes that share a tile and a colour.
 * @typedef {{tone: string, label: string, outcomes: string[], meaning: string}} Series
 */

/** @type {Series[]} */
export const eventful = [
  {
    tone: "stopped",
    label: "Stopped",
    outcomes: ["stopped"],
    meaning: "These calls did not run, and the agent was told why.",
  },
  {
    tone: "monitored",
    label: "Monitored",
    outcomes: ["monitored"],
    meaning: "These ran. Enforcing would have stopped them, or asked.",
  },
  {
    tone: "asked",
    label: "Asked or flagged",
    outcomes: ["asked", "flagged"],
    meaning: "These were left to you or to the agent.",
  },
  {
    tone: "granted",
    label: "Allowed by you",
    outcomes: ["granted"],
    meaning: "There is a record when you allow a call, and another when it runs.",
  },
  {
    tone: "unjudged",
    label: "Unjudged",
    outcomes: ["unjudged"],
    meaning: "These went on without the verdict that a judge was to give.",
  },
  {
    tone: "masked",
    label: "Secrets masked",
    outcomes: ["masked"],
    meaning: "Secrets in these tool results were kept from the model.",
  },
];

/** @type {Series[]} */
export const quiet = [
  {
    tone: "allowed",
    label: "Open",
    outcomes: ["allowed"],
    meaning: "No rule objected to these calls, but they are not known to be routine.",
  },
  {
    tone: "cleared",
    label: "Cleared",
    outcomes: ["cleared"],
    meaning: "These calls were allowed, and are known to be routine.",
  },
];

export const allSeries = [...eventful, ...quiet];

/** The page opens with these outcomes, since the calls that simply ran would bury them. */
export const worthALook = eventful.flatMap((series) => series.outcomes).join();

/** @type {(outcome: string) => string} */
export const toneOf = (outcome) => allSeries.find((series) => series.outcomes.includes(outcome))?.tone ?? "other";

/** @type {(counts: Counts) => number} of every outcome, even one that a later release has added */
export const totalOfAll = (counts) => Object.values(counts).reduce((sum, n) => sum + n, 0);

/** @type {(counts: Counts, among: Series[]) => number} */
export const total = (counts, among) =>
  among.flatMap((series) => series.outcomes).reduce((sum, outcome) => sum + (counts[outcome] ?? 0), 0);

/** @type {(counts: Counts, among: Series[], full: number) => HTMLElement[]} a coloured part for each series */
export function stack(counts, among, full) {
  return among
    .filter((series) => total(counts, [series]) > 0)
    .map((series) => {
      const part = el("i." + series.tone);
      part.style.flexBasis = `${(100 * total(counts, [series])) / full}%`;
      return part;
    });
}

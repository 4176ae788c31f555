import { api, messageOf } from "./api.js";
import { byId, draw, el, isInUse, withAttributes } from "./dom.js";
import { clearLink } from "./filters.js";
import { allSeries, totalOfAll } from "./outcomes.js";
import { copyable, counted, link } from "./parts.js";
import { row } from "./row.js";
import { chosen } from "./view.js";

const firstLimit = 50;
const maxListed = 1000;

export const listLimit = () => Math.min(Math.max(parseInt(chosen("limit")) || firstLimit, 1), maxListed);

/** @type {{address: string, decisions: Decision[], summary: Summary} | undefined} what was last drawn */
let shown;
/** @type {Map<string, Exception>} by a row's id, for those that the reader has asked about */
const exceptions = new Map();

/** @type {(decisions: Decision[], summary: Summary) => void} */
export function drawList(decisions, summary) {
  shown = { address: location.search, decisions: [...decisions, ...stillBeingRead(decisions)], summary };
  redraw();
}

/** @type {(decisions: Decision[]) => Decision[]} the rows in use that newer calls would push off the end */
function stillBeingRead(decisions) {
  if (shown?.address !== location.search || decisions.length < listLimit()) return [];
  const listed = new Set(decisions.map((d) => d.id));
  const rows = byId("calls").querySelectorAll(".list > li");
  return shown.decisions.filter((d, i) => !listed.has(d.id) && isInUse(rows[i]));
}

function redraw() {
  if (!shown) return;
  const { decisions, summary } = shown;
  const { records } = summary.log;
  const series = allSeries.find(({ outcomes }) => outcomes.join() === chosen("outcome"));
  const order = chosen("conversation") ? "One conversation, in order" : "Newest first";
  const count = counted(summary.total, "record");
  const heading = decisions.length < summary.total ? `${decisions.length.toLocaleString()} of ${count}` : count;
  draw(
    byId("calls"),
    el(
      "div.heading",
      withAttributes(el("h2", records ? heading : "Nothing has been logged yet"), { tabindex: "-1" }),
      decisions.length > 1 && el("span.muted", order),
    ),
    series && el("p.meaning.muted", series.meaning),
    decisions.length ? el("ol.list", ...decisions.map((d) => row(d, exceptions.get(d.id)))) : whyEmpty(summary),
    decisions.length < summary.total && more(),
    records > 0 && el("div.source", copyable("The same in a terminal", summary.command)),
  );
}

function more() {
  if (listLimit() < maxListed)
    return link("a.button.more", { limit: `${Math.min(maxListed, 4 * listLimit())}` }, "Show more");
  return el(
    "p.empty",
    `The page lists at most ${maxListed.toLocaleString()}. Narrow the filters, or use the line below.`,
  );
}

/** @type {(summary: Summary) => HTMLElement} */
function whyEmpty({ log, outcomes }) {
  const others = totalOfAll(outcomes);
  if (others > 0) {
    return el(
      "p.empty",
      "No call with that outcome. ",
      link("a.plain", { outcome: "" }, `Show the ${counted(others, "other record")}`),
    );
  }
  if (log.records > 0) return el("p.empty", "No call matches these filters. ", clearLink());
  if (!log.is_own)
    return el("p.empty", "A gateway's decisions will appear here. Each is a line with interlock-decision in it.");
  return el(
    "div.first-steps",
    el("p", "Calls appear here as soon as a protected agent makes them."),
    copyable("Protect one session", "interlock run -- claude"),
    copyable("Or every session, with a hook", "interlock install claude-code"),
    copyable("See whether you are protected", "interlock doctor"),
  );
}

/** @type {(fold: Element) => Promise<void>} */
async function loadException(fold) {
  const decision = shown?.decisions.find((d) => d.id === fold.closest("li")?.dataset.key);
  if (!decision) return;
  const answer = api("exception", { method: "POST", body: JSON.stringify(decision) });
  exceptions.set(decision.id, await answer.catch((error) => ({ refusal: messageOf(error) })));
}

/** An exception takes the guard some work, so only those in sight are worked out, and again as the policy changes. */
export async function refreshExceptions() {
  const folds = [...byId("calls").querySelectorAll(".for-good[open]")];
  await Promise.all(folds.map(loadException));
  if (folds.length) redraw();
}

export function listenToList() {
  byId("calls").addEventListener("toggle", refreshExceptions, { capture: true });
}

/**
 * Draws, and then scrolls by as much as new rows have pushed down the one that is being read.
 * @param {() => void} drawAll
 */
export function holdingPlace(drawAll) {
  /** @type {(row: Element) => boolean} */
  const isInSight = (row) => row.getBoundingClientRect().bottom > 0 && row.getBoundingClientRect().top < innerHeight;
  const rows = shown?.address === location.search ? [...byId("calls").querySelectorAll(".list > li")] : [];
  const held = rows.find((row) => isInUse(row) && isInSight(row));
  const top = held?.getBoundingClientRect().top ?? 0;
  drawAll();
  if (held?.isConnected) scrollBy(0, held.getBoundingClientRect().top - top);
}

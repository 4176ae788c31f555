// The first tab. Its tiles, chart, panels and list are all drawn from one view.
import { api } from "./api.js";
import { drawChart } from "./chart.js";
import { byId, draw, el, keyed, withAttributes } from "./dom.js";
import { drawFilters } from "./filters.js";
import { drawList, holdingPlace, listLimit, refreshExceptions } from "./list.js";
import { allSeries, eventful, total, totalOfAll, worthALook } from "./outcomes.js";
import { drawOpenCalls, drawPanels } from "./panels.js";
import { counted, link, notice } from "./parts.js";
import { chosen, filterQuery } from "./view.js";

/** @param {AbortSignal} signal */
export async function showCalls(signal) {
  const query = filterQuery();
  // The list comes first, so that a call that arrives between the two cannot make it longer than its count.
  /** @type {Decision[]} */
  const decisions = await api(`decisions?${query}&limit=${listLimit()}`, { signal });
  /** @type {Summary} */
  const summary = await api(`summary?${query}`, { signal });
  byId("results").hidden = false;
  byId("filters").hidden = byId("tiles").hidden = byId("panels").hidden = summary.log.records === 0;
  holdingPlace(() => {
    drawFilters(summary);
    drawTiles(summary);
    drawNotices(summary);
    drawChart(summary.chart);
    drawPanels(summary);
    drawList(decisions, summary);
  });
  drawOpenCalls(await api(`open?${query}`, { signal }), summary);
  await refreshExceptions();
}

/**
 * A tile chooses outcomes, so it counts what the other filters leave.
 * @param {Summary} summary
 */
function drawTiles({ outcomes, log }) {
  const inUse = allSeries.filter(
    (series) => series.tone === "stopped" || series.outcomes.some((outcome) => log.outcomes.includes(outcome)),
  );
  draw(
    byId("tiles"),
    tile("all", "Everything", "", totalOfAll(outcomes)),
    tile("eventful", "Worth a look", worthALook, total(outcomes, eventful)),
    ...inUse.map((series) =>
      tile(series.tone, series.label, series.outcomes.join(), total(outcomes, [series]), series.meaning),
    ),
  );
}

/** @type {(tone: string, label: string, outcome: string, count: number, meaning?: string) => HTMLElement} */
function tile(tone, label, outcome, count, meaning) {
  const selected = chosen("outcome").toLowerCase().split(",");
  const isLeftOut = chosen("outcome") !== "" && !outcome.split(",").every((name) => selected.includes(name));
  const node = link(
    "a.tile." + tone + (isLeftOut ? ".left-out" : ""),
    { outcome },
    el("span", label),
    el("strong", count.toLocaleString()),
  );
  return keyed(tone, withAttributes(node, { title: meaning, "aria-current": chosen("outcome") === outcome && "true" }));
}

/** @param {Summary} summary */
function drawNotices({ outcomes, log }) {
  draw(
    byId("notices"),
    !log.is_own && el("p.muted.small", "Reading ", el("code", log.names.join(", "))),
    ...log.gaps.map((gap) => notice("stopped", el("b", "The counts are incomplete. "), gap)),
    outcomes.monitored > 0 &&
      notice(
        "monitored",
        el("b", `${counted(outcomes.monitored, "call")} only monitored. `),
        "Enforcing would have stopped, or asked about, ",
        link("a.plain", { outcome: "monitored" }, outcomes.monitored === 1 ? "this call" : "these calls"),
        ".",
      ),
  );
}

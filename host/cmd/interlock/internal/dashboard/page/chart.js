import { byId, draw, el, keyed, withAttributes } from "./dom.js";
import { allSeries, eventful, quiet, stack, total } from "./outcomes.js";
import { clock, day, isThisYear, link } from "./parts.js";

/**
 * The calls that simply ran have a band and a scale of their own, or they would flatten the rest.
 * @typedef {{series: import("./outcomes.js").Series[], top: number}} Band
 */

const mostLabels = 8;

/** @param {Summary["chart"]} chart */
export function drawChart({ bars, has_days: hasDays }) {
  const bands = [eventful, quiet]
    .map((series) => ({ series, top: Math.max(0, ...bars.map((bar) => total(bar.counts, series))) }))
    .filter((band) => band.top > 0);
  const year = bars.every((bar) => isThisYear(bar.start)) ? undefined : "numeric";
  const labelFormat = new Intl.DateTimeFormat([], hasDays ? day : clock);
  const spanFormat = new Intl.DateTimeFormat([], { ...day, ...(hasDays ? {} : clock), year });
  const barsToALabel = Math.ceil(bars.length / mostLabels);
  const columns = bars.map((bar, i) => {
    const span = spanFormat.formatRange(bar.start, hasDays ? bar.end - 1 : bar.end);
    const label =
      i % barsToALabel === 0 &&
      el("span.label" + (i % (2 * barsToALabel) ? ".minor" : ""), labelFormat.format(bar.start));
    const side = i < bars.length / 2 ? ".early" : ".late";
    return keyed(`${bar.start}`, el("li" + side, column(bar, span, bands), label));
  });
  const scales = bands.map((band) => el("div.band", el("span", band.top.toLocaleString()), el("span", "0")));
  byId("chart").hidden = bands.length === 0;
  draw(
    byId("chart"),
    el("div.heading", el("h2", "Over time"), el("span.muted", "Choose a bar to narrow the period")),
    el("div.chart", withAttributes(el("div.axis", ...scales), { "aria-hidden": "true" }), el("ol.plot", ...columns)),
  );
}

/** @type {(bar: Bar, span: string, bands: Band[]) => HTMLElement} */
function column(bar, span, bands) {
  const values = allSeries
    .filter((series) => total(bar.counts, [series]) > 0)
    .map((series) => `\n${series.label}: ${total(bar.counts, [series]).toLocaleString()}`);
  const stacks = bands.map((band) => el("span.band", ...stack(bar.counts, band.series, band.top)));
  if (values.length === 0) return el("div.column", ...stacks);
  return link("a.column", { since: bar.since, until: bar.until }, ...stacks, el("span.tip", span + values.join("")));
}

// @ts-check
import { barStarts, drawChart, merged, stack, total } from "./chart.js";
import { api, byId, counted, el, report, valueOf } from "./dom.js";

/**
 * @typedef {import("./chart.js").Counts} Counts
 * @typedef {import("./chart.js").Series} Series
 * @typedef {{hours: Record<string, Counts>, rules: Record<string, Counts>}} Summary
 * @typedef {{ts: string, source: string, outcome: string, tool: string, secrets?: number} & Partial<Record<
 *   "agent" | "identity" | "project" | "dir" | "subject" | "call" | "rule" | "reason" | "safer_way" | "code" |
 *   "judge" | "judge_reason" | "kind" | "profile" | "model" | "conversation", string>>} Decision
 */

/** @type {Series[]} */
const allSeries = [
  { name: "stopped", label: "Stopped", outcomes: ["stopped"] },
  { name: "monitored", label: "Would be stopped", outcomes: ["monitored"] },
  { name: "asked", label: "Asked or flagged", outcomes: ["asked", "flagged"] },
  { name: "granted", label: "Allowed once", outcomes: ["granted"] },
  { name: "unjudged", label: "Sent on unjudged", outcomes: ["unjudged"] },
  { name: "allowed", label: "Allowed", outcomes: ["allowed", "cleared"] },
];
// Allowed calls outnumber the rest, and would flatten the chart.
const eventful = allSeries.filter((s) => s.name !== "allowed");
const pageSize = 50;
const maxListed = 1000;

/** @type {{series?: Series, rule: string, limit: number}} */
const chosen = { rule: "", limit: pageSize };
/** @type {AbortController | undefined} */
let loading;
let drawn = "";

export function startDecisions() {
  byId("range").onchange = () => choose({});
  byId("search").oninput = () => choose({});
  byId("rule-filter").onclick = () => choose({ rule: "" });
  byId("more").onclick = () => choose({ limit: Math.min(maxListed, chosen.limit * 4) });
  setInterval(() => {
    // A search may read the whole log, so it is not repeated unasked.
    const searching = valueOf("search") || chosen.rule || chosen.series;
    if (!loading && !searching && !document.hidden && !byId("view-decisions").hidden) loadDecisions();
  }, 5000);
}

/** @param {Partial<typeof chosen>} change */
function choose(change) {
  Object.assign(chosen, { limit: pageSize }, change);
  loadDecisions();
}

export async function loadDecisions() {
  loading?.abort();
  const mine = (loading = new AbortController());
  const starts = barStarts(+valueOf("range"));
  const series = chosen.series ? [chosen.series] : eventful;
  const search = valueOf("search").trim();
  const query = new URLSearchParams({ since: starts[0].toISOString(), limit: `${chosen.limit}`, rule: chosen.rule, search });
  if (chosen.series || !search) series.flatMap((s) => s.outcomes).forEach((outcome) => query.append("outcome", outcome));
  if (!chosen.series && !search) query.append("outcome", "masked");
  if (!drawn) byId("list-title").textContent = "Reading the log…";
  try {
    /** @type {[Summary, Decision[]]} */
    const [summary, decisions] = await Promise.all([
      api("summary?" + query, { signal: mine.signal }),
      api("decisions?" + query, { signal: mine.signal }),
    ]);
    // Redrawing the same data would drop the reader's selection.
    const state = JSON.stringify([`${query}`, summary, decisions]);
    if (state === drawn) return;
    drawn = state;
    drawTotals(summary);
    drawChart(byId("chart"), summary.hours, series, starts);
    drawNoisiest(summary.rules, series);
    drawList(decisions);
  } catch (error) {
    report(/** @type {Error} */ (error));
  } finally {
    if (loading === mine) loading = undefined;
  }
}

/** @param {Summary} summary */
function drawTotals(summary) {
  const counts = merged(Object.values(summary.hours));
  // Only a gateway with a judge has unjudged calls.
  const shown = allSeries.filter((s) => s.name !== "unjudged" || counts.unjudged || chosen.series === s);
  byId("tiles").replaceChildren(...shown.map((s) => {
    const tile = el("button.tile." + s.name, el("span", el("i"), s.label), el("strong", total(counts, [s]).toLocaleString()));
    tile.ariaPressed = `${chosen.series === s}`;
    tile.onclick = () => choose({ series: chosen.series === s ? undefined : s });
    return tile;
  }));

  const rules = Object.values(summary.rules).filter((rule) => rule.monitored).length;
  const show = el("button", "Show them");
  show.onclick = () => choose({ series: allSeries.find((s) => s.name === "monitored"), rule: "" });
  byId("monitor").hidden = !counts.monitored;
  byId("monitor").replaceChildren(
    el("span", el("b", "Monitor mode. "), `Enforcement would have stopped ${counted(counts.monitored ?? 0, "call")}, under ${counted(rules, "rule")}.`),
    show);
}

/** @type {(rules: Summary["rules"], series: Series[]) => void} */
function drawNoisiest(rules, series) {
  const ranked = Object.entries(rules)
    .map(([rule, counts]) => ({ rule, counts, n: total(counts, series) }))
    .filter(({ n }) => n > 0)
    .sort((a, b) => b.n - a.n)
    .slice(0, 7);
  const rows = ranked.map(({ rule, counts, n }) => {
    const row = el("button", el("code", rule), el("span.meter", ...stack(counts, series, ranked[0].n)), el("b", n.toLocaleString()));
    row.title = rule;
    row.onclick = () => choose({ rule });
    return row;
  });
  byId("noisiest").replaceChildren(...(rows.length ? rows : [el("p.empty", "No rule matched.")]));
}

/** @param {Decision[]} decisions */
function drawList(decisions) {
  byId("list-title").textContent = chosen.series?.label ?? "Latest decisions";
  byId("rule-filter").textContent = chosen.rule + " ×";
  byId("rule-filter").hidden = !chosen.rule;
  byId("more").hidden = decisions.length < chosen.limit || chosen.limit === maxListed;
  const none = el("li.empty", "Nothing in this period. Decisions of the hook and of interlock serve appear here.");
  byId("list").replaceChildren(...(decisions.length ? decisions.map(entry) : [none]));
}

/** @type {(d: Decision) => HTMLElement} */
function entry(d) {
  const colour = allSeries.find((s) => s.outcomes.includes(d.outcome))?.name ?? "other";
  const when = new Date(d.ts).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
  const subject = d.outcome === "masked" ? `${counted(d.secrets ?? 0, "secret")} (${d.kind}) in the tool's output` : d.subject;
  return el("li",
    el("div.when", el("span.badge." + colour, d.source === "user" ? "grant made" : d.outcome), el("time", when)),
    el("div.what",
      el("code.subject", subject || "(not recorded)"),
      el("p", d.reason, d.safer_way && el("span.muted", " " + d.safer_way)),
      d.judge_reason && el("p.muted", `Judge (${d.judge}): ${d.judge_reason}`),
      d.call && el("details", el("summary", "Whole call"), el("code", d.call))),
    el("div.where",
      d.rule && el("code", d.rule),
      el("span", [d.tool, d.agent, d.model, d.identity, d.profile, d.source].filter(Boolean).join(" · ")),
      el("span", d.dir || d.project),
      d.conversation && el("span", "conversation " + d.conversation),
      d.code && el("code.allow", "interlock allow " + d.code)));
}

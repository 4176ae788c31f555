// The rankings beside the list.
import { byId, draw, el, keyed } from "./dom.js";
import { allSeries, stack, total } from "./outcomes.js";
import { copyable, counted, link, time } from "./parts.js";
import { noFilters } from "./view.js";

const mostRules = 6;

const whyOpen = {
  "needs-judge":
    "It may run any code or change something outside, so no line of policy is suggested. " +
    "A judge can decide such calls: see interlock run --help.",
  arguments:
    "It is open for its options, its paths or the rest of its line, so a line of policy would clear " +
    "nothing, or too much.",
  partial: "The log holds only a part of it, so no line of policy is suggested.",
  unknown: 'Its name does not say that it only checks, builds or reads. If it does, add it to "tools.clear".',
};

/** @type {(id: string, rows: HTMLElement[], none: string, ...after: Child[]) => void} */
const drawRanking = (id, rows, none, ...after) =>
  draw(byId(id), rows.length ? el("ol.ranking", ...rows) : el("p.muted", none), ...after);

/** @type {(n: number) => HTMLElement} */
const figure = (n) => el("b", n.toLocaleString());

/** @param {Summary} summary */
export function drawPanels({ by_rule: rules, masked, conversations }) {
  const noisiest = Object.entries(rules)
    .map(([rule, counts]) => ({ rule, counts, calls: total(counts, allSeries) }))
    .sort((a, b) => b.calls - a.calls)
    .slice(0, mostRules);
  drawRanking(
    "noisiest",
    noisiest.map(({ rule, counts, calls }) =>
      keyed(
        rule,
        el(
          "li",
          link(
            "a.ranked",
            { rule },
            el("code", rule),
            figure(calls),
            el("span.meter", ...stack(counts, allSeries, noisiest[0].calls)),
          ),
        ),
      ),
    ),
    "No rule matched.",
  );

  const kinds = Object.entries(masked).sort(([, a], [, b]) => b - a);
  drawRanking(
    "masked",
    kinds.map(([kind, results]) => keyed(kind, el("li.ranked", el("code", kind), figure(results)))),
    "None were masked. Only a gateway masks, and only when told to, as by interlock run --mask-secrets.",
    kinds.length > 0 &&
      el(
        "p.muted.small",
        "Tool results that held each kind. No value is stored. ",
        link("a.plain", { outcome: "masked" }, "List them"),
      ),
  );

  drawRanking(
    "conversations",
    conversations.map(({ id, agent, project, last }) =>
      keyed(
        id,
        el(
          "li",
          link(
            "a.ranked",
            { ...noFilters, conversation: id },
            el("span", agent || id),
            time(last),
            el("code.muted", project),
          ),
        ),
      ),
    ),
    "No call here names its conversation.",
  );
}

/** @type {(open: OpenCalls, summary: Summary) => void} */
export function drawOpenCalls({ sorted, kinds }, { outcomes, log }) {
  const scope = outcomes.allowed > sorted ? `Of the latest ${counted(sorted, "call")}` : "Calls";
  drawRanking(
    "open",
    kinds.map(openKind),
    log.outcomes.includes("allowed")
      ? "None."
      : "None. The hook logs such calls, and a gateway only under log.allowed.",
    kinds.length > 0 &&
      el("p.muted.small", `${scope} that were neither stopped nor cleared. An agent may ask about these.`),
  );
}

/** @type {(kind: OpenKind) => HTMLElement} */
function openKind({ name, calls, example, entry, why }) {
  const advice = why ? whyOpen[why] : "By its text alone, your policy clears it.";
  return keyed(
    name,
    el(
      "li",
      el(
        "details",
        el("summary.ranked", el("code", name), figure(calls)),
        example && el("p.small", "The latest: ", el("code", example)),
        entry ? copyable('To clear it, add to "tools.clear"', entry) : el("p.muted.small", advice),
      ),
    ),
  );
}

import { byId, draw, el, keyed } from "./dom.js";
import { badge, link, notice, table } from "./parts.js";

/** @param {PolicyView} policy */
export function drawPolicyState(policy) {
  draw(
    byId("policy-state"),
    link(
      "a",
      { tab: "policy", find: "" },
      policy.is_gateway_log ? "This machine's policy" : "Policy",
      badge(policy.problems.length ? "stopped" : "cleared", policy.state),
      badge("other", policy.level),
      policy.monitors && badge("monitored", "only monitors: nothing is stopped"),
    ),
  );
}

/** @type {(change: Relaxation) => string} */
function describeChange({ from, to, refused, refused_by: refusedBy }) {
  const change = from ? `${from} to ${to}` : `adds ${to}`;
  if (refusedBy === "machine") return change + " (refused by the machine's policy)";
  return refused ? change + " (refused)" : change;
}

/** @type {(at: {source?: string, line?: number}) => HTMLElement} */
const position = (at) => el("code.muted", [at.source, at.line].filter(Boolean).join(":"));

/** @type {(at: Place) => HTMLElement} */
const setBy = (at) => el("span", badge(at.origin === "default" ? "other" : "granted", at.origin), " ", position(at));

/** @type {(title: string, headings: string[], rows: Child[][]) => Child} no card for no rows */
const card = (title, headings, rows) =>
  rows.length > 0 && keyed(title, el("section.card", el("div.heading", el("h2", title)), table(headings, rows)));

/** @param {PolicyView} policy */
export function drawPolicy(policy) {
  draw(
    byId("tab-policy"),
    policy.is_gateway_log && notice("other", "This is this machine's policy. The gateway has its own, in its config."),
    card(
      "Not in force, because of a fault",
      ["Where", "Cause", "Not active", "Repair"],
      policy.problems.map((p) => [position(p), p.cause, p.inactive, p.repair]),
    ),
    card(
      "The machine's policy, which others may only tighten",
      ["File"],
      policy.machine.map((source) => [position({ source })]),
    ),
    card(
      policy.machine.length ? "What would weaken the policy" : "Where the project weakens your policy",
      ["Setting", "Change", "From"],
      policy.relaxations.map((r) => [el("code", r.field), describeChange(r), setBy(r)]),
    ),
    card(
      "In force in " + policy.workspace,
      ["Setting", "Value", "From"],
      policy.fields.map((f) => [el("code", f.name), el("code", f.value), setBy(f)]),
    ),
    card(
      "Rulebooks",
      ["Name", "Version", "Rules", "From"],
      policy.rulebooks.map((b) => [b.name, b.version, `${b.rules.length}`, setBy(b)]),
    ),
  );
}

// @ts-check
import { api, byId, counted, el, table, valueOf } from "./dom.js";

/**
 * @typedef {{origin: string, source?: string, line?: number}} Place
 * @typedef {{id: string, verdict: string, reason: string, safer_way?: string, on: boolean, locked?: boolean}} Rule
 * @typedef {{
 *   state: string, level: string, workspace: string, rules: Rule[], machine: string[],
 *   fields: ({name: string, value: string} & Place)[],
 *   rulebooks: ({name: string, version: string, rules: object[]} & Place)[],
 *   relaxations: ({field: string, from?: string, to: string, refused: boolean, refused_by?: string} & Place)[],
 *   problems: {source: string, line?: number, cause: string, inactive: string, repair: string}[],
 * }} Policy
 */

/** @type {Rule[]} */
let catalogue = [];

export async function loadPolicy() {
  /** @type {Policy} */
  const policy = await api("policy");
  byId("state").replaceChildren("Policy", el("span.badge." + (policy.problems.length ? "stopped" : "allowed"), policy.state),
    el("span.badge.other", policy.level),
    ...(monitors(policy) ? [el("span.badge.stopped", "only monitors: nothing is stopped")] : []));
  drawPolicy(policy);
  catalogue = policy.rules;
  drawCatalogue();
}

/** @type {(policy: Policy) => boolean} */
const monitors = (policy) => policy.fields.some((f) => f.name === "mode" && f.value === "monitor");

/** @type {(r: {refused: boolean, refused_by?: string}) => string} */
const refusal = (r) =>
  (r.refused_by === "machine" ? " (refused by the machine's policy)" : r.refused ? " (refused)" : "");

/** @type {(at: {source?: string, line?: number}) => HTMLElement} */
const position = (at) => el("code.muted", [at.source, at.line].filter(Boolean).join(":"));

/** @type {(at: Place) => HTMLElement} */
const provenance = (at) => el("span", el("span.badge." + (at.origin === "default" ? "other" : "granted"), at.origin), " ", position(at));

/** @type {(title: string, headings: string[], rows: (Node | string)[][]) => HTMLElement[]} no card for no rows */
const card = (title, headings, rows) => (rows.length ? [el("section.card", el("div.heading", el("h2", title)), table(headings, rows))] : []);

/** @param {Policy} policy */
function drawPolicy(policy) {
  byId("view-policy").replaceChildren(
    ...card("Dropped", ["Where", "Cause", "Not active", "Repair"],
      policy.problems.map((p) => [position(p), p.cause, p.inactive, p.repair])),
    ...card("The machine's policy, which others may only tighten", ["File"],
      policy.machine.map((source) => [position({ source })])),
    ...card(policy.machine.length ? "What would weaken the policy" : "Where the project weakens your policy",
      ["Setting", "Change", "From"],
      policy.relaxations.map((r) => [el("code", r.field), `${r.from ? r.from + " to" : "adds"} ${r.to}${refusal(r)}`, provenance(r)])),
    ...card("In force in " + policy.workspace, ["Setting", "Value", "From"],
      policy.fields.map((f) => [el("code", f.name), el("code", f.value), provenance(f)])),
    ...card("Rulebooks", ["Name", "Version", "Rules", "From"],
      policy.rulebooks.map((b) => [b.name, b.version, `${b.rules.length}`, provenance(b)])));
}

export function drawCatalogue() {
  const wanted = valueOf("rule-search").trim().toLowerCase();
  const rules = catalogue.filter((rule) => `${rule.id} ${rule.reason}`.toLowerCase().includes(wanted));
  byId("rules-title").textContent = counted(rules.length, "rule");
  byId("catalogue").replaceChildren(table(["Rule", "Verdict", "Here", "Why, and the safer way"], rules.map((rule) => [
    el("code", rule.id),
    el("span.badge." + (rule.verdict === "ask" ? "asked" : "stopped"), rule.verdict),
    el("span.badge." + (rule.on ? "allowed" : "other"), rule.locked ? "always on" : rule.on ? "on" : "off"),
    el("span", rule.reason, rule.safer_way && el("span.muted", " " + rule.safer_way)),
  ])));
}

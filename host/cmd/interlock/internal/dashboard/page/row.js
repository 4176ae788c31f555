// One record of the list.
import { el, keyed } from "./dom.js";
import { toneOf } from "./outcomes.js";
import { badge, copyable, counted, exceptionPart, explanation, link, time } from "./parts.js";
import { noFilters } from "./view.js";

/** @type {(d: Decision, exception?: Exception) => HTMLElement} */
export function row(d, exception) {
  const isGrant = d.source === "user";
  const canBeExcepted = !isGrant && (d.verdict === "deny" || d.verdict === "ask");
  const isPart = Boolean(d.subject) && (d.command ? d.command !== d.subject : isRestated(d));
  return keyed(
    d.id,
    el(
      "li",
      el("div.when", badge(toneOf(d.outcome), isGrant ? "grant made" : d.outcome), time(d.ts)),
      el(
        "div.what",
        el(d.call ? "code.subject.clipped" : "code.subject", headline(d)),
        isPart && el("p.muted", "The rule matched ", el("code", d.subject)),
        d.reason && el("p", explanation(d.reason, d.safer_way)),
        d.judge_reason && el("p.muted", `Judge (${d.judge}): ${d.judge_reason}`),
        origin(d),
        d.code && copyable("To allow it once", "interlock allow " + d.code),
        d.no_code && el("p.muted.small", "No code. " + d.no_code),
        d.copy &&
          el(
            "p.small",
            "Local files that it might change were copied first. ",
            link("a.plain", { tab: "copies", find: d.copy }, "See what undo can restore"),
          ),
        d.not_kept && el("p.small", el("b", "Not kept: "), d.not_kept),
        el(
          "div.folds",
          canBeExcepted && forGood(d, exception),
          d.call && el("details.whole", el("summary", "Whole call"), el("code", d.call)),
        ),
      ),
    ),
  );
}

/**
 * The guard judges a server's tool as the command that would do the same, and the subject is then that command.
 * @type {(d: Decision) => boolean}
 */
const isRestated = (d) => d.call !== undefined && !d.call.includes(d.subject ?? "");

/** @type {(d: Decision) => string} */
function headline(d) {
  if (d.outcome === "masked") return `${counted(d.secrets ?? 0, "secret")} (${d.kind}) in the output of ${d.tool}`;
  if (!d.command && isRestated(d)) return `${d.tool}\n${d.call}`;
  return d.command || d.subject || `${d.tool} (arguments not recorded)`;
}

/** @type {(d: Decision) => HTMLElement} */
function origin(d) {
  const project = d.project || d.dir;
  return el(
    "p.origin",
    d.rule && link("a.plain", { rule: d.rule }, el("code", d.rule)),
    project && link("a.plain", { project }, d.dir || project),
    d.conversation && link("a.plain", { ...noFilters, conversation: d.conversation }, "Conversation"),
    el("span", [d.tool, d.agent, d.model, d.identity, d.profile, d.source].filter(Boolean).join(" · ")),
  );
}

/** @type {(d: Decision, exception?: Exception) => HTMLElement} */
function forGood(d, exception) {
  const canBeWritten = d.code && exception?.entries?.length;
  return el(
    "details.for-good",
    el("summary", "Allow for good"),
    exception ? exceptionPart(exception) : el("p.muted", "Working it out…"),
    Boolean(canBeWritten) && copyable("Or have Interlock add it", "interlock allow --always " + d.code),
  );
}

import { byId, draw, el } from "./dom.js";
import { badge, counted, explanation, link, table } from "./parts.js";
import { chosen } from "./view.js";

/** @type {(text: string, word: string) => boolean} so that "rm" is not found in "terraform" */
function hasWordStart(text, word) {
  const literal = word.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  return new RegExp(`(?<![\\p{L}\\p{N}])${literal}`, "iu").test(text);
}

/** @param {PolicyView} policy */
export function drawRules(policy) {
  // A hyphen between letters parts two words, and one before them starts an option.
  const words = chosen("find")
    .split(/\s+|(?<=\w)-/)
    .filter(Boolean);
  /** @type {(text: string) => boolean} */
  const fits = (text) => words.every((word) => hasWordStart(text, word));
  const rules = policy.rules.filter((rule) => fits([rule.id, rule.reason, ...(rule.stops ?? [])].join("\n")));
  const rows = rules.map((rule) => [
    el("code", rule.id),
    badge(rule.verdict === "ask" ? "asked" : "stopped", rule.verdict),
    badge(rule.on ? "cleared" : "other", !rule.on ? "off" : rule.locked ? "always on" : "on"),
    explanation(rule.reason, rule.safer_way),
    el("code", rule.stops?.find(fits) ?? rule.stops?.[0]),
  ]);
  draw(
    byId("rules"),
    el("div.heading", el("h2", counted(rules.length, "rule"))),
    rules.length > 0
      ? table(["Rule", "Verdict", "Here", "Why, and the safer way", "Example"], rows)
      : el(
          "p.empty",
          "No rule's words or examples match. A rule covers more than its examples, so ",
          link("a.plain", { tab: "check", find: "" }, "check the whole command"),
          ".",
        ),
  );
}

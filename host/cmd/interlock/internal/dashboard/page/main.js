// @ts-check
import { loadDecisions, startDecisions } from "./decisions.js";
import { api, byId, el, report, valueOf } from "./dom.js";
import { drawCatalogue, loadPolicy } from "./policy.js";

/** @typedef {{verdict: "allow" | "ask" | "deny", cleared: boolean, rule: string, reason: string, safer_way?: string}} Answer */

const views = ["decisions", "policy", "rules"];

function navigate() {
  const current = views.find((view) => location.hash === "#" + view) ?? "decisions";
  for (const view of views) byId("view-" + view).hidden = view !== current;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.getAttribute("href") === "#" + current ? "page" : null;
  loadPolicy().catch(report);
  if (current === "decisions") loadDecisions();
}

async function tryCommand() {
  byId("verdict").replaceChildren();
  /** @type {Answer} */
  const answer = await api("check?level=" + valueOf("level"), { method: "POST", body: valueOf("command") });
  const colour = { allow: "allowed", ask: "asked", deny: "stopped" }[answer.verdict];
  const allowed = answer.cleared ? "Cleared as routine." : "No rule matched, which is not approval.";
  byId("verdict").replaceChildren(el("p",
    el("span.badge." + colour, answer.verdict), " ",
    answer.rule && el("code", answer.rule + " "),
    answer.verdict === "allow" ? allowed : answer.reason,
    answer.safer_way && el("span.muted", " " + answer.safer_way)));
}

const form = /** @type {HTMLFormElement} */ (byId("try"));
form.onsubmit = (event) => {
  event.preventDefault();
  tryCommand().catch(report);
};
byId("command").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
byId("rule-search").oninput = drawCatalogue;
window.onhashchange = navigate;
startDecisions();
navigate();

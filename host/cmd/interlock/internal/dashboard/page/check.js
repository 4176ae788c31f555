// The command to check stays out of the address, since a browser's history is no place for what it may hold.
import { api, messageOf } from "./api.js";
import { byId, draw, el } from "./dom.js";
import { badge, exceptionPart, explanation, notice } from "./parts.js";

const form = /** @type {HTMLFormElement} */ (byId("check"));
let asking = new AbortController();
let judgedBy = "";

/** A verdict must never stand under another command, level or policy than its own. */
function clearVerdict() {
  asking.abort();
  draw(byId("verdict"));
}

/** @param {PolicyView} policy */
export function noticePolicy(policy) {
  if (judgedBy && judgedBy !== JSON.stringify(policy)) clearVerdict();
  judgedBy = JSON.stringify(policy);
}

async function check() {
  clearVerdict();
  const { signal } = (asking = new AbortController());
  const typed = new FormData(form);
  try {
    drawVerdict(await api(`check?level=${typed.get("level")}`, { method: "POST", body: typed.get("command"), signal }));
  } catch (error) {
    if (!signal.aborted) draw(byId("verdict"), notice("stopped", "Not checked: " + messageOf(error)));
  }
}

/** @param {Checked} answer */
function drawVerdict({ verdict, cleared, rule, reason, safer_way: saferWay, exception }) {
  const tone = { allow: cleared ? "cleared" : "allowed", ask: "asked", deny: "stopped" }[verdict];
  const allowed = cleared ? "Cleared as routine." : "No rule stops it, which is not approval.";
  draw(
    byId("verdict"),
    el(
      "p",
      badge(tone, verdict),
      " ",
      rule && el("code", rule),
      " ",
      verdict === "allow" ? allowed : explanation(reason, saferWay),
    ),
    exception && exceptionPart(exception),
  );
}

export function listenToCheck() {
  form.addEventListener("input", clearVerdict);
  form.addEventListener("submit", check);
  form.addEventListener("keydown", (event) => {
    const isInText = event.target instanceof HTMLTextAreaElement;
    if (!isInText || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

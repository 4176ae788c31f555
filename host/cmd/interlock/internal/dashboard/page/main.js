// Keeps the page equal to the view in its address and to the log.
import { api, Disconnected, messageOf } from "./api.js";
import { showCalls } from "./calls.js";
import { listenToCheck, noticePolicy } from "./check.js";
import { showCopies } from "./copies.js";
import { byId, draw, el, keyed, withAttributes } from "./dom.js";
import { clearLink, listenToFilters } from "./filters.js";
import { listenToList } from "./list.js";
import { worthALook } from "./outcomes.js";
import { link, notice } from "./parts.js";
import { drawPolicy, drawPolicyState } from "./policy.js";
import { drawRules } from "./rules.js";
import { addressWith, chosen, currentTab, go } from "./view.js";

/** @type {Record<string, {title: string, show: (signal: AbortSignal, policy: PolicyView) => void | Promise<void>}>} */
const tabs = {
  calls: { title: "Calls", show: showCalls },
  copies: { title: "Copies", show: showCopies },
  policy: { title: "Policy", show: (_, policy) => drawPolicy(policy) },
  rules: { title: "Rules", show: (_, policy) => drawRules(policy) },
  check: { title: "Check", show: (_, policy) => noticePolicy(policy) },
};

const refreshMillis = 2000;
const slowMillis = 5000;

let loading = new AbortController();
let nextRefresh = 0;
/** @type {Date | undefined} */
let lastAnswer;

function showView() {
  if (!Object.hasOwn(tabs, currentTab())) history.replaceState(null, "", addressWith({ tab: "calls" }));
  document.title = `${tabs[currentTab()].title} · Interlock`;
  draw(
    byId("tabs"),
    ...Object.entries(tabs).map(([tab, { title }]) =>
      keyed(
        tab,
        withAttributes(link("a", { tab, find: "" }, title), { "aria-current": tab === currentTab() && "page" }),
      ),
    ),
  );
  for (const tab of Object.keys(tabs)) byId("tab-" + tab).hidden = tab !== currentTab();
  for (const search of searchFields()) {
    if (search.value.trim() !== chosen(search.name).trim()) search.value = chosen(search.name);
  }
  // Until the answer is drawn, the page still shows the view before.
  document.body.ariaBusy = "true";
  refresh();
}

const searchFields = () => [...document.getElementsByTagName("input")].filter((input) => input.type === "search");

async function refresh() {
  loading.abort();
  clearTimeout(nextRefresh);
  const { signal } = (loading = new AbortController());
  const started = performance.now();
  const slow = setTimeout(
    () => draw(byId("trouble"), notice("other", "Still reading. A large log takes a while.")),
    slowMillis,
  );
  try {
    /** @type {PolicyView} */
    const policy = await api("policy", { signal });
    drawPolicyState(policy);
    await tabs[currentTab()].show(signal, policy);
    signal.throwIfAborted();
    if (document.body.ariaBusy && history.state?.scrolledTo) scrollTo(0, history.state.scrolledTo);
    lastAnswer = new Date();
    draw(byId("trouble"));
  } catch (error) {
    if (signal.aborted) return;
    showTrouble(error);
  } finally {
    clearTimeout(slow);
  }
  document.body.ariaBusy = null;
  // A large log is asked about less often, so that an open page never keeps a core busy.
  const pause = Math.max(refreshMillis, 3 * (performance.now() - started));
  nextRefresh = setTimeout(() => document.hidden || refresh(), Math.min(pause, 10 * refreshMillis));
}

/** @param {unknown} error */
function showTrouble(error) {
  const isGone = error instanceof Disconnected;
  // What was last known stays in sight, unless it would pass for the answer to another view.
  if (!isGone || document.body.ariaBusy) {
    byId("results").hidden = true;
    for (const id of ["copies", "rules"]) draw(byId(id));
  }
  draw(
    byId("trouble"),
    isGone
      ? notice(
          "stopped",
          el("b", `Not updated${lastAnswer ? " since " + lastAnswer.toLocaleTimeString() : ""}. `),
          messageOf(error),
        )
      : notice("stopped", el("b", "This cannot be shown. "), messageOf(error) + " ", clearLink()),
  );
}

function focusList() {
  byId("calls").querySelector("h2")?.focus();
}

/** @param {MouseEvent} event */
function onClick(event) {
  const pressed = event.target instanceof Element && event.target.closest("a[href], [data-copy]");
  const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (pressed instanceof HTMLButtonElement) copy(pressed);
  if (!(pressed instanceof HTMLAnchorElement) || wantsNewTab) return;
  event.preventDefault();
  const tabBefore = currentTab();
  go(pressed.search);
  // The row that was chosen from is about to go, and the panels may lie far from the list.
  if (pressed.closest(".list, #conversations")) focusList();
  if (currentTab() !== tabBefore) /** @type {HTMLElement} */ (byId("tabs").querySelector("[aria-current]")).focus();
}

/** @param {HTMLButtonElement} button */
async function copy(button) {
  const said = await navigator.clipboard.writeText(button.dataset.copy ?? "").then(
    () => "Copied",
    () => "Not copied",
  );
  byId("announcement").textContent = button.textContent = said;
  setTimeout(() => {
    button.textContent = "Copy";
    byId("announcement").textContent = "";
  }, refreshMillis);
}

document.addEventListener("click", onClick);
document.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("popstate", showView);
addEventListener("viewchange", showView);
byId("skip").addEventListener("click", focusList);
for (const search of searchFields().filter((input) => input.name === "find")) {
  search.addEventListener("input", () => go(addressWith({ find: search.value }), "find"));
}
listenToFilters();
listenToList();
listenToCheck();

// On a phone the panels come before the list, so they start folded.
if (matchMedia("(max-width: 900px)").matches) {
  for (const panel of byId("panels").children) panel.removeAttribute("open");
}
if (!location.search) history.replaceState(null, "", addressWith({ outcome: worthALook }));
showView();

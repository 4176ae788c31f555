// The fields above the calls. They show the view, and change it.
import { byId, draw, el, keyed, withAttributes } from "./dom.js";
import { worthALook } from "./outcomes.js";
import { link } from "./parts.js";
import { addressWith, chosen, filterNames, go, noFilters } from "./view.js";

/** @type {[string, string][]} */
const periods = [
  ["", "Any time"],
  ["1h", "Last hour"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
  ["30d", "Last 30 days"],
];
const otherPeriod = "other";
/** A list of empty names selects the calls that have no profile. */
const noProfile = ",";

const form = /** @type {HTMLFormElement} */ (byId("filters"));
/** @type {(name: string) => HTMLInputElement} */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @type {(date: Date) => string} */
const localDay = (date) => new Date(+date - date.getTimezoneOffset() * 60e3).toISOString().slice(0, 10);

/** @type {(day: string) => string} */
const dayAfter = (day) => day && new Date(Date.parse(day) + 24 * 3600e3).toISOString().slice(0, 10);

/** @type {(name: string, value: string) => import("./view.js").Change} */
function changeOf(name, value) {
  switch (name) {
    case "period":
      return value === otherPeriod ? {} : { since: value, until: "" };
    case "first-day":
      return { since: value };
    case "last-day":
      return { until: dayAfter(value) };
    case "search":
      // Whoever looks for a call does not yet know what became of it.
      return chosen("outcome") === worthALook ? { search: value.trim(), outcome: "" } : { search: value.trim() };
    default:
      return { [name]: value };
  }
}

export function listenToFilters() {
  form.addEventListener("input", (event) => {
    const changed = /** @type {HTMLInputElement} */ (event.target);
    go(addressWith(changeOf(changed.name, changed.value)), changed.tagName === "INPUT" ? changed.name : undefined);
  });
}

/** @param {Summary} summary */
export function drawFilters({ log, since, until }) {
  const isListed = !chosen("until") && periods.some(([value]) => value === chosen("since"));
  drawChoices(
    "period",
    isListed ? chosen("since") : otherPeriod,
    isListed ? periods : [...periods, [otherPeriod, "As chosen"]],
  );
  drawChoices("project", chosen("project"), [["", "All projects"], ...asChoices(log.projects)]);
  drawChoices("agent", chosen("agent"), [["", "All agents"], ...asChoices(log.agents)]);
  drawChoices("profile", chosen("profile"), [["", "All profiles"], [noProfile, "None"], ...asChoices(log.profiles)]);
  /** @type {HTMLElement} */ (field("profile").parentElement).hidden = !log.profiles.length && !chosen("profile");
  showDay("first-day", isListed ? 0 : since);
  showDay("last-day", until && until - 1);

  /** @type {(moment: number) => string} */
  const spelled = (moment) => new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const chips = [
    !isListed && since !== 0 && chip("since", "From " + spelled(since)),
    until !== 0 && chip("until", "Before " + spelled(until)),
    chosen("rule") && chip("rule", "Rule " + chosen("rule")),
    chosen("conversation") && chip("conversation", "Conversation " + chosen("conversation")),
    chosen("verdict") && chip("verdict", "Verdict " + chosen("verdict")),
  ];
  const isNarrowed = filterNames.some((name) => name !== "outcome" && chosen(name));
  draw(byId("chips"), ...chips, isNarrowed && clearLink());
}

export const clearLink = () => keyed("clear", link("a.plain", noFilters, "Clear all filters"));

/** @type {(name: string, text: string) => HTMLElement} */
const chip = (name, text) =>
  keyed(name, link("a.chip", { [name]: "" }, el("span.unseen", "Remove the filter: "), text));

/** @type {(names: string[]) => [string, string][]} */
const asChoices = (names) => names.map((name) => [name, name]);

/** @type {(name: string, value: string, choices: [string, string][]) => void} */
function drawChoices(name, value, choices) {
  // In a list that is open, a new choice would shift the one under the reader's hand.
  if (document.activeElement === field(name) && field(name).value === value && field(name).hasChildNodes()) return;
  // An address may name what the log does not, such as the parent of several projects.
  const all = choices.some(([offered]) => offered === value) ? choices : [...choices, [value, value]];
  draw(
    field(name),
    ...all.map(([offered, text]) => keyed(offered, withAttributes(el("option", text), { value: offered }))),
  );
  if (field(name).value !== value) field(name).value = value;
}

/** @type {(name: string, moment: number) => void} */
function showDay(name, moment) {
  const isTheView = Object.entries(changeOf(name, field(name).value)).every(([key, typed]) => chosen(key) === typed);
  const isBeingTyped = document.activeElement === field(name) && isTheView;
  const value = moment ? localDay(new Date(moment)) : "";
  if (!isBeingTyped && field(name).value !== value) field(name).value = value;
}

// The view is all that the reader has chosen, and it lives only in the page's address. So reloading, Back and
// bookmarks work, and a link is all that a tile, a bar or a rule needs to be.

/** These are named as the flags of `interlock log`, and mean the same. */
export const filterNames = [
  "since",
  "until",
  "project",
  "agent",
  "profile",
  "rule",
  "conversation",
  "search",
  "outcome",
  "verdict",
];

/** @typedef {Record<string, string>} Change new values, of which an empty one removes its parameter */

/** @type {Change} */
export const noFilters = Object.fromEntries(filterNames.map((name) => [name, ""]));

/** @type {(name: string) => string} */
export const chosen = (name) => new URLSearchParams(location.search).getAll(name).join();

export const currentTab = () => chosen("tab") || "calls";

/** @returns {URLSearchParams} the view's filters, and the zone in which its dates are meant */
export function filterQuery() {
  const filters = [...new URLSearchParams(location.search)].filter(([name]) => filterNames.includes(name));
  return new URLSearchParams([...filters, ["zone", Intl.DateTimeFormat().resolvedOptions().timeZone]]);
}

/** @type {(change: Change) => string} the address of this view after a change */
export function addressWith(change) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries({ tab: currentTab(), limit: "", ...change })) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  return "?" + query.toString().replaceAll("%2C", ",").replaceAll("%2F", "/");
}

/**
 * Shows another view.
 * @param {string} address
 * @param {string} [field] where it is being typed: all that is typed there is one step for Back
 */
export function go(address, field) {
  if (field && history.state?.field === field) {
    history.replaceState({ field }, "", address);
  } else if (address !== location.search) {
    // After Back, the browser would scroll before the list is there again.
    history.replaceState({ scrolledTo: scrollY }, "");
    history.pushState({ field }, "", address);
  }
  dispatchEvent(new Event("viewchange"));
}

import { api } from "./api.js";
import { byId, draw, el, keyed } from "./dom.js";
import { badge, copyable, counted, notice, time } from "./parts.js";
import { chosen } from "./view.js";

/** @param {AbortSignal} signal */
export async function showCopies(signal) {
  /** @type {CopiesView} */
  const {
    total,
    copies,
    is_off: isOff,
    fault,
  } = await api("copies?" + new URLSearchParams({ find: chosen("find") }), { signal });
  const count = counted(total, "copy", "copies");
  const none = chosen("find")
    ? "No copy that matches has anything to restore. Its files may be unchanged, or the copy may have expired."
    : "There is nothing to restore. When a call deletes or overwrites a file, its copy appears here.";
  draw(
    byId("copies"),
    el(
      "div.heading",
      el("h2", `${copies.length < total ? `${copies.length} of ${count}` : count} that undo can restore`),
    ),
    isOff && notice("monitored", "Your policy has turned copies off, so no new ones are kept."),
    fault && notice("stopped", "Some copies cannot be read: " + fault),
    copies.length ? el("ol.list", ...copies.map(copyRow)) : el("p.empty", none),
  );
}

/** @type {(copy: ListedCopy) => HTMLElement} */
function copyRow(copy) {
  /** @type {(path: string) => string} */
  const inProject = (path) =>
    path.startsWith(copy.project) && /[/\\]/.test(path[copy.project.length])
      ? path.slice(copy.project.length + 1)
      : path;
  const files = copy.files.map((file) =>
    el("li", badge(file.fate === "deleted" ? "stopped" : "monitored", file.fate), el("code", inProject(file.path))),
  );
  return keyed(
    copy.id,
    el(
      "li",
      el("div.when", el("code", copy.id), time(copy.ts)),
      el(
        "div.what",
        el("code.subject", copy.subject || copy.tool),
        el("p.origin", el("span", `${copy.tool} in ${copy.project}`)),
        el("ul.files", ...files),
        copy.more_files > 0 && el("p.muted.small", `And ${copy.more_files.toLocaleString()} more.`),
        copy.not_kept && el("p.small", el("b", "Not kept: "), copy.not_kept),
        copyable("To restore", "interlock undo " + copy.id),
      ),
    ),
  );
}

// The right side of the page: the task, the report of a check, and the output of a run.
import { goTo, showMarks } from "./serve-files.js";
import { $, workspace } from "./serve-page.js";
import { fileFor } from "./serve-workspace.js";

const emptyViews = new Map([$("report-view"), $("run-view")].map((view) => [view, view.innerHTML]));
// For each view that holds a reply: the files that were `sent`, and our `names` for those that the grader mentions.
const replies = new Map();

export const checkedFiles = () => replies.get($("report-view")).sent;

// `sent` is the files as they were when the request was made.
export function showReply(viewName, { html, marks, sources }, sent) {
  const view = $(`${viewName}-view`);
  const mentioned = [...Object.keys(sources), ...marks.map((mark) => mark.file)];
  const names = new Map(mentioned.map((name) => [name, fileFor(sent, name, sources[name])?.name]));
  view.innerHTML = html; // our own template, in which the server has escaped all of the student's text
  replies.set(view, { sent, names });
  markStaleViews();
  showView(viewName);
  view.scrollTop = 0;
  showMarks(marks.map((mark) => ({ ...mark, file: names.get(mark.file) })), sent);
}

export function markStaleViews() {
  for (const [view, { sent }] of replies) view.classList.toggle("stale", !workspace.holds(sent));
}

export function clearViews() {
  for (const [view, innerHTML] of emptyViews) Object.assign(view, { innerHTML, className: "view" });
  replies.clear();
  showView("task");
}

function showView(name) {
  for (const tab of $("side-tabs").children) {
    tab.ariaPressed = String(tab.dataset.view === name);
    $(`${tab.dataset.view}-view`).hidden = tab.dataset.view !== name;
  }
}

function goToClickedLine({ currentTarget, target }) {
  const name = replies.get(currentTarget)?.names.get(target.closest("[data-file]")?.dataset.file);
  const line = target.closest("[data-line]")?.dataset.line;
  if (!name || !line || !getSelection().isCollapsed) return;
  goTo(name, Number(line), true);
  $("editors").scrollIntoView({ block: "nearest" });
}

for (const tab of $("side-tabs").children) tab.addEventListener("click", () => showView(tab.dataset.view));
for (const view of emptyViews.keys()) view.addEventListener("click", goToClickedLine);

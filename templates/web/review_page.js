// The state of the review page: where it is, showing an item, saving, and undoing. The server draws every part.
import { call, closeDialogs, element, find, findAll, openDialog, setStatus } from "./review_dom.js";
import { edits, isEdited, noteDraft, preview, revert, setEdits } from "./review_draft.js";
import { interrupt, isIdle, noteShown } from "./review_input.js";

export const reviewer = find("#reviewer");

// Kept for the tab, so that it survives a reload. `position` is as views.Position. Each step of `undoStack` has the
// position to go back to, and the server's name for any changes that take it back.
export const tab = JSON.parse(sessionStorage.getItem(location.pathname)) ?? {
  position: { at: null, student: document.body.dataset.student, criterion: document.body.dataset.criterion, pulled_out: [] },
  placeInClass: null,
  undoStack: [],
};
let overrule = null; // saves the reviewer's decision in spite of a clash
let revision = null;
const unsaved = new Map(); // what was typed or ticked on items that were then left, by the item as it was shown

/** Returns the [student, criterion] of each case of the item. */
export const shownMarks = (root = document) => JSON.parse(find("#score", root)?.dataset.draft ?? '{"cases": []}').cases.map((shown) => shown.slice(0, 2));

/** Shows another position. What is `kept` is typed and ticked again, if the item is still the same one. */
export async function show(change = {}, kept = null) {
  const [position, before] = [{ ...tab.position, ...change }, shownMarks().map(String)];
  const html = await call("api/view", position);
  if (!kept && isEdited()) unsaved.set(find("#score").dataset.draft, edits());
  find("#view").innerHTML = html;
  tab.position = { ...position, at: shownMarks()[0] ?? position.at, step: 0 };
  sessionStorage.setItem(location.pathname, JSON.stringify(tab));
  find("nav [aria-current]")?.scrollIntoView({ block: "center" });
  find(".answers li")?.classList.add("selected");
  findAll("[data-pdf]").forEach(showPdf);
  if (kept && before.includes(String(shownMarks()[0]))) {
    setEdits(kept);
    await preview();
  }
  noteDraft();
  const left = unsaved.get(find("#score")?.dataset.draft);
  if (unsaved.delete(find("#score")?.dataset.draft)) {
    setEdits(left);
    await preview();
  }
  noteShown();
}

async function showPdf(place) {
  try {
    const { pictures, total } = await call(place.dataset.pdf);
    const pages = pictures.map((jpeg, at) => element("img", { src: `data:image/jpeg;base64,${jpeg}`, alt: `Page ${at + 1} of ${total}` }));
    place.replaceChildren(...pages, total > pages.length ? `Download the file for the rest of its ${total} pages.` : "");
  } catch (error) {
    place.textContent = error.message;
  }
}

/** Sets groups of the item's marks apart from the rest, or with `apart` false puts them back. */
export async function regroup(groups, at, { apart = true } = {}) {
  const [before, moved] = [tab.position, groups.flat().map(String)];
  const next = Math.max(0, ...before.pulled_out.map(([, , number]) => number)) + 1;
  const others = before.pulled_out.filter((pulled) => !moved.includes(String(pulled.slice(0, 2))));
  const added = apart ? groups.flatMap((marks, number) => marks.map((mark) => [...mark, next + number])) : [];
  tab.undoStack.push({ position: before });
  await show({ pulled_out: [...others, ...added], at }, apart && new Set(groups.flat().map(([, id]) => id)).size === 1 ? edits() : null);
}

/** Saves, and only then says so and shows what is next. With `keep`, the item and what it returns of the draft stay. */
export async function save(path, body, { position = tab.position, keep = null, undoes = false } = {}) {
  setStatus("Saving…");
  const answer = await call(path, { ...body, by: reviewer.value.trim() });
  closeDialogs();
  noteDraft(); // it is saved, so it is not kept for later
  if (answer.undo && !undoes) tab.undoStack.push({ changes: answer.undo, position, keeps: Boolean(keep) });
  try {
    await show(position, keep?.(answer));
  } finally {
    const otherwise = answer.clashes.length ? "" : "Nothing had changed.";
    setStatus(answer.saved ? `${undoes ? "Undone" : "Saved"}. ${answer.saved}` : otherwise, "passed");
  }
  if (answer.clashes.length) {
    overrule = () => save("api/apply", { changes: answer.overrule }, { position, keep: keep && edits });
    find("#clash .content").replaceChildren(...answer.clashes.map((textContent) => element("li", { textContent })));
    openDialog("clash");
    interrupt();
  }
}

export const overruleClash = () => overrule();

/** Takes back the last thing that was done: what is typed or ticked, or else the last step. */
export async function undo() {
  if (isEdited()) {
    await revert();
    return setStatus("Undone. What you had typed or ticked here is gone.", "passed");
  }
  const step = tab.undoStack.pop();
  if (!step) return setStatus("There is nothing to undo.");
  if (!step.changes) {
    await show(step.position, edits());
    return setStatus("Undone: the regrouping. Press u again for the step before it.", "passed");
  }
  await save("api/apply", { changes: step.changes }, { position: step.position, keep: step.keeps ? edits : null, undoes: true }).catch((error) => {
    if (!error.refusal || error.refusal.lost) tab.undoStack.push(step); // it can be tried again
    throw error;
  });
}

/** Shows what other reviewers have done, but never changes the item under the reviewer's hands. */
export async function poll() {
  if (document.hidden || !isIdle()) return;
  const nav = find("nav");
  const latest = (await call("api/revision")).revision;
  if (latest === revision) return;
  const fresh = element("template", { innerHTML: await call("api/view", tab.position) }).content;
  if (!isIdle() || nav !== find("nav")) return; // the reviewer has moved on, so this view is out of date
  revision = latest;
  if (find("#score", fresh)?.dataset.draft === find("#score")?.dataset.draft) {
    const scrolled = nav.scrollTop;
    nav.replaceWith(find("nav", fresh));
    find("nav").scrollTop = scrolled;
  } else {
    find("#progress").replaceWith(find("#progress", fresh));
    setStatus("Someone else has just changed this item. Press j to go on.", "warning");
  }
}

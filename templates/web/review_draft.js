// The score panel. What is typed and ticked in it is the draft: the server says what that comes to, and saves just that.
import { call, find, findAll } from "./review_dom.js";

const boxes = () => findAll(".deduction input");
let asFirstShown = null;

/** Returns what is typed and ticked, or null if no item is shown. */
export function edits() {
  if (!find("#score")) return null;
  return { typed: find("#typed").value, ticked: boxes().filter((box) => box.checked).map((box) => box.value) };
}

export function setEdits({ typed, ticked }) {
  find("#typed").value = typed;
  for (const box of boxes()) box.checked = ticked.includes(box.value);
}

/** Returns the draft, as drafts.Draft. */
export function draft() {
  const deductions = boxes().filter((box) => box.checked).map((box) => JSON.parse(box.dataset.deduction));
  return { ...JSON.parse(find("#score").dataset.draft), deductions, typed: find("#typed").value };
}

/** Notes the draft that `revert` goes back to. */
export function noteDraft() {
  asFirstShown = edits();
}

export const isEdited = () => JSON.stringify(edits()) !== JSON.stringify(asFirstShown);

export function revert() {
  setEdits(asFirstShown);
  return preview();
}

/** Shows what Confirm would save. Until that is known, it shows no score. */
export async function preview() {
  const [panel, asked] = [find("#score"), JSON.stringify(draft())];
  find(".total strong", panel).textContent = "…";
  const { total, scores, comment, problem } = await call("api/preview", JSON.parse(asked));
  if (!panel.isConnected || asked !== JSON.stringify(draft())) return;
  find(".total strong", panel).textContent = total ?? "?";
  for (const cell of findAll("[data-score-of]", panel)) cell.textContent = scores[cell.dataset.scoreOf] ?? "?";
  find("#comment").textContent = comment;
  find("#problem").textContent = problem;
}

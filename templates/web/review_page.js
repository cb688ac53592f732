// The state of the review page: where it is, showing an item, and saving. The server draws every part.
import { element } from "./editor.js";

const ITEMS_TO_FALL_BACK_ON = 50;
export const find = (selector, root = document) => root.querySelector(selector);
export const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
const view = find("#view");
export const reviewer = find("#reviewer");

// Kept for the tab, so that it survives a reload. `position` is as views.Position.
export const tab = JSON.parse(sessionStorage.getItem(location.pathname)) ?? {
  position: { wanted: [], student: document.body.dataset.student, criterion: document.body.dataset.criterion, pulled_out: [] },
  placeInClass: [],
  undoStack: [],
};
let overrule = null; // saves the reviewer's decision in spite of a clash
let revision = null;

export async function call(path, body = {}) {
  const isForm = body instanceof FormData;
  const request = isForm ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, { method: "POST", ...request }).catch(() => {
    throw new Error("The server does not answer, so this may not be saved. Run mmgrade review again and open its new link.");
  });
  const answer = response.headers.get("Content-Type")?.includes("json") ? await response.json() : await response.text();
  if (!response.ok) throw new Error(answer.error ?? (typeof answer === "string" ? answer : "The server refused that."));
  return answer;
}

export function setStatus(text, tone = "") {
  Object.assign(find("#status"), { textContent: text, className: tone });
}

// The current item

export const shownCases = () => JSON.parse(find("#item")?.dataset.cases ?? "[]");
export const tickedDeductions = () => findAll(".deduction input:checked");

/** Returns the items of the list, starting `offset` places after the current one, as [student, criterion]. */
export function itemsFrom(offset) {
  const buttons = findAll("nav li button");
  const start = Math.max(0, buttons.findIndex((button) => button.hasAttribute("aria-current")) + offset);
  return buttons.slice(start, start + ITEMS_TO_FALL_BACK_ON).map((button) => JSON.parse(button.dataset.case));
}

export async function show(change = {}) {
  const position = { ...tab.position, ...change };
  view.innerHTML = await call("api/view", position);
  tab.position = { ...position, wanted: itemsFrom(0) };
  sessionStorage.setItem(location.pathname, JSON.stringify(tab));
  find("#undo").disabled = !tab.undoStack.length;
  find("nav [aria-current]")?.scrollIntoView({ block: "center" });
  find(".answers li")?.classList.add("selected");
  findAll("iframe[data-pdf]").forEach(loadPdf);
  showScore();
}

async function loadPdf(frame) {
  const bytes = await (await fetch(frame.dataset.pdf)).arrayBuffer();
  const address = URL.createObjectURL(new Blob([bytes], { type: "application/pdf" }));
  frame.src = `${address}#navpanes=0&view=FitH`;
}

/** Shows the score that Enter would give. */
export function showScore() {
  const panel = find("#score");
  if (!panel) return;
  const ticked = tickedDeductions();
  const left = ticked.reduce((score, box) => score - box.dataset.points, Number(panel.dataset.maxScore));
  const score = ticked.length ? Math.max(0, left) : parseFloat(panel.dataset.shown);
  find(".total strong", panel).textContent = Number.isNaN(score) ? "?" : Number(score.toFixed(1));
  find("#confirm").disabled = Number.isNaN(score);
}

export function selectAnswer(index) {
  const answers = findAll(".answers li");
  const chosen = answers[Math.max(0, Math.min(index, answers.length - 1))];
  for (const answer of answers) answer.classList.toggle("selected", answer === chosen);
  chosen?.scrollIntoView({ block: "nearest" });
}

export const selectedAnswer = () => findAll(".answers li").indexOf(find(".answers .selected"));

/** Returns `pulled_out` with each of these groups of cases set apart from the rest. */
export function pulledOut(groups) {
  const next = Math.max(0, ...tab.position.pulled_out.map(([, , number]) => number)) + 1;
  return [...tab.position.pulled_out, ...groups.flatMap((cases, at) => cases.map(([id, criterion]) => [id, criterion, next + at]))];
}

// Saving

/** Saves, and only then says so and moves on. After a clash, it asks what to do. */
export async function save(path, body, { undoes = null } = {}) {
  setStatus("Saving…");
  const here = { student: tab.position.student, wanted: itemsFrom(0) };
  const answer = await call(path, { by: reviewer.value.trim(), ...body });
  find("dialog[open]")?.close();
  if (undoes) tab.undoStack.pop();
  else if (answer.saved) tab.undoStack.push({ changes: answer.undo, place: body.place ?? here });
  try {
    await show(undoes ? undoes.place : here.student || body.place ? {} : { wanted: itemsFrom(1) });
  } finally {
    setStatus(answer.saved && `${undoes ? "Undone" : "Saved"}. ${answer.saved}`, "passed");
  }
  if (answer.clashes.length) {
    overrule = { changes: answer.overrule, place: undoes?.place ?? here };
    find("#clash .content").replaceChildren(...answer.clashes.map((textContent) => element("li", { textContent })));
    openDialog("clash");
  }
}

export const overruleClash = () => save("api/apply", overrule);
export const decide = (decision) => save("api/decide", { cases: shownCases(), ...decision });

export function openDialog(id) {
  const dialog = find(`#${id}`);
  find(".refusal", dialog).textContent = "";
  if (!dialog.open) dialog.showModal();
}

export const isBusy = () => view.getAttribute("aria-busy") === "true";

/** Runs one step at a time. A key pressed meanwhile is dropped, so that nothing is decided before it is seen. */
export async function run(step) {
  if (isBusy()) return;
  view.setAttribute("aria-busy", "true");
  for (const refusal of findAll(".refusal")) refusal.textContent = "";
  try {
    await step();
  } catch (error) {
    const refusal = find("dialog[open] .refusal");
    if (refusal) refusal.textContent = error.message;
    setStatus(refusal ? "" : error.message, "failed");
  } finally {
    view.setAttribute("aria-busy", "false");
  }
}

/** Shows what other reviewers have done, but never changes the item under the reviewer's hands. */
export async function poll() {
  if (document.hidden || isBusy()) return;
  const nav = find("nav");
  const latest = (await call("api/revision")).revision;
  if (latest === revision) return;
  const fresh = element("template", { innerHTML: await call("api/view", tab.position) }).content;
  if (isBusy() || nav !== find("nav")) return; // the reviewer has moved on, so this view is out of date
  revision = latest;
  if (find("#item", fresh)?.dataset.cases === find("#item")?.dataset.cases) {
    const scrolled = nav.scrollTop;
    nav.replaceWith(find("nav", fresh));
    find("nav").scrollTop = scrolled;
  } else {
    find("#progress").replaceWith(find("#progress", fresh));
    setStatus("Someone else has just changed this item. Press j to go on.", "warning");
  }
}

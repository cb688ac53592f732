// The review page. The server draws every part; this file keeps the position, handles keys and calls the server.
// A button or a form names one of `actions` in data-action, and a control names its key in data-key.
import { Editor, element } from "./editor.js";

const POLL_MILLISECONDS = 4000;
const ITEMS_TO_FALL_BACK_ON = 50;
const find = (selector, root = document) => root.querySelector(selector);
const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
const view = find("#view");
const reviewer = find("#reviewer");
const fileChoice = find("#editor select");

// Kept for the tab, so that it survives a reload. `position` is as views.Position.
const tab = JSON.parse(sessionStorage.getItem(location.pathname)) ?? {
  position: { wanted: [], student: document.body.dataset.student, criterion: document.body.dataset.criterion, pulled_out: [] },
  placeInClass: [],
  undoStack: [],
};
let overrule = null; // saves the reviewer's decision in spite of a clash
let regradedCopy = null;
let editedFiles = {};
let revision = null;
let lastSearch = Promise.resolve();

async function call(path, body = {}) {
  const isForm = body instanceof FormData;
  const request = isForm ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, { method: "POST", ...request }).catch(() => {
    throw new Error("The server does not answer, so this may not be saved. Run mmgrade review again and open its new link.");
  });
  const answer = response.headers.get("Content-Type")?.includes("json") ? await response.json() : await response.text();
  if (!response.ok) throw new Error(answer.error ?? (typeof answer === "string" ? answer : "The server refused that."));
  return answer;
}

function setStatus(text, tone = "") {
  Object.assign(find("#status"), { textContent: text, className: tone });
}

// The current item

const shownCases = () => JSON.parse(find("#item")?.dataset.cases ?? "[]");
const tickedDeductions = () => findAll(".deduction input:checked");

/** Returns the items of the list, starting `offset` places after the current one, as [student, criterion]. */
function itemsFrom(offset) {
  const buttons = findAll("nav li button");
  const start = Math.max(0, buttons.findIndex((button) => button.hasAttribute("aria-current")) + offset);
  return buttons.slice(start, start + ITEMS_TO_FALL_BACK_ON).map((button) => JSON.parse(button.dataset.case));
}

async function show(change = {}) {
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
function showScore() {
  const panel = find("#score");
  if (!panel) return;
  const ticked = tickedDeductions();
  const left = ticked.reduce((score, box) => score - box.dataset.points, Number(panel.dataset.maxScore));
  const score = ticked.length ? Math.max(0, left) : parseFloat(panel.dataset.shown);
  find(".total strong", panel).textContent = Number.isNaN(score) ? "?" : Number(score.toFixed(1));
  find("#confirm").disabled = Number.isNaN(score);
}

function selectAnswer(index) {
  const answers = findAll(".answers li");
  const chosen = answers[Math.max(0, Math.min(index, answers.length - 1))];
  for (const answer of answers) answer.classList.toggle("selected", answer === chosen);
  chosen?.scrollIntoView({ block: "nearest" });
}

const selectedAnswer = () => findAll(".answers li").indexOf(find(".answers .selected"));

/** Returns `pulled_out` with each of these groups of cases set apart from the rest. */
function pulledOut(groups) {
  const next = Math.max(0, ...tab.position.pulled_out.map(([, , number]) => number)) + 1;
  return [...tab.position.pulled_out, ...groups.flatMap((cases, at) => cases.map(([id, criterion]) => [id, criterion, next + at]))];
}

// Saving

/** Saves, and only then says so and moves on. After a clash, it asks what to do. */
async function save(path, body, { undoes = null } = {}) {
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

const decide = (decision) => save("api/decide", { cases: shownCases(), ...decision });

function openDialog(id) {
  const dialog = find(`#${id}`);
  find(".refusal", dialog).textContent = "";
  if (!dialog.open) dialog.showModal();
}

function editFile(name, line, { focus }) {
  function onChange(text) {
    editedFiles[name] = text;
    find("#copy .content").replaceChildren(); // those scores were for other code
  }
  const editor = new Editor(name, editedFiles[name], { onChange, onCaret() {} });
  fileChoice.value = name;
  find("#code").replaceChildren(editor.element);
  editor.goTo(line, { focus });
}

async function showCopy(request) {
  setStatus(request.sources || request.mend !== undefined ? "Grading the copy…" : "");
  const answer = await call("api/copy", { student: shownCases()[0][0], ...request });
  setStatus("");
  regradedCopy = answer.copy;
  find("#copy .content").innerHTML = answer.html ?? "";
  openDialog("copy");
  editedFiles = answer.files;
  const names = Object.keys(editedFiles);
  fileChoice.replaceChildren(...names.map((name) => new Option(name, name)));
  find("#editor").hidden = !names.length;
  if (names.length) editFile(answer.fault?.file ?? names[0], answer.fault?.line ?? 1, { focus: true });
  const field = find("#copy .content input");
  field?.focus();
  field?.select();
}

function search() {
  const typed = find("#search input").value;
  lastSearch = call("api/search", { typed }).then((html) => {
    if (typed === find("#search input").value) find("#search .content").innerHTML = html;
  });
  return lastSearch;
}

const actions = {
  confirm() {
    const deductions = tickedDeductions().map((box) => box.value);
    return decide(deductions.length ? { deductions } : { typed: find("#score").dataset.typed });
  },
  give: (button) => decide({ typed: button.dataset.typed }),
  giveTyped: (form) => decide({ typed: form.elements.typed.value }),
  takeBack: () => decide({ take_back: true }),
  overrule: () => save("api/apply", overrule),
  undo: () => save("api/apply", tab.undoStack.at(-1), { undoes: tab.undoStack.at(-1) }),

  async saveDeduction(form) {
    const replaces = JSON.parse(form.dataset.replaces ?? "null");
    const ticked = tickedDeductions().map((box) => box.value);
    const before = find("#item").dataset.cases;
    const { name } = await call("api/deduction", { criterion: shownCases()[0][1], typed: form.elements.typed.value, replaces });
    await show();
    setStatus(replaces ? "Saved. The deduction has changed for everyone who has it." : "The deduction is added and ticked.", "passed");
    if (find("#item")?.dataset.cases !== before) return; // someone else decided the item meanwhile
    for (const box of findAll(".deduction input")) box.checked = ticked.includes(box.value) || (!replaces && box.value === name);
    showScore();
  },

  async pullOut(button) {
    const answer = button.closest("li");
    const [students, index] = [JSON.parse(answer.dataset.cases), findAll(".answers li").indexOf(answer)];
    const pulled = shownCases().filter(([id]) => students.includes(id));
    const rest = shownCases().filter(([id]) => !students.includes(id));
    await show({ pulled_out: pulledOut([pulled]), wanted: rest.map((shown) => shown.slice(0, 2)) });
    selectAnswer(index);
  },
  putBack() {
    const isShown = ([id, criterion]) => shownCases().some((shown) => shown[0] === id && shown[1] === criterion);
    return show({ pulled_out: tab.position.pulled_out.filter((pulled) => !isShown(pulled)) });
  },
  split: () => show({ pulled_out: pulledOut(shownCases().map((shown) => [shown])) }),

  openItem: (button) => show({ wanted: [JSON.parse(button.dataset.case)] }),
  openClass: () => show({ student: "", criterion: "", wanted: tab.placeInClass }),
  openStudent({ dataset: { student, criterion } }) {
    find("dialog[open]")?.close();
    if (!tab.position.student) tab.placeInClass = itemsFrom(0);
    return show({ student, wanted: [[student, criterion]] });
  },
  openSearch() {
    find("#search input").value = "";
    openDialog("search");
    search();
  },
  async openFirstFound() {
    await lastSearch;
    const first = find("#search .link");
    if (first) await actions.openStudent(first);
  },
  async openHistory() {
    find("#history .content").innerHTML = await call("api/history");
    openDialog("history");
  },
  open: (button) => openDialog(button.dataset.dialog),
  close: (button) => button.closest("dialog").close(),

  openCopy: ({ dataset: { mend, version } }) => showCopy({ mend: mend && Number(mend), version: version && JSON.parse(version) }),
  regrade: () => showCopy({ sources: editedFiles }),
  accept(form) {
    const scores = Object.fromEntries(findAll("[data-criterion]", form).map((input) => [input.dataset.criterion, input.value]));
    return save("api/accept", { copy: regradedCopy, penalty: form.elements.penalty.value, scores });
  },

  async fillGradebook(form) {
    const content = find("#export .content");
    content.replaceChildren("Working…");
    const { messages, warnings, files } = await call("files/gradebook", new FormData(form)).finally(() => content.replaceChildren());
    const links = Object.entries(files).map(([name, base64]) => {
      const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
      return element("a", { href, download: name, textContent: `Download ${name}` });
    });
    content.append(
      element("p", { className: "choices" }),
      ...messages.map((textContent) => element("p", { textContent })),
      ...warnings.map((textContent) => element("p", { textContent, className: "notice warning" })),
    );
    content.firstChild.append(...links);
    links[0].focus();
  },
};

const isBusy = () => view.getAttribute("aria-busy") === "true";

/** Runs one step at a time. A key pressed meanwhile is dropped, so that nothing is decided before it is seen. */
async function run(step) {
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
async function poll() {
  if (document.hidden || isBusy()) return;
  const [before, nav] = [revision, find("nav")];
  ({ revision } = await call("api/revision"));
  if (revision === before) return;
  const fresh = element("template", { innerHTML: await call("api/view", tab.position) }).content;
  if (isBusy() || nav !== find("nav")) return;
  if (find("#item", fresh)?.dataset.cases === find("#item")?.dataset.cases) {
    const scrolled = nav.scrollTop;
    nav.replaceWith(find("nav", fresh));
    find("nav").scrollTop = scrolled;
  } else {
    find("#progress").replaceWith(find("#progress", fresh));
    setStatus("Someone else has just changed this item. Press j to go on.", "warning");
  }
}

function onKey(event) {
  const { key, target } = event;
  const dialog = find("dialog[open]");
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.closest("#editor")?.requestSubmit();
  if (event.metaKey || event.altKey || event.ctrlKey || event.isComposing) return;
  if (target.matches("input:not([type=checkbox]), textarea, select")) {
    if (!dialog && (key === "Escape" || (key === "Enter" && target === reviewer))) target.blur();
    return;
  }
  if (key === "Enter" && target.matches("button, a, summary")) return;
  const control = findAll("[data-key]", dialog ?? document).find((one) => one.dataset.key === key && one.closest("dialog") === dialog);
  const hasGroup = findAll(".answers li").length > 1;
  if (control) {
    if (event.repeat || isBusy()) return event.preventDefault();
    if (control.disabled && key === "Enter") setStatus("The grader suggests no score here. Press f, 0, s or a deduction's number.", "warning");
    if (control.matches("input:not([type=checkbox])")) control.select();
    control.matches("input:not([type=checkbox])") ? control.focus() : control.click();
  } else if (dialog) return;
  else if (key === "j" || key === "k") run(() => show({ wanted: itemsFrom(key === "j" ? 1 : -1) }));
  else if (key === "x" && hasGroup) find(".answers .selected [data-action=pullOut]").click();
  else if (key === "ArrowDown" || key === "ArrowUp") {
    const step = key === "ArrowDown" ? 1 : -1;
    hasGroup ? selectAnswer(selectedAnswer() + step) : find("main")?.scrollBy(0, step * 120);
  } else return;
  event.preventDefault();
}

document.addEventListener("keydown", onKey);
document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  if (!button) return;
  button.blur(); // or the next Enter would press it again
  run(() => actions[button.dataset.action](button));
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  run(() => actions[event.target.dataset.action](event.target));
});
document.addEventListener("change", showScore);
fileChoice.addEventListener("change", () => editFile(fileChoice.value, 1, { focus: false }));
find("#search input").addEventListener("input", search);
reviewer.value = localStorage.getItem("reviewer") ?? reviewer.value;
reviewer.addEventListener("change", () => localStorage.setItem("reviewer", reviewer.value));
setInterval(() => poll().catch((error) => setStatus(error.message, "failed")), POLL_MILLISECONDS);
view.setAttribute("aria-busy", "false");
run(() => show().catch(() => show({ student: "" })));

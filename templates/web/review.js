// Starts the review page, and holds what its controls do. A button or a form names one of `actions` in data-action.
import { copyActions } from "./review_copy.js";
import { call, closeDialogs, element, find, findAll, openDialog, setStatus } from "./review_dom.js";
import { draft, edits, preview } from "./review_draft.js";
import { exportActions } from "./review_export.js";
import { interrupt, isIdle, listen, run } from "./review_input.js";
import { overruleClash, poll, regroup, reviewer, save, show, shownMarks, tab, undo } from "./review_page.js";

const POLL_MILLISECONDS = 4000;
const SCROLL_PIXELS = 120;

async function search() {
  const typed = find("#search input").value;
  const html = await call("api/search", { typed });
  if (typed === find("#search input").value) find("#search .content").innerHTML = html;
}

const actions = {
  ...copyActions,
  ...exportActions,
  confirm: () => save("api/decide", draft()),
  give({ dataset: { typed } }) {
    if (draft().typed.trim()) throw new Error("Not saved, since something is typed. Press Enter to save that, or u to clear it.");
    return save("api/decide", { ...draft(), typed });
  },
  takeBack: () => save("api/take_back", draft()),
  overrule: overruleClash,
  undo,

  async saveDeduction(form) {
    const replaces = JSON.parse(form.dataset.replaces ?? "null");
    const typed = form.elements?.typed.value ?? "";
    const keep = ({ name }) => ({ ...edits(), ticked: [...edits().ticked, ...(replaces ? [] : [name])] });
    await save("api/deduction", { criterion: shownMarks()[0][1], typed, replaces }, { keep });
    if (!replaces && !find("dialog[open]")) setStatus("The deduction is added and ticked. Enter gives the score shown.", "passed");
  },
  adjust(control) {
    const [typed, seen] = [control.dataset.typed ?? control.elements.typed.value, JSON.parse(find("#adjustments").dataset.seen)];
    return save("api/adjust", { student: shownMarks()[0][0], typed, seen }, { keep: edits });
  },
  async settleLost({ dataset: { choice } }) {
    await call("api/settle_lost", { choice });
    closeDialogs();
    await show();
    setStatus(choice === "restore" ? "The decisions are back." : "The decisions are dropped.", "passed");
  },

  async pullOut(button) {
    const answer = button.closest("li");
    const [students, index] = [JSON.parse(answer.dataset.students), findAll(".answers li").indexOf(answer)];
    const isPulled = ([id]) => students.includes(id);
    const scrolled = find("main").scrollTop;
    await regroup([shownMarks().filter(isPulled)], shownMarks().find((mark) => !isPulled(mark)));
    find("main").scrollTop = scrolled;
    selectAnswer(index);
  },
  putBack: () => regroup([shownMarks()], shownMarks()[0], { apart: false }),
  split: () => regroup(shownMarks().slice(1).map((mark) => [mark]), shownMarks()[0]),

  openItem: (button) => show({ at: JSON.parse(button.dataset.case) }),
  openClass: () => show({ student: "", criterion: "", at: tab.position.student ? tab.placeInClass : tab.position.at }),
  openStudent({ dataset: { student, criterion } }) {
    closeDialogs();
    if (!tab.position.student) tab.placeInClass = tab.position.at;
    return show({ student, at: criterion ? [student, criterion] : null });
  },
  openSearch() {
    find("#search input").value = "";
    find("#search .content").replaceChildren();
    openDialog("search");
    search().catch(showError);
  },
  async openFirstFound() {
    await search();
    const first = find("#search .link");
    if (first) await actions.openStudent(first);
    else interrupt();
  },
  async openHistory() {
    find("#history .content").innerHTML = await call("api/history");
    openDialog("history");
  },
  open: (button) => openDialog(button.dataset.dialog),
  close: closeDialogs,
};

function selectAnswer(index) {
  const answers = findAll(".answers li");
  const chosen = answers[Math.max(0, Math.min(index, answers.length - 1))];
  for (const answer of answers) answer.classList.toggle("selected", answer === chosen);
  chosen?.scrollIntoView({ block: "nearest" });
}

function moveDown(step) {
  const answers = findAll(".answers li");
  if (answers.length > 1) selectAnswer(answers.indexOf(find(".answers .selected")) + step);
  else find("main")?.scrollBy(0, step * SCROLL_PIXELS);
}

function turnPage(step) {
  const main = find("main");
  main.scrollBy(0, step * main.clientHeight * 0.85);
  const top = main.getBoundingClientRect().top;
  const firstInView = findAll(".answers li").findIndex((answer) => answer.getBoundingClientRect().top >= top);
  if (firstInView >= 0) selectAnswer(firstInView);
}

// One that returns false had nothing to do.
const moves = {
  j: () => run(() => show({ step: 1 })),
  k: () => run(() => show({ step: -1 })),
  x() {
    const button = find(".answers .selected [data-action=pullOut]");
    return button ? button.click() : false;
  },
  ArrowDown: () => moveDown(1),
  ArrowUp: () => moveDown(-1),
  PageDown: () => turnPage(1),
  PageUp: () => turnPage(-1),
};

async function showError(error) {
  if (error.refusal?.lost) {
    find("#lost .summary").textContent = error.message;
    find("#lost .content").replaceChildren(...error.refusal.lost.map((textContent) => element("li", { textContent })));
    find("[data-choice=drop]").hidden = !error.refusal.lost.length;
    if (!find("#lost").open) interrupt();
    closeDialogs();
    openDialog("lost");
    return setStatus("");
  }
  if (error.refusal?.redraw) await show({}, edits()).catch(() => {});
  const refusal = find("dialog[open] .refusal");
  if (refusal) refusal.textContent = error.message;
  setStatus(refusal ? "" : error.message, "failed");
}

/** Shows an error of something that ran in the background. A step under way will meet it too, if it matters. */
function showIfIdle(error) {
  if (!error.refusal) setStatus(error.message, "failed");
  else if (isIdle() && !find("#lost").open) run(() => Promise.reject(error));
}

function act(control) {
  for (const refusal of findAll(".refusal")) refusal.textContent = "";
  run(() => actions[control.dataset.action](control));
}

listen(moves, showError);
document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  if (button) act(button);
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.target);
});
document.addEventListener("input", ({ target }) => {
  if (target.matches("#typed, .deduction input")) preview().catch(showIfIdle);
});
find("#search input").addEventListener("input", () => search().catch(showIfIdle));
reviewer.value = localStorage.getItem("reviewer") ?? reviewer.value;
reviewer.addEventListener("input", () => localStorage.setItem("reviewer", reviewer.value));
setInterval(() => poll().catch(showIfIdle), POLL_MILLISECONDS);
run(() => show().catch((error) => (error.refusal?.lost ? Promise.reject(error) : show({ student: "" }))));

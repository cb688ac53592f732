// Starts the review page, and holds what its controls do. A button or a form names one of `actions` in data-action.
import { element } from "./editor.js";
import { copyActions } from "./review_copy.js";
import { onKey } from "./review_keys.js";
import {
  call, decide, find, findAll, itemsFrom, openDialog, overruleClash, poll, pulledOut, reviewer, run, save, selectAnswer,
  setStatus, show, shownCases, showScore, tab, tickedDeductions,
} from "./review_page.js";

const POLL_MILLISECONDS = 4000;
let lastSearch = Promise.resolve();

function search() {
  const typed = find("#search input").value;
  lastSearch = call("api/search", { typed }).then((html) => {
    if (typed === find("#search input").value) find("#search .content").innerHTML = html;
  });
  return lastSearch;
}

const actions = {
  ...copyActions,
  confirm() {
    const deductions = tickedDeductions().map((box) => box.value);
    return decide(deductions.length ? { deductions } : { typed: find("#score").dataset.typed });
  },
  give: (button) => decide({ typed: button.dataset.typed }),
  giveTyped: (form) => decide({ typed: form.elements.typed.value }),
  takeBack: () => decide({ take_back: true }),
  overrule: overruleClash,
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
    const [students, index] = [JSON.parse(answer.dataset.students), findAll(".answers li").indexOf(answer)];
    const pulled = shownCases().filter(([id]) => students.includes(id));
    const rest = shownCases().filter(([id]) => !students.includes(id));
    const scrolled = find("main").scrollTop;
    await show({ pulled_out: pulledOut([pulled]), wanted: rest.map((shown) => shown.slice(0, 2)) });
    find("main").scrollTop = scrolled;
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
find("#search input").addEventListener("input", search);
reviewer.value = localStorage.getItem("reviewer") ?? reviewer.value;
reviewer.addEventListener("change", () => localStorage.setItem("reviewer", reviewer.value));
setInterval(() => poll().catch((error) => setStatus(error.message, "failed")), POLL_MILLISECONDS);
run(() => show().catch(() => show({ student: "" })));

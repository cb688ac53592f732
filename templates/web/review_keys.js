// The keyboard. A key presses the control that names it in data-key, or else moves about the page.
import { find, findAll, isBusy, itemsFrom, reviewer, run, selectAnswer, selectedAnswer, setStatus, show } from "./review_page.js";

const TEXT_FIELD = "input:not([type=checkbox]), textarea, select";
const SCROLL_PIXELS = 120;

export function onKey(event) {
  const { key, target } = event;
  const dialog = find("dialog[open]");
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.closest("#editor")?.requestSubmit();
  if (event.metaKey || event.ctrlKey || event.altKey || event.isComposing) return;
  if (key === "Escape" && target.matches("#editor textarea")) {
    event.preventDefault(); // Tab indents there, so this is the way out, and it must not close the dialog
    find("#editor select").focus();
  }
  if (target.matches(TEXT_FIELD)) {
    if (!dialog && (key === "Escape" || (key === "Enter" && target === reviewer))) target.blur();
    return;
  }
  if (key === "Enter" && target.matches("button, a, summary")) return;
  const control = findAll("[data-key]").find((one) => one.dataset.key === key && one.closest("dialog") === dialog);
  if (control) {
    event.preventDefault();
    if (!event.repeat && !isBusy()) press(control); // a key held down must not decide item after item
  } else if (!dialog && Object.hasOwn(moves, key)) {
    event.preventDefault();
    moves[key]();
  }
}

function press(control) {
  if (control.matches(TEXT_FIELD)) {
    control.focus();
    control.select();
  } else if (control.matches("#confirm:disabled")) {
    setStatus("The grader suggests no score here. Press f, 0, s or a deduction's number.", "warning");
  } else {
    control.click();
  }
}

function moveDown(step) {
  if (findAll(".answers li").length > 1) selectAnswer(selectedAnswer() + step);
  else find("main")?.scrollBy(0, step * SCROLL_PIXELS);
}

function turnPage(step) {
  const main = find("main");
  main.scrollBy(0, step * main.clientHeight * 0.85);
  const top = main.getBoundingClientRect().top;
  const firstInView = findAll(".answers li").findIndex((answer) => answer.getBoundingClientRect().top >= top);
  if (firstInView >= 0) selectAnswer(firstInView);
}

const moves = {
  j: () => run(() => show({ wanted: itemsFrom(1) })),
  k: () => run(() => show({ wanted: itemsFrom(-1) })),
  x: () => find(".answers .selected [data-action=pullOut]")?.click(),
  ArrowDown: () => moveDown(1),
  ArrowUp: () => moveDown(-1),
  PageDown: () => turnPage(1),
  PageUp: () => turnPage(-1),
};

// The keyboard and the mouse. A key presses the control that names it in data-key. Four rules keep a quick reviewer
// from deciding what they did not mean:
// 1. One step runs at a time. Input that comes meanwhile waits, and is then taken in order.
// 2. A control marked data-decides ignores a press that came before its item could be seen.
// 3. Once any input is ignored, so is the rest of that burst of typing, since it was meant for some other place.
// 4. Text that is typed with no field chosen goes into the score field, so that its letters are never taken for keys.
//    It may be a slip, so it is saved only once it has been seen there.
import { element, find, findAll } from "./review_dom.js";

const SEEING_MILLISECONDS = 400;
const TYPING_PAUSE_MILLISECONDS = 1000;
const NEXT_LETTER_MILLISECONDS = 350;
const KEYS_OF_SOME_ITEMS = "bdemorvx";
const TEXT_FIELD = "input:not([type=checkbox], [type=file])";
const EDITING_KEYS = ["Enter", "Escape", "Backspace", "Delete", "Tab", "Home", "End"];

const waiting = []; // each has a `time`, and a `key`, some `text` or `stray` text, a `control` to click, or none if it is to be ignored
let isBusy = false;
let seenAt = 0; // when what is shown can have been seen
let mutedUntil = 0;
let tickKeys = []; // the boxes that the latest keys ticked, in case those were the digits of a score
let isStray = false; // the score field holds text that was typed without s
let readyTimer = null;
let page = { moves: {}, onError() {} };

/** Starts listening. `moves` has what the keys do that no control names. */
export function listen(moves, onError) {
  page = { moves, onError };
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick, true);
  document.addEventListener("paste", (event) => {
    if (isBusy) offer({ text: event.clipboardData.getData("text"), time: event.timeStamp }, event);
  });
}

/** Runs one step, and then the input that came meanwhile. */
export async function run(step) {
  if (isBusy) return;
  isBusy = true;
  showReadiness();
  try {
    await step();
  } catch (error) {
    await page.onError(error);
    interrupt();
  }
  isBusy = false;
  while (waiting.length && !isBusy) take(waiting.shift());
  showReadiness();
}

export const isIdle = () => !isBusy;

/** Notes that the page shows something new. */
export function noteShown() {
  seenAt = performance.now() + SEEING_MILLISECONDS;
  [tickKeys, isStray] = [[], false];
}

/** Notes that things did not go as the reviewer expected, so that what they type ahead is not taken. */
export function interrupt() {
  noteShown();
  mutedUntil = Math.max(mutedUntil, seenAt);
  showReadiness();
}

function showReadiness() {
  const left = Math.max(seenAt, mutedUntil) - performance.now();
  find("#view").setAttribute("aria-busy", isBusy || left > 0);
  clearTimeout(readyTimer);
  if (left > 0) readyTimer = setTimeout(showReadiness, left);
}

function onKey(event) {
  const { key, target, timeStamp: time, repeat } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.closest("#editor")?.requestSubmit();
  const isShortcut = (event.metaKey || event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  const isOurs = isLetter(key) || EDITING_KEYS.includes(key) || /^(Arrow|Page)/.test(key);
  if (isOurs && !isShortcut && !event.isComposing) offer({ key, time, repeat }, event);
}

function onClick(event) {
  const control = event.target.closest("button, input, label, a");
  if (!event.isTrusted || !control) return;
  const time = event.timeStamp;
  if (event.detail && !control.matches("input")) control.blur(); // or the next Enter would press it again
  if (isBusy && !control.matches("a")) {
    // Any other control is part of the item that is about to go.
    const lasts = control.matches("nav button, header button");
    waiting.push(control.matches("#typed, #reviewer") ? { key: control.dataset.key, time } : lasts ? { control, time } : { time });
  } else if (control.matches("[data-decides]") && time < seenAt) {
    ignore({ time });
  } else {
    if (event.detail) unmute(); // the mouse says where the reviewer is now
    tickKeys = [];
    return;
  }
  event.preventDefault();
  event.stopPropagation();
}

function offer(input, event) {
  if (isBusy) waiting.push(input);
  if (isBusy || take(input, { live: true })) event.preventDefault();
}

/** Acts on an input. Returns false to leave a `live` one to the browser. */
function take(input, { live = false } = {}) {
  const { key, text, control, time } = input;
  if (control || key === "Escape") unmute();
  if (time < mutedUntil) return ignore(input);
  find("#ignored").textContent = "";
  if (control) return click(control);
  if (key === "Escape" && escape()) return true;
  const focused = document.activeElement;
  if (focused.closest("#editors")) return !live && ignore(input);
  if (focused.matches(TEXT_FIELD)) return typeInto(focused, input, live);
  if (input.stray) return typeStray(input.stray);
  if (text !== undefined || !key) return ignore(input);
  const isTheBrowsers = key === "Tab" || focused.matches("select") || (key === " " && focused.matches("button, summary, input"));
  if (isTheBrowsers || (key === "Enter" && focused.matches("button, a, summary, [type=file]"))) return !live && ignore(input);
  return command(input);
}

function command(input) {
  const [{ key, time, repeat }, dialog, ticked] = [input, find("dialog[open]"), tickKeys];
  const named = findAll("[data-key]").find((one) => one.dataset.key === key && one.closest("dialog") === dialog);
  const move = !dialog && Object.hasOwn(page.moves, key) && page.moves[key];
  tickKeys = named?.type === "checkbox" && !repeat ? [...ticked, named] : [];
  const isText = isLetter(key) && (named ? key === "0" && ticked.length : !move && !KEYS_OF_SOME_ITEMS.includes(key));
  if (isText && !dialog && find("#typed") && (key !== " " || ticked.length)) {
    const digits = /[\d.,: ]/.test(key) ? ticked : [];
    for (const box of digits) box.checked = !box.checked;
    return typeStray(digits.map((box) => box.dataset.key).join("") + key);
  }
  if (named?.matches("[data-decides]") && (time < seenAt || repeat)) return ignore(input, SEEING_MILLISECONDS);
  if (named) return repeat || (named.matches("[data-alone]") ? pressIfAlone(named, input) : press(named));
  if (move) return move() !== false || ignore(input);
  return isLetter(key) && ignore(input);
}

/** Presses a control, unless its key turns out to be the start of some text, as in "0.5" or "fine". */
function pressIfAlone(control, { key, time }) {
  run(async () => {
    await new Promise((resolve) => setTimeout(resolve, time + NEXT_LETTER_MILLISECONDS - performance.now()));
    const next = waiting[0]?.time < time + NEXT_LETTER_MILLISECONDS ? (waiting[0].key ?? "") : "";
    const isText = isLetter(next) && ![key, "s", "/"].includes(next);
    waiting.unshift(isText ? { stray: key, time } : { control, time });
  });
  return true;
}

function typeStray(text) {
  const field = find("#typed");
  if (!field || find("dialog[open]")) return ignore({ key: "?", time: performance.now() });
  field.focus();
  field.value += text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  isStray = true;
  return true;
}

function typeInto(field, input, live) {
  const { key, time } = input;
  if (key === "Enter" && field.matches("input")) {
    // What was typed is the reviewer's own word, even if it was typed ahead. What stood there must have been seen.
    const isUnseen = field.value === field.defaultValue && time < seenAt;
    if (input.repeat || isUnseen) return ignore(input);
    if (isStray && field.id === "typed") {
      interrupt();
      find("#ignored").textContent = "Not saved yet, since it was typed without s. If this is the score, press Enter again.";
      return true;
    }
    if (field.form) field.form.requestSubmit();
    else field.blur();
    return true;
  }
  if (live) return false;
  const text = input.text ?? (key === "Backspace" ? "" : isLetter(key ?? "") ? key : null);
  if (text === null) return ignore(input);
  const { selectionStart: start, selectionEnd: end } = field;
  field.setRangeText(text, key === "Backspace" && start === end ? Math.max(start - 1, 0) : start, end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  return true;
}

/** Leaves the field or the dialog, and returns whether there was one to leave. */
function escape() {
  const [focused, dialog] = [document.activeElement, find("dialog[open]")];
  if (focused.closest("#editors")) find("#editor select").focus(); // Tab indents there, so this is the way out
  else if (dialog) dialog.close();
  else if (focused.matches(TEXT_FIELD)) focused.blur();
  else return false;
  return true;
}

function press(control) {
  if (!control.matches(TEXT_FIELD)) return click(control);
  control.focus();
  control.select();
  isStray = false;
  return true;
}

function click(control) {
  if (control.isConnected) {
    control.click();
  } else {
    const copy = element("button", { hidden: true }); // the list was drawn again since the click
    Object.assign(copy.dataset, control.dataset);
    document.body.appendChild(copy).click();
    copy.remove();
  }
  return true;
}

function ignore({ key, time }, pause = isLetter(key ?? "") ? TYPING_PAUSE_MILLISECONDS : SEEING_MILLISECONDS) {
  mutedUntil = Math.max(mutedUntil, time + pause);
  find("#ignored").textContent = "Ignored: that came too soon, or is no key here.";
  showReadiness();
  return true;
}

function unmute() {
  mutedUntil = 0;
  showReadiness();
}

const isLetter = (key) => [...key].length === 1;

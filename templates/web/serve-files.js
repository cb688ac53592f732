// The left side of the page: a tab and an editor for each of the student's files, with marks on the lines of findings.
import { element } from "./dom.js";
import { $, say, workspace } from "./serve-page.js";

const NOT_SAVED = "This browser cannot keep all of your work through a reload. Download it.";

const editors = new Map(); // by file name; made when first needed
let Editor; // the class, if this install has it
let current; // the name of the file in view
let onFilesChanged;

const fileNamed = (name) => workspace.files.find((file) => file.name === name);

// Shows the saved files. `listener` is called after each change to them.
export async function startFiles(listener) {
  onFilesChanged = listener;
  if ($("no-editor").hidden) ({ Editor } = await import("./editor.js"));
  await loadFiles();
}

export async function loadFiles() {
  const lost = await workspace.load();
  if (lost.length) say(`This browser did not keep ${lost.join(", ")}. Open it again before you download.`, "failed");
  showAllFiles();
  afterChange();
}

// Saves these in place of our files, and shows the one that is named.
export async function setFiles(files, shown = current) {
  workspace.files = files;
  current = shown;
  showAllFiles();
  await workspace.saveAll();
  afterChange();
}

export async function save() {
  await workspace.saveAll();
  if (workspace.hasFailedToSave) say(NOT_SAVED, "failed");
  else say("Your work is saved in this browser, as it is whenever you type.");
}

function afterChange() {
  if (workspace.hasFailedToSave) say(NOT_SAVED, "failed");
  onFilesChanged();
  drawTabs();
}

// Editors

function editorOf(name) {
  const text = fileNamed(name)?.text;
  if (Editor && text !== undefined && !editors.has(name)) {
    const onChange = (changed) => {
      fileNamed(name).text = changed;
      workspace.saveTexts();
      afterChange();
    };
    const editor = new Editor(name, text, { nonce: $("settings").nonce, onChange, onCaret: showLineNote });
    editor.element.hidden = true;
    $("editors").append(editor.element);
    editors.set(name, editor);
  }
  return editors.get(name);
}

function closeEditor(name) {
  editors.get(name).destroy();
  editors.delete(name);
}

export function closeEditors() {
  for (const name of editors.keys()) closeEditor(name);
}

// A file whose text is as it was keeps its editor, and so its history and marks.
export function showAllFiles() {
  for (const [name, editor] of editors) if (fileNamed(name)?.text !== editor.text) closeEditor(name);
  showFile((fileNamed(current) ?? workspace.files[0])?.name);
}

function showFile(name) {
  current = name;
  const editor = editorOf(name);
  for (const other of editors.values()) other.element.hidden = other !== editor;
  document.querySelector(".attachment")?.remove();
  if (!editor) {
    const text = name
      ? `${name} cannot be edited here. It is checked and downloaded with your other files.`
      : `There are no files yet. Drop yours here${Editor ? ", or press + to make one" : ""}.`;
    $("editors").append(element("p", { className: "attachment" }, text));
  }
  drawTabs();
  showLineNote();
}

// Tabs

function drawTabs() {
  const hadFocus = $("file-tabs").contains(document.activeElement);
  const add = element("button", { ariaLabel: "New file", title: "New file", hidden: !Editor, onclick: addFile }, "+");
  $("file-tabs").replaceChildren(...workspace.files.flatMap(tabFor), add);
  if (hadFocus) $("file-tabs").querySelector("[aria-pressed=true]")?.focus();
}

function tabFor({ name }) {
  const tab = element("button", { ariaPressed: String(name === current), onclick: () => showFile(name) }, name);
  const marks = (editors.get(name)?.marks ?? []).filter(({ kind }) => kind === "error" || kind === "warning");
  const worst = marks.some(({ kind }) => kind === "error") ? "error" : "warning";
  if (marks.length) tab.append(element("span", { className: `tag ${worst}`, title: "findings" }, marks.length));
  if (name !== current) return [tab];
  const label = `Delete ${name}`;
  return [tab, element("button", { className: "close", ariaLabel: label, title: label, onclick: deleteFile }, "×")];
}

function deleteFile() {
  if (!confirm(`Delete ${current}?`)) return;
  say(`Deleted ${current}.`);
  setFiles(workspace.files.filter(({ name }) => name !== current));
}

function addFile() {
  // No step may lead out of the folder into which the download is unpacked.
  const steps = prompt("The name of the new file")?.trim().split(/[/\\]/) ?? [];
  const name = steps.filter((step) => !/^\.{0,2}$/.test(step)).join("/");
  if (!name) return;
  if (!fileNamed(name)) {
    say(`Added ${name}.`);
    setFiles([...workspace.files, { name, text: "" }]);
  }
  goTo(name, 1, true);
}

// Marks

// Notes that the files are being sent. The student may type on while they are checked.
export function noteSent() {
  for (const editor of editors.values()) editor.noteSent();
}

// Replaces all marks. Each names its `file` as we do, and `sent` is the files in which they were found.
export function showMarks(marks, sent) {
  for (const file of sent) {
    const own = marks.filter((mark) => mark.file === file.name);
    (own.length ? editorOf(file.name) : editors.get(file.name))?.setMarks(own, file.text);
  }
  const first = marks.find((mark) => ["error", "seen"].includes(mark.kind) && mark.file);
  if (first && workspace.holds(sent)) goTo(first.file, first.line, false);
  else showFile(current);
}

function showLineNote() {
  const mark = editors.get(current)?.markAtCaret;
  $("line-note").hidden = !mark;
  $("line-note").className = mark?.kind ?? "";
  $("line-note").replaceChildren(...(mark ? [element("strong", {}, mark.title), " ", mark.message] : []));
}

export function goTo(name, line, focus) {
  if (!fileNamed(name)) return say(`${name} is no longer among your files.`, "warning");
  showFile(name);
  editors.get(name)?.goTo(line, { focus });
  showLineNote();
}

export function goToNextFinding() {
  const places = workspace.files.flatMap(({ name }) =>
    (editors.get(name)?.marks ?? []).map(({ line }) => ({ name, line })).sort((one, other) => one.line - other.line),
  );
  const here = places.findLastIndex(({ name, line }) => name === current && line <= editors.get(name).caretLine);
  const next = here < 0 ? (places.find(({ name }) => name === current) ?? places[0]) : places[(here + 1) % places.length];
  if (next) goTo(next.name, next.line, true);
}

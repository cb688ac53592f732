// The page of `mmgrade serve`: joins the student's files, their editors and the server.
import { element } from "./dom.js";
import { postAndWait } from "./serve-requests.js";
import { closeSteps, showSteps } from "./serve-step.js";
import { Workspace, asUploads, fileFor } from "./serve-workspace.js";
import { zipped } from "./serve-zip.js";

const NOT_SAVED = "This browser cannot keep all of your work through a reload. Download it.";
const BYTES_AROUND_A_FILE = 300; // in a request, beside its name

const $ = (id) => document.getElementById(id);
const settings = JSON.parse($("settings").textContent);
const workspace = new Workspace(settings.assignment, settings.starter);
const editors = new Map(); // by file name; made when first needed
const shownNames = { report: {}, run: {} }; // for each view, from the grader's name for a file to ours
const filesShown = new Map(); // for each view that holds a reply, the files that it is about
const emptyViews = new Map([$("report-view"), $("run-view")].map((view) => [view, view.innerHTML]));
const { Editor } = $("no-editor").hidden ? await import("./editor.js") : {};
let current; // the name of the file in view
let request; // the AbortController of the one that is under way

function say(text, tone = "") {
  for (const id of ["status", "step-status"]) Object.assign($(id), { textContent: text, className: tone });
}

// Files

const fileNamed = (name) => workspace.files.find((file) => file.name === name);

function editorOf(name) {
  const text = fileNamed(name)?.text;
  if (Editor && text !== undefined && !editors.has(name)) {
    const onChange = (changed) => {
      fileNamed(name).text = changed;
      afterChange(workspace.saveTexts());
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

function afterChange(wasSaved) {
  if (!wasSaved) say(NOT_SAVED, "failed");
  markStaleViews();
  drawTabs();
}

function markStaleViews() {
  for (const [view, sent] of filesShown) view.classList.toggle("stale", !workspace.holds(sent));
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
  setFiles(workspace.files.filter(({ name }) => name !== current), `Deleted ${current}.`);
}

function addFile() {
  // No step may lead out of the folder into which the download is unpacked.
  const steps = prompt("The name of the new file")?.trim().split(/[/\\]/) ?? [];
  const name = steps.filter((step) => !/^\.{0,2}$/.test(step)).join("/");
  if (!name) return;
  current = name;
  if (fileNamed(name)) showFile(name);
  else setFiles([...workspace.files, { name, text: "" }], `Added ${name}.`);
}

async function loadFiles() {
  const lost = await workspace.load();
  if (lost.length) say(`This browser did not keep ${lost.join(", ")}. Open it again before you download.`, "failed");
  showAllFiles();
  afterChange(true);
}

// A file whose text is as it was keeps its editor, and so its history and marks.
function showAllFiles() {
  for (const [name, editor] of editors) if (fileNamed(name)?.text !== editor.text) closeEditor(name);
  showFile((fileNamed(current) ?? workspace.files[0])?.name);
}

// Returns whether these files may take the place of ours. It asks if that would lose any of the student's work.
function mayReplaceWith(files) {
  const lost = workspace.lostBy(files);
  const may = !lost.length || confirm(`This discards what you have here in ${lost.join(", ")}. Go on?`);
  if (!may) say("Nothing was changed.");
  return may;
}

// Removes all that the page shows of the last student's work, or could bring back by an undo or a late reply.
function clearPage() {
  request?.abort();
  for (const name of editors.keys()) closeEditor(name);
  for (const [view, innerHTML] of emptyViews) Object.assign(view, { innerHTML, className: "view" });
  filesShown.clear();
  $("run-form")?.reset();
  closeSteps();
  showView("task");
  say("This is the starter again.");
}

async function startAgain() {
  if (!mayReplaceWith([])) return;
  const erased = workspace.erase();
  clearPage();
  showAllFiles();
  await erased;
}

async function save() {
  if (await workspace.saveAll()) say("Your work is saved in this browser, as it is whenever you type.");
  else say(NOT_SAVED, "failed");
}

async function setFiles(files, message, tone) {
  workspace.files = files;
  say(message, tone);
  showAllFiles();
  afterChange(await workspace.saveAll());
}

// Findings

function showLineNote() {
  const mark = editors.get(current)?.markAtCaret;
  $("line-note").hidden = !mark;
  $("line-note").className = mark?.kind ?? "";
  $("line-note").replaceChildren(...(mark ? [element("strong", {}, mark.title), " ", mark.message] : []));
}

function goTo(name, line, focus) {
  showFile(name);
  editors.get(name)?.goTo(line, { focus });
  showLineNote();
}

function goToNextFinding() {
  const places = workspace.files.flatMap(({ name }) =>
    (editors.get(name)?.marks ?? []).map(({ line }) => ({ name, line })).sort((one, other) => one.line - other.line),
  );
  const here = places.findLastIndex(({ name, line }) => name === current && line <= editors.get(name).caretLine);
  const next = here < 0 ? (places.find(({ name }) => name === current) ?? places[0]) : places[(here + 1) % places.length];
  if (next) goTo(next.name, next.line, true);
}

function showView(name) {
  for (const tab of $("side-tabs").children) {
    tab.ariaPressed = String(tab.dataset.view === name);
    $(`${tab.dataset.view}-view`).hidden = tab.dataset.view !== name;
  }
}

// `sent` is the files as they were when the request was made.
function showReply(viewName, { html, marks, sources }, sent) {
  const view = $(`${viewName}-view`);
  view.innerHTML = html; // our own template, in which the server has escaped all of the student's text
  filesShown.set(view, sent);
  markStaleViews();
  showView(viewName);
  view.scrollTop = 0;
  const mentioned = [...Object.keys(sources), ...marks.map((mark) => mark.file)];
  const names = Object.fromEntries(mentioned.map((name) => [name, fileFor(sent, name, sources[name])?.name]));
  shownNames[viewName] = names;
  for (const file of sent) {
    const own = marks.filter((mark) => names[mark.file] === file.name);
    (own.length ? editorOf(file.name) : editors.get(file.name))?.setMarks(own, file.text);
  }
  const first = marks.find((mark) => ["error", "seen"].includes(mark.kind) && names[mark.file]);
  if (first && workspace.holds(sent)) goTo(names[first.file], first.line, false);
  else showFile(current);
}

// Requests

// Does one request at a time, and shows any failure. `work` is given the function that sends it.
async function whileBusy(doing, work) {
  if (request) return say("Wait for the last request, or press Stop.", "warning");
  const { signal } = (request = new AbortController());
  const onPlace = (place) => say(place ? `Waiting: you are number ${place} in the queue.` : doing);
  showBusy(true);
  say("Sending…");
  try {
    await work((path, files, fields) => postAndWait(path, files, { fields, onPlace, signal }));
  } catch (error) {
    if (!signal.aborted) say(error.message, "failed");
  } finally {
    request = null;
    showBusy(false);
  }
}

function showBusy(isBusy) {
  if (!isBusy && document.activeElement === $("stop")) $("check").focus();
  $("stop").disabled = !isBusy;
  document.body.classList.toggle("busy", isBusy);
}

function stop() {
  request?.abort();
  say("Stopped.");
}

function submit(path, viewName, doing, fields) {
  return whileBusy(doing, async (send) => {
    const sent = structuredClone(workspace.files);
    for (const editor of editors.values()) editor.noteSent();
    showReply(viewName, await send(path, asUploads(sent), fields), sent);
    const textOf = (selector) => $(`${viewName}-view`).querySelector(selector)?.textContent ?? "";
    const warning = textOf("#answer-gaps strong");
    say(`${textOf("#summary h2, #ending")} ${warning}`.trim() || "Done.", warning && "warning");
  });
}

const check = () => submit("page/check", "report", "Checking…");
const run = () => $("arguments") && submit("page/run", "run", "Running…", { arguments: $("arguments").value });

// `fields` name a finding, or a size and a cell. Code that does not build gets its findings in the view of the output.
function step(fields = {}) {
  return whileBusy("Recording…", async (send) => {
    // A finding's lines are those of the files that were checked.
    const sent = fields.finding ? filesShown.get($("report-view")) : structuredClone(workspace.files);
    for (const editor of editors.values()) editor.noteSent();
    const reply = await send("page/step", asUploads(sent), fields);
    if (reply.page) showSteps(reply.page);
    else showReply("run", reply, sent);
    if (!reply.page) say("The code does not build, so there is nothing to step through yet.", "failed");
    else say(workspace.holds(sent) ? "" : "These are the steps of your code before your latest changes.", "warning");
  });
}

// Throws if the server would refuse a request that holds these, each a File. The message names the largest.
function refuseIfTooLarge(uploads) {
  if (uploads.length > settings.mostFiles) throw new Error(`That would make more than ${settings.mostFiles} files.`);
  const bytes = uploads.reduce((sum, { name, size }) => sum + size + new Blob([name]).size + BYTES_AROUND_A_FILE, 0);
  if (bytes <= settings.mostBytes) return;
  const megabytes = (size) => `${Number((size / 2 ** 20).toFixed(1))} MB`;
  const { name, size } = uploads.reduce((one, other) => (other.size >= one.size ? other : one));
  throw new Error(`${name} has ${megabytes(size)}, and all your files together may have ${megabytes(settings.mostBytes)}.`);
}

function openFiles(files) {
  const names = files.map(({ name }) => name).join(", ");
  const open = async (send) => {
    refuseIfTooLarge(files);
    const reply = await send("page/open", files);
    const problems = reply.problems.join(" ");
    if (!reply.files.length) throw new Error(problems || "It holds no file that is graded.");
    // An archive is the whole upload, so a file that it lacks must be missing here too.
    const next = reply.is_archive ? workspace.ordered(reply.files) : workspace.filesWith(reply.files);
    refuseIfTooLarge(asUploads(next));
    if (!mayReplaceWith(next)) return;
    if (!reply.is_archive) current = reply.files[0].name;
    const leftOut = reply.passed_over ? " Build products and clutter were left out." : "";
    await setFiles(next, `Opened ${names}.${leftOut} ${problems}`, problems ? "warning" : "");
  };
  const refuse = ({ message }) => Promise.reject(new Error(`${names} could not be opened. ${message}`));
  return whileBusy("Opening…", (send) => open(send).catch(refuse));
}

function onDrop(event) {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.remove("dropping");
  const hasFolder = [...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
  if (hasFolder) say("Drop the files inside the folder, or an archive of it.", "failed");
  else openFiles([...event.dataTransfer.files]);
}

async function download() {
  if (!workspace.files.length) return say("There are no files yet.", "failed");
  const href = URL.createObjectURL(await zipped(asUploads(workspace.files)));
  element("a", { href, download: settings.archiveName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say(`Downloaded ${settings.archiveName}. Upload it to your course to hand it in.`);
}

// Events

$("check").addEventListener("click", check);
$("run-form")?.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
$("step")?.addEventListener("click", () => step());
$("step-form").addEventListener("submit", (event) => {
  event.preventDefault();
  step(Object.fromEntries(new FormData(event.target)));
});
$("report-view").addEventListener("click", ({ target }) => target.dataset.step && step({ finding: target.dataset.step }));
$("download").addEventListener("click", download);
$("stop").addEventListener("click", stop);
$("reset").addEventListener("click", startAgain);
$("open-files").addEventListener("click", () => $("chooser").click());
$("chooser").addEventListener("change", () => {
  openFiles([...$("chooser").files]);
  $("chooser").value = "";
});
for (const tab of $("side-tabs").children) tab.addEventListener("click", () => showView(tab.dataset.view));
for (const viewName of Object.keys(shownNames)) {
  $(`${viewName}-view`).addEventListener("click", ({ target }) => {
    const name = shownNames[viewName][target.closest("[data-file]")?.dataset.file];
    const line = target.closest("[data-line]")?.dataset.line;
    if (!name || !line || !getSelection().isCollapsed) return;
    goTo(name, Number(line), true);
    $("editors").scrollIntoView({ block: "nearest" });
  });
}
addEventListener("keydown", (event) => {
  const isCommand = event.ctrlKey || event.metaKey;
  if (isCommand && event.key === "Enter") (event.shiftKey ? run : check)();
  else if (isCommand && event.key.toLowerCase() === "s") save();
  else if (event.key === "F8") goToNextFinding();
  else return;
  event.preventDefault();
});
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", onDrop, { capture: true }); // before CodeMirror, which would paste a file's text at the pointer
addEventListener("storage", (event) => {
  if (!workspace.isChangedBy(event)) return;
  if (event.newValue === null) clearPage(); // another tab has started again
  loadFiles();
});

await loadFiles();

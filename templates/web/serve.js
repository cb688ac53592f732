// Starts the page of `mmgrade serve`, and holds what its buttons and keys do.
import { element } from "./dom.js";
import { closeEditors, goToNextFinding, loadFiles, noteSent, save, setFiles, showAllFiles, startFiles } from "./serve-files.js";
import { $, say, settings, workspace } from "./serve-page.js";
import { postAndWait } from "./serve-requests.js";
import { closeSteps, showSteps } from "./serve-step.js";
import { checkedFiles, clearViews, markStaleViews, showReply } from "./serve-views.js";
import { asUploads } from "./serve-workspace.js";
import { zipped } from "./serve-zip.js";

const BYTES_AROUND_A_FILE = 300; // in a request, beside its name

let request; // the AbortController of the one that is under way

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
  closeEditors();
  clearViews();
  $("run-form")?.reset();
  closeSteps();
  say("This is the starter again.");
}

async function startAgain() {
  if (!mayReplaceWith([])) return;
  const erased = workspace.erase();
  clearPage();
  showAllFiles();
  await erased;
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
    noteSent();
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
    const sent = fields.finding ? checkedFiles() : structuredClone(workspace.files);
    noteSent();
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
    const leftOut = reply.passed_over ? " Build products and clutter were left out." : "";
    say(`Opened ${names}.${leftOut} ${problems}`, problems ? "warning" : "");
    await setFiles(next, reply.is_archive ? undefined : reply.files[0].name);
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

// Events. None is heard before the saved files are back, or saving would write over them.

await startFiles(markStaleViews);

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
$("step-dialog").addEventListener("cancel", () => request && stop()); // or the reply would open it again
$("report-view").addEventListener("click", ({ target }) => target.dataset.step && step({ finding: target.dataset.step }));
$("download").addEventListener("click", download);
$("stop").addEventListener("click", stop);
$("reset").addEventListener("click", startAgain);
$("open-files").addEventListener("click", () => $("chooser").click());
$("chooser").addEventListener("change", () => {
  openFiles([...$("chooser").files]);
  $("chooser").value = "";
});
addEventListener("keydown", (event) => {
  if ($("step-dialog").open) return;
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
addEventListener("beforeunload", (event) => workspace.isSaved || event.preventDefault());
for (const controls of document.querySelectorAll("[inert]")) controls.inert = false;

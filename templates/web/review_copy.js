// The dialog that grades other code: an edited copy, a suggested edit, or another version in the upload.
import { call, find, findAll, openDialog, setStatus } from "./review_dom.js";
import { noteShown } from "./review_input.js";
import { save, shownMarks } from "./review_page.js";

const fileChoice = find("#editor select"); // null if this install has no editor
let editor = null;
let regradedCopy = null; // the server's name for the copy whose scores are shown
let editedFiles = {};

async function editFile(name, line, { focus }) {
  function onChange(text) {
    editedFiles[name] = text;
    find("#copy .content").replaceChildren(); // those scores were for other code
  }
  const { Editor } = await import("./editor.js");
  editor?.destroy();
  editor = new Editor(name, editedFiles[name], { nonce: find("script[nonce]").nonce, onChange, onCaret() {} });
  fileChoice.value = name;
  find("#editors").append(editor.element);
  editor.goTo(line, { focus });
}

async function showCopy(request) {
  setStatus(request.sources || request.mend !== undefined ? "Grading the copy…" : "");
  const answer = await call("api/copy", { student: shownMarks()[0][0], ...request });
  setStatus("");
  regradedCopy = answer.copy;
  find("#copy .content").innerHTML = answer.html ?? "";
  openDialog("copy");
  editedFiles = answer.files;
  const names = Object.keys(editedFiles);
  fileChoice?.replaceChildren(...names.map((name) => new Option(name, name)));
  find("#editor").hidden = !names.length;
  if (names.length && fileChoice) await editFile(answer.fault?.file ?? names[0], answer.fault?.line ?? 1, { focus: true });
  const field = find("#copy .content input");
  field?.focus();
  field?.select();
  noteShown();
}

export const copyActions = {
  openCopy: ({ dataset: { mend, version } }) => showCopy({ mend: mend && Number(mend), version: version && JSON.parse(version) }),
  regrade: () => showCopy({ sources: editedFiles }),
  accept(form) {
    const scores = Object.fromEntries(findAll("[data-criterion]", form).map((input) => [input.dataset.criterion, input.value]));
    return save("api/accept", { copy: regradedCopy, penalty: form.elements.penalty.value, scores });
  },
};

fileChoice?.addEventListener("change", () => editFile(fileChoice.value, 1, { focus: false }));

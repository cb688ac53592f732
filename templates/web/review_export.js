// The export dialog. A file is made when it is asked for, so that it always has the grades as they are now.
import { call, element, find, openDialog } from "./review_dom.js";

const form = find("#export form");
const content = find("#export .content");

/** Exports, shows what the instructor must know, and returns the files in base64 by name. */
async function exportNow() {
  content.replaceChildren("Working…");
  const fields = new FormData(form);
  if (!form.elements.groups.files.length) fields.delete("groups");
  const { messages, warnings, files } = await call("files/gradebook", fields).finally(() => content.replaceChildren());
  const choices = element("p", { className: "choices" });
  for (const name of Object.keys(files)) {
    const button = choices.appendChild(element("button", { type: "button", textContent: `Download ${name}` }));
    Object.assign(button.dataset, { action: "download", name });
  }
  content.append(
    choices,
    ...messages.map((textContent) => element("p", { textContent })),
    ...warnings.map((textContent) => element("p", { textContent, className: "notice warning" })),
  );
  choices.firstChild.focus();
  return files;
}

export const exportActions = {
  fillGradebook: exportNow,
  async openExport() {
    content.replaceChildren();
    openDialog("export");
    if (form.checkValidity()) await exportNow();
  },
  async download({ dataset: { name } }) {
    const bytes = Uint8Array.from(atob((await exportNow())[name]), (byte) => byte.charCodeAt(0));
    element("a", { href: URL.createObjectURL(new Blob([bytes])), download: name }).click();
    [...content.firstChild.children].find((button) => button.dataset.name === name).focus();
  },
};

form.addEventListener("input", () => content.replaceChildren());

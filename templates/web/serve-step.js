// Shows the page of `mmgrade step` over the editor, in a frame.

const dialog = document.getElementById("step-dialog");
const save = document.getElementById("step-save");

function forgetPage() {
  dialog.querySelector("iframe")?.remove();
  URL.revokeObjectURL(save.href);
}

export function showSteps(page) {
  forgetPage();
  save.href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  const frame = Object.assign(document.createElement("iframe"), { title: dialog.ariaLabel, src: save.href });
  frame.addEventListener("load", () => {
    frame.contentWindow.addEventListener("keydown", (event) => event.key === "Escape" && leave());
    frame.contentWindow.focus();
  });
  dialog.append(frame);
  if (!dialog.open) dialog.showModal();
}

export const closeSteps = () => dialog.close();

// Does what Escape does outside the frame.
function leave() {
  dialog.dispatchEvent(new Event("cancel"));
  closeSteps();
}

document.getElementById("step-close").addEventListener("click", leave);
dialog.addEventListener("close", () => {
  if (dialog.open) return; // this event comes late, and there is another page by now
  forgetPage();
  dialog.querySelector("form").reset();
});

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
    frame.contentWindow.addEventListener("keydown", (event) => event.key === "Escape" && closeSteps());
    frame.contentWindow.focus();
  });
  dialog.append(frame);
  if (!dialog.open) dialog.showModal();
}

export const closeSteps = () => dialog.close();

document.getElementById("step-close").addEventListener("click", closeSteps);
dialog.addEventListener("close", () => {
  forgetPage();
  dialog.querySelector("form").reset();
});

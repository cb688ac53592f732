// A plain editor with line numbers, for a copy of a student's files.
export class CodeEditor {
  /** `form` holds a select for the file, a textarea, and a pre for its line numbers. `onEdit` hears of each change. */
  constructor(form, onEdit) {
    this.form = form;
    [this.choice, this.text, this.numbers] = ["select", "textarea", "pre"].map((tag) => form.querySelector(tag));
    this.files = {};
    this.choice.addEventListener("change", () => this.open(this.choice.value, 1));
    this.text.addEventListener("scroll", () => (this.numbers.scrollTop = this.text.scrollTop));
    this.text.addEventListener("input", () => {
      this.files[this.choice.value] = this.text.value;
      this.drawNumbers();
      onEdit();
    });
    this.text.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
  }

  /** Takes files by name, and puts the cursor at the end of the line `place`. With no files, the editor is hidden. */
  load(files, place) {
    const names = Object.keys(files);
    this.files = files;
    this.form.hidden = !names.length;
    this.choice.replaceChildren(...names.map((name) => new Option(name, name)));
    if (!names.length) return;
    this.open(place?.file ?? names[0], place?.line ?? 1);
    this.text.focus();
  }

  open(name, line) {
    this.choice.value = name;
    this.text.value = this.files[name];
    this.drawNumbers();
    const cursor = this.text.value.split("\n").slice(0, line).join("\n").length;
    this.text.setSelectionRange(cursor, cursor);
    this.text.scrollTop = line * parseFloat(getComputedStyle(this.text).lineHeight) - this.text.clientHeight / 2;
  }

  drawNumbers() {
    const numbers = this.text.value.split("\n").map((_, index) => index + 1);
    this.numbers.textContent = `${numbers.join("\n")}\n\n`; // the spare lines make up for the text's scroll bar
  }
}

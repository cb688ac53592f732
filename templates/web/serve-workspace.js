// The student's files, kept in this browser. A file is {name, text}, or {name, base64} if it is not text.

const baseName = (name) => name.split("/").at(-1);
const isSame = (one, other) => one.text === other.text && one.base64 === other.base64;

export class Workspace {
  #starter;
  #key;

  constructor(assignment, starter) {
    this.#starter = starter;
    this.#key = `mmgrade ${location.pathname} ${assignment}`;
    this.load();
  }

  load() {
    const [texts, attachments] = [this.#read("texts"), this.#read("attachments")];
    this.files = texts ? [...texts, ...(attachments ?? [])] : structuredClone(this.#starter);
  }

  // Both return false if the browser has no room. Attachments are kept apart, so that a large one cannot cost the code.
  saveTexts() {
    return this.#write("texts", this.files.filter((file) => "text" in file));
  }

  saveAll() {
    this.#write("attachments", []);
    return this.saveTexts() && this.#write("attachments", this.files.filter((file) => "base64" in file));
  }

  // Returns whether a "storage" event is another tab's change to these files.
  isChangedBy(event) {
    return event.key?.startsWith(`${this.#key} `);
  }

  starterFiles() {
    return structuredClone(this.#starter);
  }

  // Returns our files with these added. A file replaces the one of the same name, in whichever folder that is.
  filesWith(added) {
    const files = [...this.files];
    for (const file of added) {
      const namesakes = files.filter(({ name }) => baseName(name) === file.name);
      const old = files.find(({ name }) => name === file.name) ?? (namesakes.length === 1 ? namesakes[0] : null);
      if (old) files[files.indexOf(old)] = { ...file, name: old.name };
      else files.push(file);
    }
    return files;
  }

  // Returns the files in the starter's order, with any others after them.
  ordered(files) {
    const names = this.#starter.map(({ name }) => baseName(name));
    const rank = ({ name }) => (names.includes(baseName(name)) ? names.indexOf(baseName(name)) : names.length);
    return [...files].sort((one, other) => rank(one) - rank(other));
  }

  // Returns the names of the student's own files that would be gone if these took the place of ours.
  lostBy(files) {
    const kept = [...files, ...this.#starter];
    return this.files.filter((file) => !kept.some((other) => isSame(file, other))).map(({ name }) => name);
  }

  asUploads() {
    const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return this.files.map((file) => new File([file.text ?? bytesOf(file.base64)], file.name));
  }

  #read(kind) {
    try {
      return JSON.parse(localStorage.getItem(`${this.#key} ${kind}`))?.files;
    } catch {
      return undefined; // storage is turned off, which saving will report
    }
  }

  #write(kind, files) {
    try {
      localStorage.setItem(`${this.#key} ${kind}`, JSON.stringify({ format: 1, files }));
      return true;
    } catch {
      return false;
    }
  }
}

// Returns the file that a finding is in. The grader may know it by another name, but it has the same text.
export function fileFor(files, name, text) {
  const sameText = files.filter((file) => file.text === text);
  const sameName = (file) => file.name === name || file.name.endsWith(`/${name}`);
  return sameText.find(sameName) ?? sameText[0] ?? files.find((file) => "text" in file && sameName(file));
}

// The student's files, kept in this browser. A file is {name, text}, or {name, base64} if it is not text.
// Text goes to localStorage, which saves at once as it is typed. That holds only a few MB, so the rest goes to IndexedDB.

const baseName = (name) => name.split("/").at(-1);
const isSame = (one, other) => one.text === other.text && one.base64 === other.base64;
const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

export const asUploads = (files) => files.map((file) => new File([file.text ?? bytesOf(file.base64)], file.name));

// Makes one request of the database, and resolves to its result once that is committed.
function inDatabase(makeRequest) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("mmgrade", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("attachments");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("attachments", "readwrite");
      const request = makeRequest(transaction.objectStore("attachments"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}

export class Workspace {
  files = [];
  #starter;
  #key;

  constructor(assignment, starter) {
    this.#starter = starter;
    this.#key = `mmgrade ${location.pathname} ${assignment}`;
  }

  // Loads the saved files, or else the starter's. Returns the names of any attachments that the browser has lost.
  async load() {
    const listed = this.#savedList() ?? this.#starterFiles();
    const hasAttachments = listed.some((file) => !("text" in file));
    const stored = hasAttachments ? await inDatabase((store) => store.get(this.#key)).catch(() => []) : [];
    const files = listed.map((file) => ("text" in file ? file : stored?.find(({ name }) => name === file.name)));
    this.files = files.filter(Boolean);
    return listed.filter((_, index) => !files[index]).map(({ name }) => name);
  }

  // Returns whether our files are just these.
  holds(files) {
    const isHere = (file) => this.files.some((ours) => ours.name === file.name && isSame(ours, file));
    return files.length === this.files.length && files.every(isHere);
  }

  // Saves the text files and the names of the others, and returns false if the browser refuses.
  saveTexts() {
    const files = this.files.map(({ name, text }) => ({ name, text }));
    try {
      localStorage.setItem(this.#key, JSON.stringify({ format: 1, files, savedAt: Date.now() }));
      return true;
    } catch {
      return false;
    }
  }

  async saveAll() {
    const attachments = this.files.filter((file) => "base64" in file);
    const stored = inDatabase((store) => store.put(attachments, this.#key));
    const wasStored = await stored.then(() => true, () => attachments.length === 0);
    return this.saveTexts() && wasStored;
  }

  // Goes back to the starter, and deletes what was saved.
  async erase() {
    this.files = this.#starterFiles();
    try {
      localStorage.removeItem(this.#key);
      await inDatabase((store) => store.delete(this.#key));
    } catch {
      // storage is turned off, so it holds nothing
    }
  }

  // Returns whether a "storage" event is another tab's change to these files.
  isChangedBy(event) {
    return event.key === this.#key;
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

  #starterFiles() {
    return structuredClone(this.#starter);
  }

  #savedList() {
    try {
      return JSON.parse(localStorage.getItem(this.#key))?.files;
    } catch {
      return undefined; // storage is turned off, which saving will report
    }
  }
}

// Returns the file that a finding is in. The grader may know a source by another name, but it has the same text.
export function fileFor(files, name, text) {
  const texts = files.filter((file) => "text" in file);
  const sameText = texts.filter((file) => file.text === text);
  const sameName = (file) => file.name === name || file.name.endsWith(`/${name}`);
  return sameText.find(sameName) ?? sameText[0] ?? texts.find((file) => file.name === name) ?? texts.find(sameName);
}

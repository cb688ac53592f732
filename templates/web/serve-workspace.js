// The student's files, kept in this browser. A file is {name, text}, or {name, base64} if it is not text.
// Text goes to localStorage, which saves at once as it is typed. That holds only a few MB, so the rest goes to IndexedDB.

const baseName = (name) => name.split("/").at(-1);
const isSame = (one, other) => one.text === other.text && one.base64 === other.base64;

// Uint8Array.from would hold up the page for seconds with a scan of some megabytes.
function bytesOf(base64) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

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
  #failed = {}; // whether the browser refused the `texts`, and the `attachments`, when they were last saved
  #savesUnderWay = 0;

  constructor(assignment, starter) {
    this.#starter = starter;
    this.#key = `mmgrade ${location.pathname} ${assignment}`;
  }

  // Loads the saved files, or else the starter's. Returns the names of any attachments that the browser has lost.
  async load() {
    const hasAttachments = this.#savedList()?.some((file) => !("text" in file));
    const stored = hasAttachments ? await inDatabase((store) => store.get(this.#key)).catch(() => []) : [];
    const listed = this.#savedList() ?? this.#starterFiles(); // read again, since another tab may have changed it meanwhile
    const files = listed.map((file) => ("text" in file ? file : stored?.find(({ name }) => name === file.name)));
    this.files = files.filter(Boolean);
    this.#failed = {};
    return listed.filter((_, index) => !files[index]).map(({ name }) => name);
  }

  get hasFailedToSave() {
    return Boolean(this.#failed.texts || this.#failed.attachments);
  }

  // Whether a reload would bring all of the files back.
  get isSaved() {
    return !this.hasFailedToSave && !this.#savesUnderWay;
  }

  // Returns whether our files are just these.
  holds(files) {
    const isHere = (file) => this.files.some((ours) => ours.name === file.name && isSame(ours, file));
    return files.length === this.files.length && files.every(isHere);
  }

  // Saves the text files and the names of the others, if the browser allows.
  saveTexts() {
    const files = this.files.map(({ name, text }) => ({ name, text }));
    try {
      localStorage.setItem(this.#key, JSON.stringify({ format: 1, files, savedAt: Date.now() }));
      this.#failed.texts = false;
    } catch {
      this.#failed.texts = true;
    }
  }

  async saveAll() {
    const attachments = this.files.filter((file) => "base64" in file);
    this.#savesUnderWay++;
    const stored = inDatabase((store) => store.put(attachments, this.#key));
    this.#failed.attachments = await stored.then(() => false, () => attachments.length > 0);
    this.#savesUnderWay--;
    this.saveTexts();
  }

  // Goes back to the starter, and deletes what was saved.
  async erase() {
    this.files = this.#starterFiles();
    this.#failed = {};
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

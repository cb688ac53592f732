// The editor of one file: CodeMirror, with its own history, and with marks on the lines that have findings.
// codemirror.js is the bundle that frontend/ builds. An install may lack it, so the page imports this file only if it is there.
import {
  ChangeSet, EditorView, bracketMatching, closeSearchPanel, defaultKeymap, highlightSpecialChars, history, historyKeymap,
  indentLess, indentMore, indentOnInput, indentUnit, keymap, lineNumbers, search, searchKeymap, simplifySelection,
} from "./codemirror.js";
import { highlighting, languageOf } from "./editor-languages.js";
import { markAt, marksField, moved, setMarks, tokenOf } from "./editor-marks.js";

const INDENT = "    ";
const ONE_HOUR = 3_600_000;

function type(view, text) {
  view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true, userEvent: "input.type" });
  return true;
}

const indent = (view) => (view.state.selection.main.empty ? type(view, INDENT) : indentMore(view));

// Chromium would carry the selection's colour over in a style attribute, which the page's policy forbids.
const typeOverSelection = ({ inputType, data }, view) =>
  inputType === "insertText" && Boolean(data) && !view.state.selection.main.empty && type(view, data);

// Lets Tab leave the editor if it is the next key. CodeMirror's own Escape allows two seconds, and none with a selection.
function escape(view) {
  closeSearchPanel(view) || simplifySelection(view);
  view.setTabFocusMode(ONE_HOUR);
  return true;
}

const forEveryFile = [
  lineNumbers(),
  history(),
  search({ top: true }),
  highlightSpecialChars(),
  marksField,
  EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
  keymap.of([
    { key: "Escape", run: escape },
    ...searchKeymap,
    ...historyKeymap,
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), // the page checks the work
  ]),
];
const forCode = [
  highlighting,
  indentUnit.of(INDENT),
  indentOnInput(),
  bracketMatching(),
  keymap.of([{ key: "Tab", run: indent, shift: indentLess }]),
];

export class Editor {
  element = Object.assign(document.createElement("div"), { className: "editor" });
  #view;
  #sent; // the document that the server last got, and the changes since

  // `nonce` lets CodeMirror's style sheet past the page's content security policy.
  constructor(name, text, { nonce, onChange, onCaret }) {
    const language = languageOf(name);
    const listener = ({ docChanged, selectionSet, changes }) => {
      if (docChanged) {
        this.#sent.changes = this.#sent.changes.compose(changes);
        onChange(this.text);
      }
      if (docChanged || selectionSet) onCaret();
    };
    const extensions = [
      forEveryFile,
      language ? [language, forCode] : EditorView.lineWrapping,
      EditorView.cspNonce.of(nonce),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of(listener),
    ];
    this.#view = new EditorView({ doc: text, extensions, parent: this.element });
    this.noteSent();
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  get marks() {
    return this.#view.state.field(marksField);
  }

  get caretLine() {
    const { doc, selection } = this.#view.state;
    return doc.lineAt(selection.main.head).number;
  }

  get markAtCaret() {
    return markAt(this.#view.state, this.caretLine);
  }

  // Notes that the text is being sent. The student may type on while it is checked.
  noteSent() {
    const { doc } = this.#view.state;
    this.#sent = { doc, changes: ChangeSet.empty(doc.length) };
  }

  // Marks the lines that were found in `checkedText`, unless another text has been opened since.
  setMarks(marks, checkedText) {
    const { doc, changes } = this.#sent;
    const own = doc.toString() === checkedText ? moved(marks, changes, doc, this.#view.state.doc) : [];
    this.#view.dispatch({ effects: setMarks.of(own) });
  }

  goTo(number, { focus }) {
    const { state } = this.#view;
    const line = state.doc.line(Math.min(number, state.doc.lines));
    const anchor = tokenOf(markAt(state, number), line)?.[0] ?? line.from + line.text.search(/\S|$/);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    if (focus) this.#view.focus();
  }

  destroy() {
    this.#view.destroy();
    this.element.remove();
  }
}

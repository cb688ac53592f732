// The parts of CodeMirror that templates/web/editor*.js use. bundle.py packs these, and leaves out the rest.
export { defaultKeymap, history, historyKeymap, indentLess, indentMore, simplifySelection } from "@codemirror/commands";
export { pythonLanguage } from "@codemirror/lang-python";
export { StreamLanguage, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
export { cpp } from "@codemirror/legacy-modes/mode/clike";
export { closeSearchPanel, search, searchKeymap } from "@codemirror/search";
export { ChangeSet, MapMode, RangeSet, StateEffect, StateField } from "@codemirror/state";
export { Decoration, EditorView, GutterMarker, gutterLineClass, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
export { parseMixed } from "@lezer/common";
export { tagHighlighter, tags } from "@lezer/highlight";

// Marks the lines that have findings. A mark follows its line as the text changes, and goes when that line is edited.
// It is the server's {line, columns, kind, title, message}.
import { Decoration, EditorView, GutterMarker, MapMode, RangeSet, StateEffect, StateField, gutterLineClass } from "./codemirror.js";

export const setMarks = StateEffect.define();

export const marksField = StateField.define({
  create: () => [],
  update: (marks, { effects, docChanged, changes, startState, newDoc }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? (docChanged ? moved(marks, changes, startState.doc, newDoc) : marks),
  provide: (field) => [
    EditorView.decorations.compute([field], (state) => Decoration.set(drawn(state, inText), true)),
    gutterLineClass.compute([field], (state) => RangeSet.of(drawn(state, inGutter), true)),
  ],
});

// Returns marks on the lines of `before` as they lie in `after`.
export function moved(marks, changes, before, after) {
  return marks.flatMap((mark) => {
    if (mark.line > before.lines) return [];
    const { from, text } = before.line(mark.line);
    const position = changes.mapPos(from, 1, MapMode.TrackAfter);
    const line = position === null ? null : after.lineAt(position);
    return line?.text === text ? [{ ...mark, line: line.number }] : [];
  });
}

// Returns the one mark that a line shows.
export function markAt(state, line) {
  const here = state.field(marksField).filter((mark) => mark.line === line);
  return here.find((mark) => mark.kind === "error") ?? here[0];
}

// Returns where a mark's token starts and ends in the document. The grader counts code points, and JavaScript does not.
export function tokenOf(mark, line) {
  return mark?.columns?.map((column) => line.from + [...line.text].slice(0, column).join("").length);
}

function drawn(state, draw) {
  const numbers = new Set(state.field(marksField).map(({ line }) => line));
  return [...numbers].flatMap((number) => draw(markAt(state, number), state.doc.line(number)));
}

function inText(mark, line) {
  const title = mark.kind === "seen" ? "it showed here" : mark.title;
  const whole = Decoration.line({ class: `marked ${mark.kind}`, attributes: { "data-title": title } }).range(line.from);
  const [from, to] = tokenOf(mark, line) ?? [];
  return from < to ? [whole, Decoration.mark({ tagName: "mark" }).range(from, to)] : [whole];
}

function inGutter(mark, line) {
  return [Object.assign(new GutterMarker(), { elementClass: `marked ${mark.kind}` }).range(line.from)];
}

// Enter and Tab, for a language whose labels stand in column 1. Enter goes to that column, and Tab
// goes on to the next field of the lines above.

import { indentLess, insertNewline } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { type EditorState, type Extension, type Line, countColumn } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

import { isInComment } from "./marks.js";

const LINES_SEARCHED = 20;

/** The columns at which the fields of a line start. The operands after a comma are one field. */
function fieldColumns(state: EditorState, { from, text }: Line): number[] {
  const columns = [];
  for (const { index, 0: gap } of text.matchAll(/\s+(?=\S)/g)) {
    if (isInComment(state, from + index)) break;
    if (text[index - 1] !== ",") columns.push(countColumn(text, state.tabSize, index + gap.length));
  }
  return columns;
}

function gapToNextField(state: EditorState, offset: number): string {
  const line = state.doc.lineAt(offset);
  const column = countColumn(line.text, state.tabSize, offset - line.from);
  for (let number = line.number - 1; number > Math.max(0, line.number - LINES_SEARCHED); number--) {
    const above = state.doc.line(number);
    const next = fieldColumns(state, above).find((it) => it > column);
    if (next !== undefined) return above.text.includes("\t") ? "\t" : " ".repeat(next - column);
  }
  return "\t";
}

function tab({ state, dispatch }: EditorView): boolean {
  if (state.readOnly) return false;
  const { from, to, empty } = state.selection.main;
  if (empty) {
    dispatch(state.replaceSelection(gapToNextField(state, from)));
    return true;
  }
  // A selected line moves to the right, but its label stays in column 1.
  const changes = [];
  for (let at = from; at < to; at = state.doc.lineAt(at).to + 1) {
    const line = state.doc.lineAt(at);
    const gap = line.text.search(/\s/);
    if (gap >= 0) changes.push({ from: line.from + gap, insert: "\t" });
  }
  dispatch({ changes });
  return true;
}

export const fieldKeys: Extension = [
  indentUnit.of("\t"),
  keymap.of([
    { key: "Enter", run: (view) => view.state.readOnly || insertNewline(view) },
    { key: "Tab", run: tab, shift: indentLess },
  ]),
];

// What the editor draws on a source: colours, marked lines, and the column of code.
// The editor knows nothing about assembly language. All of this comes from the library.

import {
  type EditorState,
  type Extension,
  type Range,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";

import { element, span } from "../dom.js";
import type { FileSurvey } from "../library/types.js";

/** Marks that are replaced as a whole, and that move with the text until then. */
export class Layer<Mark extends RangeValue> {
  readonly #replace = StateEffect.define<RangeSet<Mark>>();
  readonly field = StateField.define<RangeSet<Mark>>({
    create: () => RangeSet.empty,
    update: (marks, { effects, changes }) =>
      effects.find((effect) => effect.is(this.#replace))?.value ?? marks.map(changes),
  });

  set(marks: Range<Mark>[]): StateEffect<unknown> {
    return this.#replace.of(RangeSet.of(marks, true));
  }
}

const LONGEST_CODE = 8;

class CodeMarker extends GutterMarker {
  constructor(
    readonly location: string,
    readonly code: string,
  ) {
    super();
  }

  override eq(other: CodeMarker): boolean {
    return this.location === other.location && this.code === other.code;
  }

  override toDOM(): Node {
    const first = this.code.split(" ")[0]!.slice(0, LONGEST_CODE);
    const shown = first === this.code ? first : `${first}…`;
    return element("span", {}, span("location", this.location), span("code", shown));
  }
}

const colours = new Layer<Decoration>();
const codes = new Layer<GutterMarker>();
/** The next line of a paused program, and the lines that have a finding. */
const lineLayers = { next: new Layer<Decoration>(), finding: new Layer<Decoration>() };
export type LineMark = keyof typeof lineLayers;

/** The offset of a place that the library names. */
export function offsetOf(text: Text, line: number, column = 0): number {
  const { from, to } = text.line(Math.max(1, Math.min(line + 1, text.lines)));
  return Math.min(from + column, to);
}

export function surveyMarks(text: Text, survey: FileSurvey): StateEffect<unknown>[] {
  const words = survey.highlights.flatMap(({ line, start, end, kind }) => {
    const [from, to] = [offsetOf(text, line, start), offsetOf(text, line, end)];
    return from < to ? [Decoration.mark({ class: `word-${kind}` }).range(from, to)] : [];
  });
  const column = survey.codes.map(({ line, location, code }) =>
    new CodeMarker(location, code).range(offsetOf(text, line)),
  );
  return [colours.set(words), codes.set(column)];
}

export function markLines(text: Text, mark: LineMark, lines: number[]): StateEffect<unknown> {
  const decoration = Decoration.line({ class: `line-${mark}` });
  return lineLayers[mark].set(
    [...new Set(lines)].map((line) => decoration.range(offsetOf(text, line))),
  );
}

export function isInComment(state: EditorState, offset: number): boolean {
  let isInside = false;
  state.field(colours.field).between(offset, offset, (from, to, { spec }) => {
    isInside ||= spec.class === "word-comment" && from <= offset && offset < to;
  });
  return isInside;
}

export const lineMarks = Object.values(lineLayers).map(({ field }) => [
  field,
  EditorView.decorations.from(field),
]);

export const sourceMarks: Extension = [
  lineMarks,
  colours.field,
  EditorView.decorations.from(colours.field),
  codes.field,
  gutter({ class: "codes", markers: (view) => view.state.field(codes.field) }),
];

// The breakpoints of a source. The project keeps them by line, and the editor's marks move with the
// text while it is edited.

import {
  type EditorState,
  type Extension,
  MapMode,
  type StateEffect,
  type Text,
} from "@codemirror/state";
import {
  type BlockInfo,
  type EditorView,
  GutterMarker,
  gutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";

import type { Workspace } from "../workspace/workspace.js";
import { Layer, offsetOf } from "./marks.js";

class BreakpointMarker extends GutterMarker {
  // A breakpoint follows its statement when a line is opened above it.
  override startSide = 1;
  override endSide = 1;
  override mapMode = MapMode.TrackDel;

  constructor(readonly condition: string) {
    super();
    this.elementClass = condition ? "breakpoint conditional" : "breakpoint";
  }
}

const breakpoints = new Layer<BreakpointMarker>();

/** The condition of the breakpoint on each line that has one. */
type LineBreakpoints = Map<number, string>;

export function breakpointsIn(state: EditorState): LineBreakpoints {
  const lines: LineBreakpoints = new Map();
  state.field(breakpoints.field).between(0, state.doc.length, (from, _, { condition }) => {
    lines.set(state.doc.lineAt(from).number - 1, condition);
  });
  return lines;
}

export function markBreakpoints(text: Text, lines: LineBreakpoints): StateEffect<unknown> {
  return breakpoints.set(
    [...lines].map(([line, condition]) =>
      new BreakpointMarker(condition).range(offsetOf(text, line)),
    ),
  );
}

export function keptBreakpoints(workspace: Workspace, file: string): LineBreakpoints {
  const lines: LineBreakpoints = new Map();
  for (const { file: itsFile, at, condition } of workspace.project.breakpoints) {
    if (itsFile === file && "line" in at) lines.set(at.line, condition);
  }
  return lines;
}

export function keepBreakpoints(workspace: Workspace, file: string, lines: LineBreakpoints): void {
  if (JSON.stringify([...lines]) === JSON.stringify([...keptBreakpoints(workspace, file)])) return;
  workspace.setBreakpoints([
    ...workspace.project.breakpoints.filter((it) => it.file !== file || "address" in it.at),
    ...[...lines].map(([line, condition]) => ({ file, at: { line }, condition })),
  ]);
}

/** The marks and the line numbers. A click on either calls `toggle` with the line, and so does F9. */
export function breakpointGutters(toggle: (line: number) => void): Extension {
  const toggleAt = ({ state }: EditorView, offset: number) => {
    toggle(state.doc.lineAt(offset).number - 1);
    return true;
  };
  const domEventHandlers = {
    mousedown: (view: EditorView, line: BlockInfo, event: Event) =>
      (event as MouseEvent).button === 0 && toggleAt(view, line.from),
  };
  return [
    breakpoints.field,
    gutter({
      class: "breakpoints",
      markers: (view) => view.state.field(breakpoints.field),
      domEventHandlers,
    }),
    lineNumbers({ domEventHandlers }),
    keymap.of([{ key: "F9", run: (view) => toggleAt(view, view.state.selection.main.head) }]),
  ];
}

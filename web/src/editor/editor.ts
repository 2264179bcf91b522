// The editor of the active file, with the list of its problems.

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type StateEffect } from "@codemirror/state";
import { EditorView, type ViewUpdate, keymap, placeholder, tooltips } from "@codemirror/view";

import { element } from "../dom.js";
import { type Library, Refusal } from "../library/library.js";
import type { FileKind, FileSurvey, Notice, TextRange } from "../library/types.js";
import { say } from "../messages.js";
import type { Contents, LineChange } from "../workspace/contents.js";
import type { Project } from "../workspace/project.js";
import type { Workspace } from "../workspace/workspace.js";
import { basics } from "./basics.js";
import {
  breakpointGutters,
  breakpointsIn,
  keepBreakpoints,
  keptBreakpoints,
  markBreakpoints,
} from "./breakpoints.js";
import { encodingBar } from "./encoding.js";
import { fieldKeys } from "./fields.js";
import { wordHelp } from "./help.js";
import { type LineMark, markLines, offsetOf, sourceMarks, surveyMarks } from "./marks.js";
import { Problems } from "./problems.js";

/** A file keeps its cursor and its undo history while another file is shown. */
interface OpenFile {
  state: EditorState;
  contents: Contents;
}

function lineChanges({ startState: { doc }, changes }: ViewUpdate): LineChange[] {
  const all: LineChange[] = [];
  changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
    const [first, last] = [doc.lineAt(from).number - 1, doc.lineAt(to).number - 1];
    all.push({ first, removed: last - first, added: inserted.lines - 1 });
  });
  return all;
}

export class Editor {
  readonly element: HTMLElement;
  /** What the library takes the active file for. */
  kind: FileKind = "source";
  onKindChange = () => {};

  readonly #view = new EditorView();
  readonly #problems: Problems;
  readonly #projects = new WeakMap<Project, Map<string, OpenFile>>();
  readonly #marked = new Map<LineMark, { file: string; lines: number[] }>();
  #shown?: OpenFile;
  #file = "";
  #isEditing = false;
  #isSurveying = false;
  #needsSurvey = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly library: Library,
  ) {
    this.#problems = new Problems(library, this);
    this.element = element(
      "section",
      { class: "editor card", "aria-label": "Editor" },
      encodingBar(workspace),
      this.#view.dom,
      this.#problems.element,
    );
    workspace.onChange(() => this.#follow());
    this.#follow();
  }

  focus(): void {
    this.#view.focus();
  }

  /** Selects a place, in whichever file it is. */
  goTo(range: TextRange): void {
    if (!this.#open(range.file)) return;
    const { from, to } = this.#offsetsOf(range);
    this.#view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.focus();
  }

  replace(range: TextRange, insert: string): void {
    if (this.#open(range.file) && !this.#view.state.readOnly)
      this.#view.dispatch({ changes: { ...this.#offsetsOf(range), insert } });
    this.focus();
  }

  /** Marks some lines, in place of those that had this mark. */
  mark(mark: LineMark, file: string, lines: number[]): void {
    this.#marked.set(mark, { file, lines });
    this.#view.dispatch({ effects: this.#markEffect(mark) });
  }

  /** Scrolls to a line, and leaves the cursor and the keyboard's focus where they are. */
  reveal(file: string, line: number): void {
    if (!this.#open(file)) return;
    // `scrollIntoView` would also scroll a phone's page away from the button that was pressed.
    const { scrollDOM, state } = this.#view;
    const { top, bottom } = this.#view.lineBlockAt(offsetOf(state.doc, line));
    if (
      top < scrollDOM.scrollTop ||
      2 * bottom - top > scrollDOM.scrollTop + scrollDOM.clientHeight
    ) {
      scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
    }
  }

  #open(file: string): boolean {
    if (file !== this.#file && this.workspace.files.has(file)) this.workspace.select(file);
    return file === this.#file;
  }

  #offsetsOf({ line, start, end }: TextRange): { from: number; to: number } {
    const { doc } = this.#view.state;
    return { from: offsetOf(doc, line, start), to: offsetOf(doc, line, end) };
  }

  #markEffect(mark: LineMark): StateEffect<unknown> {
    const marked = this.#marked.get(mark);
    return markLines(this.#view.state.doc, mark, marked?.file === this.#file ? marked.lines : []);
  }

  /** Shows the workspace's active file. */
  #follow(): void {
    if (this.#isEditing) return;
    const { project, active, activeFile } = this.workspace;
    const files = this.#projects.get(project) ?? new Map<string, OpenFile>();
    this.#projects.set(project, files);
    if (files.get(active)?.contents !== activeFile)
      files.set(active, { state: this.#newState(active, activeFile), contents: activeFile });
    const file = files.get(active)!;
    if (file !== this.#shown) {
      [this.#shown, this.#file] = [file, active];
      this.kind = "source";
      this.#view.setState(file.state);
      this.#view.dispatch({
        effects: [
          ...[...this.#marked.keys()].map((mark) => this.#markEffect(mark)),
          EditorView.scrollIntoView(file.state.selection.main.head, { y: "nearest" }),
        ],
      });
    }
    const breakpoints = keptBreakpoints(this.workspace, active);
    this.#view.dispatch({ effects: markBreakpoints(file.state.doc, breakpoints) });
    void this.#survey();
  }

  #toggleBreakpoint(line: number): void {
    const lines = keptBreakpoints(this.workspace, this.#file);
    if (!lines.delete(line) && this.kind === "source") lines.set(line, "");
    if (this.kind === "records")
      say("To set a breakpoint in records, press Step, and click a line of the disassembly.");
    keepBreakpoints(this.workspace, this.#file, lines);
  }

  #newState(file: string, contents: Contents): EditorState {
    const extensions = [
      fieldKeys,
      EditorState.readOnly.of(!contents.isEditable),
      // The Run view handles this key. The editor would add a line.
      keymap.of([{ key: "Mod-Enter", run: () => true }]),
      basics(`${file}. Press Escape and then Tab to leave the editor.`),
      breakpointGutters((line) => this.#toggleBreakpoint(line)),
      sourceMarks,
      wordHelp({
        library: this.library,
        file,
        goTo: (range) => this.goTo(range),
      }),
      tooltips({ position: "fixed" }),
      placeholder("Type a SIC, SIC/XE or MIPS program, or drop files on the page."),
      EditorView.updateListener.of((update) => this.#noteUpdate(update)),
    ];
    return EditorState.create({ doc: contents.textForEditor, extensions });
  }

  #noteUpdate(update: ViewUpdate): void {
    const { state, docChanged, viewportChanged } = update;
    const file = this.#shown!;
    file.state = state;
    if (docChanged) {
      // The editor shows this change already, so it does not follow it.
      this.#isEditing = true;
      this.workspace.edit(state.doc.toString(), lineChanges(update));
      file.contents = this.workspace.activeFile;
      const lines = breakpointsIn(state);
      keepBreakpoints(this.workspace, this.#file, lines);
      this.#isEditing = false;
      // Typing can push a mark into its line, and it is shown only at the start of one.
      if (lines.size > 0) this.#view.dispatch({ effects: markBreakpoints(state.doc, lines) });
    }
    if (docChanged || viewportChanged) void this.#survey();
  }

  /** Asks about the lines in view. If the user types faster than that, only the last text counts. */
  async #survey(): Promise<void> {
    this.#needsSurvey = true;
    if (this.#isSurveying) return;
    this.#isSurveying = true;
    while (this.#needsSurvey) {
      this.#needsSurvey = false;
      const {
        state: { doc },
        viewport,
      } = this.#view;
      const lines = {
        from: doc.lineAt(viewport.from).number - 1,
        to: doc.lineAt(viewport.to).number,
      };
      const survey = await this.library
        .ask("survey", { file: this.#file, ...lines })
        .catch((error: unknown): FileSurvey => ({
          kind: "source",
          title: "",
          notices: error instanceof Refusal ? error.notices : [],
          highlights: [],
          codes: [],
        }));
      if (doc === this.#view.state.doc) this.#showSurvey(survey);
    }
    this.#isSurveying = false;
  }

  #showSurvey(survey: FileSurvey): void {
    const { state } = this.#view;
    const underline = ({ range, severity, message, hint }: Notice): Diagnostic[] =>
      range?.file === this.#file
        ? [{ ...this.#offsetsOf(range), severity, message: `${message}\nHint: ${hint}` }]
        : [];
    this.#view.dispatch(setDiagnostics(state, survey.notices.flatMap(underline)), {
      effects: surveyMarks(state.doc, survey),
    });
    this.#problems.show(this.#file, survey);
    this.kind = survey.kind;
    this.onKindChange();
  }
}

// Compares the output of a student's own assembler with the right one for the active file.

import { button, count, element, span } from "../dom.js";
import type { MarkedFinding } from "../library/types.js";
import { acceptDrops, chooseFiles, readText } from "../opening.js";
import { heading, menu, note, sentence } from "../parts.js";
import { findingDetails } from "./finding.js";
import { PastedText } from "./pasted.js";
import { AnswerBox, type Page, type View } from "./view.js";

const KINDS = {
  records: "Records or a listing",
  symbols: "A symbol table",
  literals: "A literal table",
  intermediate: "An intermediate file",
  map: "A load map",
  memory: "A memory dump",
};
const PAUSE_MILLISECONDS = 250;
const MOST_FINDINGS = 100;

export class CheckView implements View {
  readonly element: HTMLElement;
  readonly #box: AnswerBox;
  readonly #pasted = new PastedText((text, isTyped) => this.#noteEdit(text, isTyped));
  readonly #kind = menu(KINDS, (kind) => {
    this.page.workspace.keep("checked", kind);
    void this.refresh();
  });
  #timer?: number;

  constructor(private readonly page: Page) {
    this.#box = new AnswerBox(page, "long");
    this.#box.element.ariaLive = "polite";
    this.#kind.ariaLabel = "What you have pasted";
    acceptDrops(this.#pasted.element, (files) => this.#read(files));
    const open = button("Open…", () => chooseFiles((files) => this.#read(files)));
    this.element = element(
      "div",
      { class: "view card" },
      heading("Check my work", this.#kind, open),
      this.#pasted.element,
      this.#box.element,
    );
  }

  /** While the student types in either text, nothing is scrolled away from them. */
  async refresh(isTyped = this.page.editor.element.matches(":focus-within")): Promise<void> {
    const { library, workspace } = this.page;
    const [file, text] = [workspace.active, `${workspace.kept("pasted") ?? ""}`];
    const kind = Object.keys(KINDS).find((it) => it === workspace.kept("checked")) ?? "records";
    this.#kind.value = kind;
    this.#pasted.show(text);
    this.#mark([]);
    if (!text.trim()) {
      return this.#box.clear(
        note(
          `Give ${file} to the assembler that you have written, and paste its output above. Each difference is explained, and is marked in both texts.`,
        ),
      );
    }
    await this.#box.show(library.ask("check", { file, text, kind }), (findings) => {
      this.#mark(findings);
      const isLoaded = kind === "map" || kind === "memory";
      const mayBeElsewhere =
        isLoaded && ["start-address", "unreadable"].includes(findings[0]?.finding.cause ?? "");
      if (!findings[0])
        return [note(element("b", { class: "good" }, `This is right for ${file}.`))];
      if (!isTyped) this.#reveal(findings[0]);
      return [
        note(element("b", { class: "bad" }, count(findings.length, "finding")), ` for ${file}`),
        mayBeElsewhere && note("The open file is loaded first, at the load address of Settings."),
        element(
          "ul",
          { class: "notices" },
          ...findings.slice(0, MOST_FINDINGS).map((it) => this.#item(it)),
        ),
      ];
    });
  }

  leave(): void {
    clearTimeout(this.#timer);
    this.#box.clear();
    this.#mark([]);
  }

  #noteEdit(text: string, isTyped: boolean): void {
    this.page.workspace.keep("pasted", text);
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.refresh(isTyped), PAUSE_MILLISECONDS);
  }

  #read([file]: File[]): void {
    if (!file) return;
    void this.#box.show(readText(this.page.library, file), (text) => {
      this.#pasted.replace(text);
      return [];
    });
  }

  #item(marked: MarkedFinding): HTMLElement {
    return element(
      "li",
      { class: "error" },
      element(
        "div",
        {},
        span("finding", ...sentence(marked.finding.message)),
        " ",
        marked.finding.cause !== "unreadable" &&
          button("Show", () => this.#reveal(marked), { class: "link" }),
      ),
      findingDetails(marked.finding),
    );
  }

  #mark(findings: MarkedFinding[]): void {
    const { editor, workspace } = this.page;
    const sourceLines = findings.flatMap((it) => it.sourceLines);
    editor.mark("finding", workspace.active, sourceLines);
    this.#pasted.mark(findings);
  }

  #reveal(marked: MarkedFinding): void {
    const [line] = marked.sourceLines;
    if (line !== undefined) this.page.editor.reveal(this.page.workspace.active, line);
    this.#pasted.reveal(marked);
  }
}

// The class page, and the files that the instructor takes away.

import { download, fromBase64 } from "../../bytes.js";
import { type Attributes, type Child, button, count, element, fill } from "../../dom.js";
import type { GradedClass, RosterChoices } from "../../library/types.js";
import { putOnPaper, unwrapped } from "../../paper.js";
import { heading, labelled, line, note, sentence, setOptions } from "../../parts.js";

export class Results {
  readonly element: HTMLElement;
  readonly #existing = element("select");
  readonly #added = element("input", { type: "text" });
  readonly #addedLabel = labelled("or a new column", this.#added);
  readonly #aboutGradebook = element("div", { role: "status" });
  readonly #saveGradebook = this.#outlet(
    "Download the gradebook",
    () => download("gradebook.csv", this.#graded!.roster!.gradebook!.text),
    { class: "primary" },
  );
  readonly #gradebook = element(
    "div",
    {},
    line(labelled("Column for the grades", this.#existing), this.#addedLabel, this.#saveGradebook),
    this.#aboutGradebook,
  );
  readonly #buttons = [
    this.#outlet("Download the CSV", () => download("grades.csv", this.#graded!.csv)),
    this.#outlet("Download the notes", () =>
      download("notes.zip", fromBase64(this.#graded!.zippedNotes)),
    ),
    this.#outlet("Download the class page", () => download("class.html", this.#graded!.page)),
    this.#outlet("Print", () => print()),
  ];
  readonly #report = element("div");
  #graded?: GradedClass;

  constructor(
    onChange: () => void,
    private readonly mayHandOut: () => boolean,
  ) {
    this.element = element(
      "section",
      { hidden: true },
      element("div", { class: "card" }, heading("Grades", ...this.#buttons), this.#gradebook),
      this.#report,
    );
    // Only one of the two names the column. A text field's `change` would come as the user clicks
    // a download, and the grading would disable that button.
    for (const [changed, other] of [
      [this.#existing, this.#added],
      [this.#added, this.#existing],
    ] as const) {
      changed.addEventListener("input", () => {
        other.value = "";
        onChange();
      });
    }
  }

  get column(): string {
    return this.#added.value.trim() || this.#existing.value;
  }

  set isBusy(isBusy: boolean) {
    for (const button of this.#buttons) button.disabled = isBusy;
    this.#saveGradebook.disabled = isBusy || !this.#graded?.roster?.gradebook;
  }

  show(graded: GradedClass | undefined): void {
    const isSamePage = graded?.page === this.#graded?.page;
    this.#graded = graded;
    this.isBusy = false;
    this.element.hidden = !graded;
    this.#gradebook.hidden = !graded?.roster;
    if (graded?.roster) this.#showGradebook(graded.roster, graded);
    if (!isSamePage) fill(this.#report, graded && classPage(graded.page));
  }

  /** A browser prints only the top of a frame, so the table and the notes are printed instead. */
  preparePrinting(): void {
    if (!this.#graded) return putOnPaper();
    const { text, notes } = this.#graded;
    const [table = "", ...rest] = text.split(/(?<=\n)(?=\n)/);
    putOnPaper(
      element("div", { class: "new-page" }, unwrapped(table), element("pre", {}, rest.join(""))),
      ...notes.map((it) => element("pre", { class: "new-page" }, it)),
    );
  }

  /** A button with which the grades leave the page. */
  #outlet(label: string, action: () => void, attributes?: Attributes): HTMLButtonElement {
    return button(label, () => this.mayHandOut() && action(), attributes);
  }

  #showGradebook(roster: RosterChoices, { work }: GradedClass): void {
    const chosen = this.#existing.value;
    // The column of an earlier roster stays in the menu, so that the reason for its error is seen.
    const columns = new Set([...roster.columns, chosen].filter(Boolean));
    const options = [...columns].map((column) => [column, column]);
    setOptions(this.#existing, [["", "Choose…"], ...options]).value = chosen;
    this.#addedLabel.hidden = !roster.takesNewColumn && !this.#added.value;
    const waiting = work.filter(({ score }) => score === null).length;
    const warning = (...text: Child[]) => note(element("b", { class: "bad" }, ...text));
    fill(
      this.#aboutGradebook,
      roster.problem && warning(...sentence(roster.problem)),
      !this.column && note("Choose a column. You then get a file that your course site imports."),
      roster.gradebook &&
        waiting > 0 &&
        warning(`No grade is written yet for the ${count(waiting, "student")} to review.`),
      ...(roster.gradebook?.remarks ?? []).map((remark) => note(...sentence(remark))),
    );
  }
}

/** Without `allow-same-origin`, the class page cannot reach the user's files. */
function classPage(page: string): HTMLElement {
  return element("iframe", {
    class: "card",
    title: "The class page",
    sandbox: "allow-scripts allow-modals allow-downloads",
    allow: "clipboard-write *",
    srcdoc: page,
  });
}

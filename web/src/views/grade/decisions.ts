// The list of what the instructor has decided. Its rows are those of the overrides file.

import { download } from "../../bytes.js";
import { button, count, element, fill, span } from "../../dom.js";
import type { GradedClass, Override } from "../../library/types.js";
import { say, sayUntilRead } from "../../messages.js";
import { heading, note } from "../../parts.js";
import { describe } from "./names.js";
import { NO_GRADING } from "./revision.js";

/** No decision goes without a word. */
export function tell(reason: string, rows: Override[], graded?: GradedClass): void {
  if (rows.length === 0) return;
  sayUntilRead(`${reason} ${rows.map((it) => describe(it, graded)).join(". ")}.`);
}

export class Decisions {
  all: Override[] = [];
  readonly element: HTMLElement;
  readonly #list = element("ul", { class: "decisions" });
  readonly #save = button("Save the decisions", () => this.#download());
  /** The decisions that the library has last accepted, and their overrides file. */
  #accepted?: { rows: Override[]; file: string };
  #isSaved = true;

  constructor(
    private readonly onRemoval: () => void,
    private readonly mayHandOut: () => boolean,
  ) {
    this.element = element(
      "section",
      { class: "card", hidden: true },
      heading(
        "Your decisions",
        button("Remove all", () => this.#removeAll()),
        this.#save,
      ),
      note(
        "These apply to whichever class is given above. The page forgets them when it is closed, so save them. To use that file again, drop it with the class, or give it to --overrides.",
      ),
      this.#list,
    );
    addEventListener("beforeunload", (event) => this.#isSaved || event.preventDefault());
  }

  set isBusy(isBusy: boolean) {
    this.#save.disabled = isBusy;
  }

  replaceAll(decisions: Override[]): void {
    this.all = decisions;
    this.#isSaved = decisions.length === 0;
  }

  /** Adds the rows of an overrides file. */
  add(decisions: Override[]): void {
    const known = new Set(this.all.map((it) => JSON.stringify([describe(it), it.work])));
    const added = decisions.filter((it) => !known.has(JSON.stringify([describe(it), it.work])));
    // No file has both the earlier rows and these.
    if (known.size > 0 && added.length > 0) this.#isSaved = false;
    this.all = [...this.all, ...added];
  }

  /** Takes back what these rows say about a grade. The work still has the same owner. */
  withdraw(rows: Override[]): void {
    const kept: Override[] = [];
    for (const row of this.all) {
      if (!rows.includes(row)) kept.push(row);
      else if (row.student) kept.push({ ...row, ...NO_GRADING });
    }
    this.replaceAll(kept);
  }

  /**
   * Removes each 0 for an absence that has ended, and returns whether there was one. A comment on
   * other work is only left unused, because that work may be given again.
   */
  removeOutdated(graded: GradedClass): boolean {
    const outdated = this.all.filter(
      ({ score }, index) => score !== null && graded.outdated.includes(index),
    );
    if (outdated.length === 0) return false;
    this.withdraw(outdated);
    const lost = outdated.map((row) => ({ ...row, student: null }));
    tell("These students have other work now, so your decisions are removed.", lost, graded);
    return true;
  }

  /** A later file of the same name may be another student's. */
  forgetOwners(files: string[], graded: GradedClass | undefined): void {
    const ended = this.all.filter((it) => it.student !== null && files.includes(it.submission));
    if (ended.length === 0) return;
    this.replaceAll(this.all.filter((it) => !ended.includes(it)));
    tell("The file is removed, and so are these decisions.", ended, graded);
  }

  /** The same students hand in the next assignment, and some decisions would fit that one too. */
  remind(): void {
    if (this.all.length > 0)
      say("You have decisions already. If this is another assignment, remove them.");
  }

  show(graded: GradedClass | undefined): void {
    if (graded) this.#accepted = { rows: this.all, file: graded.overrides };
    this.#save.disabled = this.#accepted?.rows !== this.all;
    this.element.hidden = this.all.length === 0;
    const items = this.all.map((decision, index) => {
      const remove = () => {
        this.replaceAll(this.all.filter((it) => it !== decision));
        this.onRemoval();
      };
      const text = describe(decision, graded);
      const attributes = { class: "link", "aria-label": `Remove the decision ${text}` };
      // Errors name the rows of the file, whose first row has the headings.
      const row = span("", span("faint", `Row ${index + 2} `), text);
      return element("li", {}, row, button("Remove", remove, attributes));
    });
    fill(this.#list, ...items);
  }

  #removeAll(): void {
    const warning = this.#isSaved ? "" : " Your latest changes are not saved.";
    if (!confirm(`Remove ${count(this.all.length, "decision")}?${warning}`)) return;
    this.replaceAll([]);
    this.onRemoval();
  }

  #download(): void {
    if (!this.#accepted || !this.mayHandOut()) return;
    download("overrides.csv", this.#accepted.file);
    this.#isSaved = true;
  }
}

// Grades a class. The files go to a worker of their own, and never leave the computer.

import { download, fromBase64 } from "../bytes.js";
import { count, element, fill } from "../dom.js";
import { type Library, Refusal } from "../library/library.js";
import type { GradedClass, GradingChoices, Override } from "../library/types.js";
import { say } from "../messages.js";
import { putOnPaper } from "../paper.js";
import { refusalList } from "../notices.js";
import { isNamedAsProgram } from "../opening.js";
import { note } from "../parts.js";
import { GroupingChoices } from "./grade/choices.js";
import { Decisions, tell } from "./grade/decisions.js";
import { GivenFiles } from "./grade/files.js";
import { Results } from "./grade/results.js";
import { Reviews } from "./grade/reviews.js";
import { type Decision, revise } from "./grade/revision.js";
import type { Page, View } from "./view.js";

export class GradeView implements View {
  readonly element: HTMLElement;
  readonly isWide = true;
  readonly #grader: Library;
  readonly #files = new GivenFiles(
    () => this.#grade(),
    (removed) => {
      this.#decisions.forgetOwners(removed, this.#graded);
      this.#decisions.remind();
    },
  );
  readonly #grouping = new GroupingChoices(() => this.#grade());
  readonly #decisions = new Decisions(
    () => this.#gradeAfterRemoval(),
    () => this.#reviews.mayLeaveOutDrafts(),
  );
  readonly #results = new Results(
    () => this.#grade(),
    () => this.#reviews.mayLeaveOutDrafts(),
  );
  readonly #reviews: Reviews = new Reviews({
    decide: (decision) => this.#decide(decision),
    withdraw: (rows) => {
      this.#decisions.withdraw(rows);
      void this.#gradeAfterRemoval();
    },
    open: (submission, file) => this.#open(submission, file),
  });
  readonly #status = element("div", { role: "status" });
  #graded?: GradedClass;
  /** The settings that the shown grades depend on. */
  #gradedWith?: unknown;
  /** The number of the latest grading. What an earlier one finds is dropped. */
  #latest = 0;

  constructor(private readonly page: Page) {
    this.#grader = page.library.another();
    this.element = element(
      "div",
      { class: "view bare grade" },
      this.#files.element,
      this.#grouping.element,
      this.#status,
      this.#reviews.element,
      this.#decisions.element,
      this.#results.element,
    );
  }

  /** Takes files that were dropped outside the three zones. The first programs are the reference. */
  async take(files: File[]): Promise<void> {
    const isReference = ({ name }: File) =>
      !this.#files.roles.includes("reference") && (isNamedAsProgram(name) || /\.toml$/i.test(name));
    const [reference, others] = [files.filter(isReference), files.filter((it) => !isReference(it))];
    if (reference.length > 0) await this.#files.add(reference, "reference");
    if (others.length > 0) await this.#files.add(others, "submission");
  }

  refresh(): void {
    if (this.#gradedWith !== this.page.workspace.settings) void this.#grade();
    else this.#results.preparePrinting();
  }

  leave(): void {
    putOnPaper();
  }

  #choices(decisions = this.#decisions.all): GradingChoices {
    const { roles } = this.#files;
    return { ...this.#grouping.chosen(), roles, column: this.#results.column, decisions };
  }

  #ask(decisions: Override[]) {
    const choices = this.#choices(decisions);
    return this.#grader.ask("grade", { choices }, this.#files.attachments);
  }

  async #grade(): Promise<void> {
    const number = ++this.#latest;
    const { settings } = this.page.workspace;
    this.#gradedWith = settings;
    this.#grouping.showSettings(settings);
    // An earlier class may still be in work.
    this.#grader.close();
    if (this.#files.roles.length === 0) return this.#showNothing();
    this.#setBusy(true);
    try {
      const answer = await this.#ask(this.#decisions.all);
      if (number !== this.#latest) return;
      if (answer.outcome === "graded") return this.#accept(answer);
      if (answer.outcome === "awaitsClass") return this.#showNothing();
      if (answer.role === "overrides") return this.#takeOverrides(answer.file);
      this.#files.move(answer.file, answer.role);
    } catch (error) {
      if (number !== this.#latest) return;
      this.#showNothing();
      const reasons = refusalList(error);
      fill(this.#status, note("There are no grades yet, because of this:"), reasons);
    }
  }

  /** The reports speak of an outdated decision, so they are made again without it. */
  async #accept(graded: GradedClass): Promise<void> {
    if (!this.#decisions.removeOutdated(graded)) return this.#show(graded);
    await this.#gradeAfterRemoval();
  }

  #gradeAfterRemoval(): Promise<void> {
    // The remark may count the decisions of a file, and these may be gone.
    this.#files.clearRemarkOnClass();
    return this.#grade();
  }

  async #takeOverrides(index: number): Promise<void> {
    const file = this.#files.takeOut(index);
    try {
      const decisions = await this.page.library.ask("readOverrides", {}, [file]);
      this.#decisions.add(decisions);
      this.#files.remarkOnClass(`${file.name} has ${count(decisions.length, "decision")}.`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#files.remarkOnClass(`${file.name} is left out: ${error.message}.`);
    }
    await this.#grade();
  }

  /** Nothing has changed if it is false, or throws a `Refusal`. */
  async #decide(decision: Decision): Promise<boolean> {
    if (!this.#graded) return false;
    const { rows, dropped, replaced } = revise(this.#decisions.all, decision, this.#graded);
    const number = ++this.#latest;
    this.#setBusy(true);
    try {
      const answer = await this.#ask(rows);
      if (number !== this.#latest || answer.outcome !== "graded") return false;
      this.#decisions.replaceAll(rows);
      tell("The work has other owners now, so these decisions are removed.", dropped, answer);
      const whose = decision.member === null ? "" : " for this student";
      tell(`The new score replaces these${whose}.`, replaced, answer);
      await this.#accept(answer);
      return true;
    } catch (error) {
      if (number !== this.#latest) return false;
      throw error;
    } finally {
      if (number === this.#latest) this.#setBusy(false);
    }
  }

  async #open(submission: string, file: string): Promise<void> {
    const given = { choices: this.#choices(), submission, file };
    try {
      const bytes = await this.#grader.ask("handedFile", given, this.#files.attachments);
      download(`${submission} - ${file.replace(/.*\//, "")}`, fromBase64(bytes));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(`This file cannot be opened: ${error.message}.`);
    }
  }

  /** Nothing can be decided or downloaded while the shown grades are out of date. */
  #setBusy(isBusy: boolean): void {
    fill(this.#status, isBusy && note("Grading…"));
    this.#reviews.isBusy = this.#results.isBusy = this.#decisions.isBusy = isBusy;
  }

  #show(graded: GradedClass | undefined): void {
    this.#graded = graded;
    this.#setBusy(false);
    this.#grouping.show(graded, this.#files.roles.filter((it) => it === "submission").length);
    this.#reviews.show(graded, this.#decisions.all);
    this.#decisions.show(graded);
    this.#results.show(graded);
    if (!this.element.hidden) this.#results.preparePrinting();
  }

  #showNothing(): void {
    this.#show(undefined);
    fill(this.#status, note("The grades appear when you have given the reference and the class."));
  }
}

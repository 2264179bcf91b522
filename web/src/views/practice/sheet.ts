// One problem: what is given, and a field for each answer. The answers are kept with the project.

import { button, element, fill, span } from "../../dom.js";
import type { ChosenProblem, Exercise, Marking, Worksheet } from "../../library/types.js";
import { refusalList } from "../../notices.js";
import { codeField, prose } from "../../parts.js";
import type { Page } from "../view.js";

const UNANSWERED: Marking = { result: "unanswered" };

const withoutAddress = (subject: string) => subject.replace(/^[0-9A-F]+ {2}/, "");

/** The names under which the answers are kept. Equal exercises are told apart by their order. */
function idsOf(exercises: Exercise[], nameOf: (subject: string) => string): string[] {
  const repeats = new Map<string, number>();
  return exercises.map(({ heading, subject }) => {
    const title = `${heading}: ${nameOf(subject)}`;
    repeats.set(title, (repeats.get(title) ?? 0) + 1);
    return `${title} #${repeats.get(title)}`;
  });
}

class ExerciseRow {
  readonly element: HTMLElement;
  readonly field: HTMLInputElement;
  readonly #verdict = element("div", { class: "verdict", "aria-live": "polite" });
  #marking = UNANSWERED;

  /** `id` stays the same when other lines of the student's file are edited. */
  constructor(
    readonly id: string,
    private readonly exercise: Exercise,
  ) {
    const { heading, subject, remark, isLong } = exercise;
    this.field = codeField(`${heading}: ${subject}`);
    this.field.enterKeyHint = "next";
    this.element = element(
      "div",
      { class: isLong ? "exercise long" : "exercise" },
      span("subject", subject, remark && element("small", {}, ...prose(remark))),
      this.field,
      this.#verdict,
    );
  }

  get isRight(): boolean {
    return this.#marking.result === "right";
  }

  show(marking: Marking): void {
    // A working that is open stays open.
    if (JSON.stringify(marking) === JSON.stringify(this.#marking)) return;
    this.#marking = marking;
    this.element.classList.toggle("right", marking.result === "right");
    this.element.classList.toggle("wrong", marking.result === "wrong");
    if (marking.result === "wrong") this.offerWorking(marking.sentences);
    else fill(this.#verdict, this.isRight && "Right");
  }

  offerWorking(sentences: string[] = []): void {
    const { working, answer } = this.exercise;
    const text = `${working}The answer is ${answer}.`;
    const offer: HTMLElement = button(
      "Show the working",
      () => offer.replaceWith(element("pre", { class: "working" }, text)),
      { class: "link" },
    );
    fill(this.#verdict, ...prose(sentences.join(" ")), " ", offer);
  }

  showError(error: unknown): void {
    fill(this.#verdict, refusalList(error));
  }
}

export class SheetView {
  readonly element: HTMLElement;
  readonly #given: HTMLElement;
  readonly #rows: ExerciseRow[] = [];
  /** The name under which the project keeps the answers. */
  readonly #keptAs: string;

  constructor(
    private readonly page: Page,
    private readonly problem: ChosenProblem,
    sheet: Worksheet,
    private readonly score: HTMLElement,
  ) {
    const name = "name" in problem ? problem.name : `${problem.kind} of ${problem.file}`;
    this.#keptAs = `answers to ${name}`;
    this.#given = element(
      "div",
      { class: "given", tabindex: 0, role: "group", "aria-label": "What is given" },
      ...sheet.lines.map((text) => element("div", {}, text)),
    );
    const list = element("div", { class: "exercises" });
    // An edit moves the statements of one's own file, so their addresses cannot name them.
    const ids = idsOf(sheet.exercises, "name" in problem ? (subject) => subject : withoutAddress);
    for (const [index, exercise] of sheet.exercises.entries()) {
      if (exercise.heading !== sheet.exercises[index - 1]?.heading)
        list.append(element("h3", {}, exercise.heading));
      list.append(this.#addRow(ids[index]!, exercise));
    }
    this.element = element("div", { class: "worksheet" }, this.#given, list);
    void this.#mark();
  }

  clear(): void {
    for (const { field } of this.#rows) field.value = "";
    this.page.workspace.keep(this.#keptAs, undefined);
    void this.#mark();
  }

  #keptAnswers(): Record<string, unknown> {
    return Object(this.page.workspace.kept(this.#keptAs));
  }

  #addRow(id: string, exercise: Exercise): HTMLElement {
    const row = new ExerciseRow(id, exercise);
    const { field } = row;
    const index = this.#rows.push(row) - 1;
    field.value = `${this.#keptAnswers()[id] ?? ""}`;
    field.addEventListener("input", () => {
      this.page.workspace.keep(this.#keptAs, { ...this.#keptAnswers(), [id]: field.value });
      row.show(UNANSWERED);
    });
    field.addEventListener("blur", () => this.#mark(row));
    field.addEventListener("keydown", async (event) => {
      if (event.key !== "Enter") return;
      if (!field.value.trim()) return row.offerWorking();
      await this.#mark(row);
      if (document.activeElement !== field) return;
      if (row.isRight) this.#rows[index + 1]?.field.focus();
      else row.element.scrollIntoView({ block: "nearest" });
    });
    field.addEventListener("focus", () => this.#pointAt(exercise.line));
    return row.element;
  }

  /** All answers are marked, because one may follow from another. `asker` shows any trouble. */
  async #mark(asker?: ExerciseRow): Promise<void> {
    const answers = this.#rows.map(({ field }) => field.value);
    try {
      const markings = await this.page.library.ask("mark", { problem: this.problem, answers });
      for (const [index, row] of this.#rows.entries()) {
        // The student may have gone on typing.
        if (row.field.value === answers[index]) row.show(markings[index] ?? UNANSWERED);
      }
    } catch (error) {
      asker?.showError(error);
    }
    const right = this.#rows.filter((row) => row.isRight).length;
    this.score.textContent = `${right} of ${this.#rows.length} right`;
  }

  #pointAt(index: number | null): void {
    const given = this.#given;
    given.querySelector(".chosen")?.classList.remove("chosen");
    const line = index === null ? undefined : given.children[index];
    if (!(line instanceof HTMLElement)) return;
    line.classList.add("chosen");
    // `scrollIntoView` would also scroll a phone's page away from the field.
    const top = line.offsetTop - given.scrollTop;
    if (top < 0 || top + 2 * line.offsetHeight > given.clientHeight)
      given.scrollTop = line.offsetTop - given.clientHeight / 3;
  }
}

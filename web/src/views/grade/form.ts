// The form with which the instructor settles one review, or changes one grade.

import { button, element, fill } from "../../dom.js";
import type { GradedClass, Override, ReviewedWork } from "../../library/types.js";
import { refusalList } from "../../notices.js";
import { labelled, line, note, sentence } from "../../parts.js";
import { Field, offer } from "./field.js";
import { describe, keyOf, nameOf, titleOf } from "./names.js";
import { OwnerMenus, ownersOf, teamOf } from "./owners.js";
import { type Decision, inForce, rowsAbout, staleRows } from "./revision.js";

export interface ReviewActions {
  /** It is false if a newer grading came between, and throws a `Refusal` for a wrong decision. */
  decide(decision: Decision): Promise<boolean>;
  withdraw(rows: Override[]): void;
  open(submission: string, file: string): void;
}

/** What one form decides. With no task, it is about the whole work and whose it is. */
export interface Matter {
  work: ReviewedWork;
  task: string | null;
  reason: string | null;
  /** What the work scores, if it has changed since a decision. */
  newScore?: string | null;
  /** All the members of a team have this review, so a decision is for all of them. */
  isForTeam?: boolean;
}

export class ReviewForm {
  readonly element: HTMLFormElement;
  readonly #title = element("h3");
  readonly #about = element("div");
  readonly #file = new Field(element("select"));
  readonly #fileLabel = labelled("File that counts", this.#file.control);
  readonly #ownerMenus = new OwnerMenus();
  readonly #score = new Field(element("input", { type: "number", min: 0, max: 100, step: "any" }));
  readonly #comment = new Field(element("input", { type: "text" }));
  readonly #whom = element("select");
  readonly #whomLabel = labelled("These are for", this.#whom);
  readonly #apply = element("button", { class: "primary" }, "Apply");
  readonly #warning = element("div", { role: "status" });
  readonly #trouble = element("div", { role: "alert" });
  #isApplying = false;
  #shown!: { matter: Matter; graded: GradedClass; decisions: Override[] };

  constructor(
    task: string | null,
    private readonly actions: ReviewActions,
  ) {
    this.element = element(
      "form",
      { class: "review" },
      this.#title,
      this.#about,
      line(
        this.#fileLabel,
        this.#ownerMenus.element,
        labelled(task === null ? "Whole score, of 100" : "Score, of 100", this.#score.control),
        labelled("Comment", this.#comment.control),
        this.#whomLabel,
        this.#apply,
      ),
      this.#warning,
      this.#trouble,
    );
    this.#whom.addEventListener("change", () => this.#showFields());
    this.element.addEventListener("input", () => this.#showWarning());
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#apply.ariaDisabled !== "true") void this.#submit();
    });
  }

  /** Says how things stand now. What the instructor has entered and not applied stays. */
  show(matter: Matter, graded: GradedClass, decisions: Override[]): void {
    this.#shown = { matter, graded, decisions };
    const { work, task } = matter;
    const title = titleOf(work) + (task !== null && graded.tasks.length > 1 ? `: ${task}` : "");
    this.element.ariaLabel = this.#title.textContent = title;
    this.#showAbout();
    const people = task === null && work.files ? graded.roster?.people : undefined;
    this.#ownerMenus.show(people, ownersOf(work, graded, decisions));
    const hasChoiceOfWhom = work.member !== null && !matter.isForTeam;
    const member = [work.member ?? "", `Only ${nameOf(work)}`];
    offer(this.#whom, hasChoiceOfWhom ? [member, ["", "The whole team"]] : []);
    this.#whomLabel.hidden = !hasChoiceOfWhom;
    this.#showFields();
  }

  set isBusy(isBusy: boolean) {
    this.#apply.ariaDisabled = `${isBusy}`;
  }

  get title(): string {
    return this.#title.textContent ?? "";
  }

  get matter(): Matter {
    return this.#shown.matter;
  }

  get hasDraft(): boolean {
    if (this.#isApplying) return false;
    const fields = [this.#file, this.#score, this.#comment];
    return this.#ownerMenus.isChanged || fields.some(({ change }) => change !== undefined);
  }

  /** A settled review has no form, but the panel for another grade has one for everybody. */
  isOffered(graded: GradedClass): boolean {
    const { work, reason } = this.#shown.matter;
    if (reason !== null) return this.element.isConnected;
    return graded.work.some((it) => keyOf(it) === keyOf(work));
  }

  #showAbout(): void {
    const { matter, graded, decisions } = this.#shown;
    const { work, reason, newScore } = matter;
    const scoreOf = ({ score }: ReviewedWork) => score ?? "open";
    const members = teamOf(work, graded).map((row) => `${nameOf(row)} (score ${scoreOf(row)})`);
    const decided = rowsAbout(work, decisions, graded).map((it) => describe(it, graded));
    const links = (work.files ?? []).flatMap((name, index) => [
      index > 0 ? ", " : " Download: ",
      button(name, () => this.actions.open(work.submission, name), { class: "link" }),
    ]);
    const stale = staleRows({ ...matter, member: null }, decisions, graded);
    const withdraw = () => this.#apply.ariaDisabled === "true" || this.actions.withdraw(stale);
    fill(
      this.#about,
      note(...sentence(reason ?? `The whole score is now ${scoreOf(work)}`), ...links),
      members.length > 0 && note(`The team: ${members.join("; ")}.`),
      matter.isForTeam && note(element("b", {}, "This decision is for the whole team.")),
      decided.length > 0 && note(`You have decided: ${decided.join(". ")}.`),
      newScore &&
        line(
          element("b", {}, newScore),
          stale.length > 0
            ? button("Remove my decision", withdraw)
            : matter.task === null && "If these are still its owners, press Apply.",
        ),
    );
  }

  #showFields(): void {
    const { matter, graded, decisions } = this.#shown;
    const subject = { ...matter, member: this.#whom.value || null };
    const { file, score, comment } = inForce(subject, decisions, graded);
    const files = matter.task === null ? [] : (matter.work.files ?? []);
    // An overrides file may leave out a file's folder.
    const names = [...new Set([...files, file, this.#file.control.value])].filter(Boolean);
    offer(this.#file.control, [["", "Choose…"], ...names.map((name) => [name, name])]);
    this.#fileLabel.hidden = files.length === 0;
    this.#file.show(files.length > 0 ? file : "");
    this.#score.show(score);
    this.#comment.show(comment);
    this.#showWarning();
  }

  #showWarning(): void {
    const { matter, graded, decisions } = this.#shown;
    const hasScore =
      this.#score.control.value !== "" ||
      rowsAbout(matter.work, decisions, graded).some(
        ({ task, score }) => score !== null && (task === null || task === matter.task),
      );
    const text = "Your score counts, whichever file is chosen. To use the file's, remove yours.";
    fill(this.#warning, hasScore && !!this.#file.control.value && note(element("b", {}, text)));
  }

  #decision(): Decision {
    const { work, task, reason } = this.#shown.matter;
    // If it is in doubt whose work this is, the same owners are a decision too.
    const owners = this.#ownerMenus.isChanged || reason ? this.#ownerMenus.chosen : [];
    const [file, score] = [this.#file.change, this.#score.change];
    // A member who leaves the team can have no score in it, and all members have the same file.
    const member = this.#whom.value;
    const isForMember = member && !file && (owners.length === 0 || owners.includes(member));
    return {
      work,
      task,
      owners,
      file,
      member: isForMember ? member : null,
      score: typeof score === "string" ? Number(score) : score,
      comment: this.#comment.change,
    };
  }

  async #submit(): Promise<void> {
    const decision = this.#decision();
    const { owners, file, score, comment, member } = decision;
    const hasGrade = score !== undefined || comment !== undefined;
    if (owners.length === 0 && file === undefined && !hasGrade)
      return fill(this.#trouble, note("Nothing is changed. Make a choice, or give a score."));
    if (this.#ownerMenus.lacksFirstOwner)
      return fill(this.#trouble, note("Choose whose work it is, as well as the other members."));
    if (hasGrade && this.#whom.value && member === null)
      return fill(
        this.#trouble,
        note("Apply the file or the members first, and then grade one member."),
      );
    const fields = [this.#file, this.#score, this.#comment];
    const entries = fields.map((field) => ({ field, entry: field.control.value }));
    const chosen = this.#ownerMenus.chosen;
    try {
      this.#isApplying = true;
      if (!(await this.actions.decide(decision)))
        return fill(this.#trouble, note("Something else changed meanwhile. Press Apply again."));
      for (const { field, entry } of entries) field.settle(entry);
      this.#ownerMenus.settle(chosen);
      fill(this.#trouble);
    } catch (error) {
      fill(this.#trouble, refusalList(error));
    } finally {
      this.#isApplying = false;
    }
  }
}

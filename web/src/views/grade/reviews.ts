// The list of reviews, and the way to any other grade.

import { count, element, fill } from "../../dom.js";
import type { GradedClass, Override, ReviewedWork } from "../../library/types.js";
import { heading, note } from "../../parts.js";
import type { Matter, ReviewActions } from "./form.js";
import { ReviewForms } from "./forms.js";
import { OtherGrade } from "./other-grade.js";
import { teamOf } from "./owners.js";

/** The next ones appear as these are settled. */
const MOST_FORMS = 20;

/** A submission with no owner comes first, because absent students may wait for it. */
function openMatters(graded: GradedClass): Matter[] {
  const [ofSubmitted, ofAbsent] = [[] as Matter[], [] as Matter[]];
  for (const work of graded.work.filter(({ score }) => score === null)) {
    const matters = work.files ? ofSubmitted : ofAbsent;
    const team = work.member === null ? [] : teamOf(work, graded);
    for (const review of work.reviews) {
      // A review of a task that all the members have is about their submission, and is shown once.
      const hasIt = ({ reviews }: ReviewedWork) =>
        reviews.some(({ task, reason }) => task === review.task && reason === review.reason);
      const isForTeam = review.task !== null && team.length > 0 && team.every(hasIt);
      const isFirst = team.find(({ score }) => score === null) === work;
      if (!isForTeam || isFirst) matters.push({ work, ...review, isForTeam });
    }
  }
  return [...ofSubmitted, ...ofAbsent];
}

export class Reviews {
  readonly element: HTMLElement;
  readonly #list = element("div");
  readonly #forms: ReviewForms;
  readonly #otherGrade: OtherGrade;
  /** The latest grades. The drafts outlast a time with no class. */
  #graded?: GradedClass;

  constructor(actions: ReviewActions) {
    this.#forms = new ReviewForms(actions);
    this.#otherGrade = new OtherGrade(this.#forms);
    const parts = [this.#list, this.#otherGrade.element];
    this.element = element("section", { class: "card", hidden: true }, ...parts);
    addEventListener("beforeunload", (event) => this.#drafts.length > 0 && event.preventDefault());
  }

  get #drafts(): string[] {
    return this.#graded ? this.#forms.drafts(this.#graded) : [];
  }

  /** Asks before grades leave the page without something that has been typed. */
  mayLeaveOutDrafts(): boolean {
    const drafts = this.#drafts;
    if (drafts.length === 0) return true;
    return confirm(
      `You have not applied what you entered for:\n${drafts.join("\n")}\n\nGo on without it?`,
    );
  }

  set isBusy(isBusy: boolean) {
    this.#forms.isBusy = isBusy;
  }

  show(graded: GradedClass | undefined, decisions: Override[]): void {
    this.element.hidden = !graded;
    if (!graded) return;
    this.#graded = graded;
    const focused = this.element.querySelector<HTMLElement>(":focus");
    const matters = openMatters(graded);
    const waiting = graded.work.filter(({ score }) => score === null).length;
    const first = matters.slice(0, MOST_FORMS);
    const forms = first.map((it) => this.#forms.elementFor(it, graded, decisions));
    fill(
      this.#list,
      heading(waiting > 0 ? `${count(waiting, "student")} to review` : "Nobody needs review"),
      ...forms,
      ...this.#forms.leftOver(graded, decisions, forms),
      matters.length > MOST_FORMS && note("The others appear as you settle these."),
    );
    this.#otherGrade.show(graded, decisions);
    if (focused?.isConnected) focused.focus();
    else if (focused) this.element.querySelector<HTMLElement>("select, input, summary")?.focus();
  }
}

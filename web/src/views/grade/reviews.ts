// The list of reviews, and the way to any other grade.

import { count, element, fill } from "../../dom.js";
import type { GradedClass, Override } from "../../library/types.js";
import { heading, labelled, line, note, setOptions } from "../../parts.js";
import { type Matter, type ReviewActions, ReviewForm, titleOf } from "./form.js";
import { ownersOf } from "./owners.js";

/** The next ones appear as these are settled. */
const MOST_FORMS = 20;

const select = (options: string[][]) => setOptions(element("select"), options);

/** A submission with no owner comes first, because absent students may wait for it. */
function openMatters({ work: rows }: GradedClass): Matter[] {
  const [ofSubmitted, ofAbsent] = [[] as Matter[], [] as Matter[]];
  const seen = new Set<string>();
  for (const work of rows.filter(({ score }) => score === null)) {
    const matters = work.files ? ofSubmitted : ofAbsent;
    if (work.doubt) matters.push({ work, task: null, reason: work.doubt });
    // The members of a team have one submission.
    if (seen.has(work.submission)) continue;
    seen.add(work.submission);
    for (const [task, reason] of work.reviews) matters.push({ work, task, reason });
  }
  return [...ofSubmitted, ...ofAbsent];
}

export class Reviews {
  readonly element = element("section", { class: "card", hidden: true });
  /** The forms that are shown. One keeps what is typed in it while another is applied. */
  #forms = new Map<string, ReviewForm>();
  /** The form under "Change another grade", once that is opened. */
  #otherForm?: ReviewForm;
  #isBusy = false;

  constructor(private readonly actions: ReviewActions) {}

  set isBusy(isBusy: boolean) {
    this.#isBusy = isBusy;
    for (const form of this.#forms.values()) form.isBusy = isBusy;
    if (this.#otherForm) this.#otherForm.isBusy = isBusy;
  }

  show(graded: GradedClass | undefined, decisions: Override[]): void {
    this.element.hidden = !graded;
    if (!graded) return;
    const focused = this.element.querySelector<HTMLElement>(":focus");
    const matters = openMatters(graded);
    const forms = new Map<string, ReviewForm>();
    for (const matter of matters.slice(0, MOST_FORMS)) {
      // The scores and the reason are left out, because they change when another review is settled.
      const { submission, member, name, files } = matter.work;
      const owners = ownersOf(matter.work, graded, decisions);
      const subject = [submission, member, name, files, owners, matter.task];
      const key = JSON.stringify([subject, graded.tasks, graded.roster?.people]);
      const form = this.#forms.get(key) ?? new ReviewForm(matter, owners, graded, this.actions);
      form.describe(matter, graded);
      forms.set(key, form);
    }
    this.#forms = forms;
    const waiting = graded.work.filter(({ score }) => score === null).length;
    fill(
      this.element,
      heading(waiting > 0 ? `${count(waiting, "student")} to review` : "Nobody needs review"),
      ...[...forms.values()].map((form) => form.element),
      matters.length > MOST_FORMS && note("The others appear as you settle these."),
      this.#anyGrade(graded, decisions),
    );
    if (focused?.isConnected) focused.focus();
    else if (focused) this.element.querySelector<HTMLElement>("select, input, summary")?.focus();
  }

  /** Its contents are made when it is opened, because a large class has a long menu. */
  #anyGrade(graded: GradedClass, decisions: Override[]): HTMLElement {
    const summary = element("summary", {}, "Change another grade, or add a comment");
    const details = element("details", { class: "review" }, summary);
    const addContents = () => {
      const who = select(graded.work.map((work, index) => [`${index}`, titleOf(work)]));
      const tasks = graded.tasks.map((task) => [task, task]);
      const what = select([...tasks, ["", "The whole work"]]);
      const place = element("div");
      const draw = () => {
        const work = graded.work[who.selectedIndex]!;
        const matter = { work, task: what.value || null, reason: null };
        const owners = ownersOf(work, graded, decisions);
        this.#otherForm = new ReviewForm(matter, owners, graded, this.actions);
        this.#otherForm.isBusy = this.#isBusy;
        fill(place, this.#otherForm.element);
      };
      for (const menu of [who, what]) menu.addEventListener("change", draw);
      details.append(line(labelled("Student", who), labelled("Task", what)), place);
      draw();
    };
    details.addEventListener("toggle", addContents, { once: true });
    return details;
  }
}

// The forms with which the instructor settles a review, or changes any other grade.

import { button, count, element, fill } from "../../dom.js";
import type { GradedClass, OfferedPerson, Override, ReviewedWork } from "../../library/types.js";
import { heading, labelled, line, note, refusalList, sentence, setOptions } from "../../parts.js";

/** The next ones appear as these are settled. */
const MOST_FORMS = 20;

interface ReviewActions {
  /** It throws a `Refusal` if the decision cannot be used. */
  decide(rows: Override[]): Promise<void>;
  open(submission: string, file: string): void;
}

/** What one form decides. With no task, it is about the whole work and whose it is. */
interface Matter {
  work: ReviewedWork;
  task: string | null;
  reason: string | null;
}

const select = (options: string[][]) => setOptions(element("select"), options);

function ownerMenu(people: OfferedPerson[]): HTMLSelectElement {
  const options = people.map(({ key, name }) => [key, key === name ? key : `${name} (${key})`]);
  return select([["", "Choose…"], ...options, ["nobody", "Nobody on the roster"]]);
}

function titleOf({ submission, name }: ReviewedWork): string {
  return name && name !== submission ? `${name} (${submission})` : submission;
}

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
  #forms = new Map<string, HTMLElement>();
  #isBusy = false;

  constructor(private readonly actions: ReviewActions) {}

  set isBusy(isBusy: boolean) {
    this.#isBusy = isBusy;
    for (const apply of this.element.querySelectorAll("button.primary"))
      apply.ariaDisabled = `${isBusy}`;
  }

  show(graded: GradedClass | undefined): void {
    this.element.hidden = !graded;
    if (!graded) return;
    const hadFocus = this.element.contains(document.activeElement);
    const matters = openMatters(graded);
    const forms = new Map<string, HTMLElement>();
    for (const matter of matters.slice(0, MOST_FORMS)) {
      // The scores are left out, because they change when another task of this student is settled.
      const { submission, member, name, files } = matter.work;
      const subject = [submission, member, name, files, matter.task, matter.reason];
      const key = JSON.stringify([subject, graded.tasks, graded.roster?.people]);
      forms.set(key, this.#forms.get(key) ?? this.#form(matter, graded));
    }
    this.#forms = forms;
    const waiting = graded.work.filter(({ score }) => score === null).length;
    fill(
      this.element,
      heading(waiting > 0 ? `${count(waiting, "student")} to review` : "Nobody needs review"),
      ...forms.values(),
      matters.length > MOST_FORMS && note("The others appear as you settle these."),
      this.#anyGrade(graded),
    );
    if (hadFocus) this.element.querySelector<HTMLElement>("select, input, summary")?.focus();
  }

  /** Its contents are made when it is opened, because a large class has a long menu. */
  #anyGrade(graded: GradedClass): HTMLElement {
    const summary = element("summary", {}, "Change another grade, or add a comment");
    const details = element("details", { class: "review" }, summary);
    const addContents = () => {
      const who = select(graded.work.map((work, index) => [`${index}`, titleOf(work)]));
      const tasks = graded.tasks.map((task) => [task, task]);
      const what = select([...tasks, ["", "The whole work"]]);
      const place = element("div");
      const draw = () => {
        const work = graded.work[who.selectedIndex]!;
        fill(place, this.#form({ work, task: what.value || null, reason: null }, graded));
      };
      for (const menu of [who, what]) menu.addEventListener("change", draw);
      details.append(line(labelled("Student", who), labelled("Task", what)), place);
      draw();
    };
    details.addEventListener("toggle", addContents, { once: true });
    return details;
  }

  #form({ work, task, reason }: Matter, { tasks, roster }: GradedClass): HTMLElement {
    const { submission, member } = work;
    const files = work.files ?? [];
    const file = select([["", "Choose…"], ...files.map((it) => [it, it])]);
    const people = task === null && work.files && roster ? roster.people : [];
    const owners = [ownerMenu(people)];
    const addMember = button("Add a team member", () => {
      const added = ownerMenu(people);
      owners.push(added);
      addMember.before(labelled(`Member ${owners.length}`, added));
      added.focus();
    });
    const score = element("input", { type: "number", min: 0, max: 100, step: "any" });
    const comment = element("input", { type: "text" });
    const trouble = element("div", { role: "alert" });
    const title = titleOf(work) + (task !== null && tasks.length > 1 ? `: ${task}` : "");
    const form = element(
      "form",
      { class: "review", "aria-label": title },
      element("h3", {}, title),
      note(
        ...(reason ? sentence(reason) : [`The whole score is now ${work.score ?? "open"}.`]),
        files.length > 0 && " Download: ",
        ...files.flatMap((name, index) => [
          index > 0 && ", ",
          button(name, () => this.actions.open(submission, name), { class: "link" }),
        ]),
      ),
      line(
        task !== null && files.length > 0 && labelled("File that counts", file),
        people.length > 0 && labelled("Whose work it is", owners[0]!),
        people.length > 0 && addMember,
        labelled(task === null ? "Whole score, of 100" : "Score, of 100", score),
        labelled("Comment", comment),
        element("button", { class: "primary" }, "Apply"),
      ),
      trouble,
    );
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (this.#isBusy) return;
      const students = [...new Set(owners.map(({ value }) => value).filter(Boolean))];
      // A review of a task is about the team's work. Any other score is for this member alone.
      const isForMember = !file.value && students.length === 0 && !(task !== null && reason);
      const decision: Override = {
        submission: isForMember ? (member ?? submission) : submission,
        task: task ?? (tasks.length === 1 && score.value ? tasks[0]! : null),
        file: file.value || null,
        score: score.value ? score.valueAsNumber : null,
        comment: comment.value.trim() || null,
        student: null,
      };
      const rows = students.map((student) => ({ ...decision, student }));
      if (rows.length === 0 && !file.value && !score.value && !decision.comment)
        return fill(trouble, note("Make a choice, or give a score."));
      try {
        await this.actions.decide(rows.length > 0 ? rows : [decision]);
        form.reset();
        fill(trouble);
      } catch (error) {
        fill(trouble, refusalList(error));
      }
    });
    return form;
  }
}

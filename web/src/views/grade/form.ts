// The form with which the instructor settles one review, or changes one grade.

import { button, element, fill, span } from "../../dom.js";
import type { GradedClass, ReviewedWork } from "../../library/types.js";
import { labelled, line, note, refusalList, sentence, setOptions } from "../../parts.js";
import { OwnerMenus, teamOf } from "./owners.js";
import type { Decision } from "./revision.js";

export interface ReviewActions {
  /** It throws a `Refusal` if the decision cannot be used. */
  decide(decision: Decision): Promise<void>;
  open(submission: string, file: string): void;
}

/** What one form decides. With no task, it is about the whole work and whose it is. */
export interface Matter {
  work: ReviewedWork;
  task: string | null;
  reason: string | null;
}

/** Two members of a team may have the same name, so a member's id is shown too. */
function nameOf({ submission, name, member }: ReviewedWork): string {
  if (name && member && member !== name) return `${name}, id ${member}`;
  return name ?? member ?? submission;
}

export function titleOf(work: ReviewedWork): string {
  const name = nameOf(work);
  return name === work.submission ? name : `${name} (${work.submission})`;
}

export class ReviewForm {
  readonly element: HTMLFormElement;
  readonly #reason = span("");
  readonly #team = note();
  readonly #file = element("select");
  readonly #ownerMenus?: OwnerMenus;
  readonly #whom = element("select");
  readonly #score = element("input", { type: "number", min: 0, max: 100, step: "any" });
  readonly #comment = element("input", { type: "text" });
  readonly #apply = element("button", { class: "primary" }, "Apply");
  readonly #trouble = element("div", { role: "alert" });

  constructor(
    private readonly matter: Matter,
    private readonly owners: string[],
    graded: GradedClass,
    private readonly actions: ReviewActions,
  ) {
    const { work, task, reason } = matter;
    const files = work.files ?? [];
    setOptions(this.#file, [["", "Choose…"], ...files.map((name) => [name, name])]);
    if (task === null && work.files && graded.roster)
      this.#ownerMenus = new OwnerMenus(graded.roster.people, owners);
    // A review of a task is always about the whole team's work.
    const hasChoiceOfWhom = teamOf(work, graded).length > 0 && !(task !== null && reason);
    if (hasChoiceOfWhom) {
      const member = [work.member ?? "", `Only ${nameOf(work)}`];
      setOptions(this.#whom, [member, ["", "The whole team"]]);
    }
    const title = titleOf(work) + (task !== null && graded.tasks.length > 1 ? `: ${task}` : "");
    this.element = element(
      "form",
      { class: "review", "aria-label": title },
      element("h3", {}, title),
      note(
        this.#reason,
        files.length > 0 && " Download: ",
        ...files.flatMap((name, index) => [
          index > 0 && ", ",
          button(name, () => actions.open(work.submission, name), { class: "link" }),
        ]),
      ),
      this.#team,
      line(
        task !== null && files.length > 0 && labelled("File that counts", this.#file),
        ...(this.#ownerMenus?.controls ?? []),
        labelled(task === null ? "Whole score, of 100" : "Score, of 100", this.#score),
        labelled("Comment", this.#comment),
        hasChoiceOfWhom && labelled("These are for", this.#whom),
        this.#apply,
      ),
      this.#trouble,
    );
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#apply.ariaDisabled !== "true") void this.#submit();
    });
    this.describe(matter, graded);
  }

  /** Says how things stand now. What is typed in the form stays. */
  describe({ work, reason }: Matter, graded: GradedClass): void {
    const scoreOf = ({ score }: ReviewedWork) => score ?? "open";
    fill(this.#reason, ...sentence(reason ?? `The whole score is now ${scoreOf(work)}`));
    const members = teamOf(work, graded).map((row) => `${nameOf(row)} (score ${scoreOf(row)})`);
    fill(this.#team, `The team: ${members.join("; ")}.`);
    this.#team.hidden = members.length === 0;
  }

  set isBusy(isBusy: boolean) {
    this.#apply.ariaDisabled = `${isBusy}`;
  }

  #decision(): Decision {
    const { work, task, reason } = this.matter;
    const chosen = this.#ownerMenus?.chosen ?? [];
    const isChanged = chosen.toSorted().join("\n") !== this.owners.toSorted().join("\n");
    // If it is in doubt whose work this is, the same owners are a decision too.
    const owners = isChanged || reason ? chosen : [];
    const file = this.#file.value || null;
    // A member who leaves the team can have no score in it, and all members have the same file.
    const member = this.#whom.value;
    const isForMember = member && !file && (owners.length === 0 || owners.includes(member));
    return {
      work,
      task,
      owners,
      file,
      member: isForMember ? member : null,
      score: this.#score.value ? this.#score.valueAsNumber : null,
      comment: this.#comment.value.trim() || null,
    };
  }

  async #submit(): Promise<void> {
    const decision = this.#decision();
    const { owners, file, score, comment, member } = decision;
    const hasGrade = score !== null || comment !== null;
    if (owners.length === 0 && !file && !hasGrade)
      return fill(this.#trouble, note("Make a choice, or give a score."));
    if (hasGrade && this.#whom.value && member === null)
      return fill(
        this.#trouble,
        note("Apply the file or the members first, and then grade one member."),
      );
    try {
      await this.actions.decide(decision);
      this.element.reset();
      fill(this.#trouble);
    } catch (error) {
      fill(this.#trouble, refusalList(error));
    }
  }
}

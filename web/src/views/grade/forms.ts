import type { GradedClass, Override } from "../../library/types.js";
import { type Matter, type ReviewActions, ReviewForm } from "./form.js";
import { keyOf } from "./names.js";

const NOT_APPLIED = "what you have entered here is not applied; apply it, or empty the fields";

/** Each matter has one form for as long as the page is open, so a hidden form keeps its draft. */
export class ReviewForms {
  readonly #forms = new Map<string, ReviewForm>();
  #isBusy = false;

  constructor(private readonly actions: ReviewActions) {}

  set isBusy(isBusy: boolean) {
    this.#isBusy = isBusy;
    for (const form of this.#forms.values()) form.isBusy = isBusy;
  }

  /** The titles of the forms that hold something not applied, and that can still be reached. */
  drafts(graded: GradedClass): string[] {
    const forms = [...this.#forms.values()].filter((it) => it.hasDraft && it.isOffered(graded));
    return [...new Set(forms.map((it) => it.title))];
  }

  /** One decision may settle another review. What was entered for that one stays in sight. */
  leftOver(graded: GradedClass, decisions: Override[], shown: HTMLElement[]): HTMLElement[] {
    const elements = [];
    for (const form of this.#forms.values()) {
      const { matter } = form;
      if (matter.reason === null || !form.hasDraft || shown.includes(form.element)) continue;
      const work = graded.work.find((it) => keyOf(it) === keyOf(matter.work));
      if (!work) continue;
      form.show({ ...matter, work, reason: NOT_APPLIED, newScore: null }, graded, decisions);
      elements.push(form.element);
    }
    return elements;
  }

  elementFor(matter: Matter, graded: GradedClass, decisions: Override[]): HTMLElement {
    const { work, task, reason } = matter;
    const who = matter.isForTeam ? work.submission : keyOf(work);
    const key = JSON.stringify([who, task, reason === null]);
    const form = this.#forms.get(key) ?? new ReviewForm(task, this.actions);
    this.#forms.set(key, form);
    form.isBusy = this.#isBusy;
    form.show(matter, graded, decisions);
    return form.element;
  }
}

// The panel "Change another grade". It is made once, so it stays as the instructor has left it.

import { element, fill } from "../../dom.js";
import type { GradedClass, Override, ReviewedWork } from "../../library/types.js";
import { labelled, line } from "../../parts.js";
import { offer } from "./field.js";
import type { ReviewForms } from "./forms.js";
import { keyOf, titleOf } from "./names.js";

export class OtherGrade {
  readonly element: HTMLElement;
  readonly #who = element("select");
  readonly #task = element("select");
  readonly #place = element("div");
  #shown?: { graded: GradedClass; decisions: Override[] };
  #work?: ReviewedWork;

  constructor(private readonly forms: ReviewForms) {
    this.element = element(
      "details",
      { class: "review" },
      element("summary", {}, "Change another grade, or add a comment"),
      line(labelled("Student", this.#who), labelled("Task", this.#task)),
      this.#place,
    );
    for (const menu of [this.#who, this.#task]) menu.addEventListener("change", () => this.#draw());
  }

  show(graded: GradedClass, decisions: Override[]): void {
    this.#shown = { graded, decisions };
    offer(this.#who, [["", "Choose…"], ...graded.work.map((work) => [keyOf(work), titleOf(work)])]);
    offer(this.#task, [...graded.tasks.map((task) => [task, task]), ["", "The whole work"]]);
    if (!this.#who.value) {
      // A student's key changes when a team is made or ended. Nobody else may take their place.
      const { submission, name } = this.#work ?? {};
      const same = graded.work.filter((it) => it.submission === submission && it.name === name);
      if (same.length === 1) this.#who.value = keyOf(same[0]!);
    }
    this.#draw();
  }

  #draw(): void {
    const { graded, decisions } = this.#shown!;
    const work = graded.work.find((it) => keyOf(it) === this.#who.value);
    this.#work = work;
    if (!work) return fill(this.#place);
    const matter = { work, task: this.#task.value || null, reason: null };
    const form = this.forms.elementFor(matter, graded, decisions);
    if (!form.isConnected) fill(this.#place, form);
  }
}

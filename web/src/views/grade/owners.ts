// Whose work a submission is, and the menus with which the instructor changes that.

import { button, element, fill } from "../../dom.js";
import type { GradedClass, OfferedPerson, Override, ReviewedWork } from "../../library/types.js";
import { labelled, setOptions } from "../../parts.js";
import { nameWithKey } from "./names.js";

/** A team's submission has a row for each member. Any other submission has no such rows. */
export function teamOf({ submission }: ReviewedWork, graded: GradedClass): ReviewedWork[] {
  const team = graded.work.filter((row) => row.submission === submission && row.member !== null);
  return team.length > 1 ? team : [];
}

/** The keys of the people who own this work now, as far as the report and the decisions say. */
export function ownersOf(work: ReviewedWork, graded: GradedClass, decisions: Override[]): string[] {
  const team = teamOf(work, graded);
  if (team.length > 0) return team.map(({ member }) => member!);
  const named = new Set<string>();
  for (const { submission, student } of decisions) {
    if (submission === work.submission && student !== null) named.add(student);
  }
  if (named.size > 0) return [...named];
  const isInDoubt = work.reviews.some(({ task }) => task === null);
  return work.owner === null || isInDoubt ? [] : [work.owner];
}

const isSame = (some: string[], others: string[]) =>
  some.toSorted().join("\n") === others.toSorted().join("\n");

/** The menus show the present owners, unless the instructor has chosen others. */
export class OwnerMenus {
  readonly element = element("span", { class: "controls" });
  readonly #add = button("Add a team member", () => {
    this.#add.before(this.#newMenu(""));
    this.#menus.at(-1)!.focus();
  });
  #menus: HTMLSelectElement[] = [];
  #people?: OfferedPerson[];
  #owners: string[] = [];

  /** With no `people`, there are no menus. */
  show(people: OfferedPerson[] | undefined, owners: string[]): void {
    if (JSON.stringify([people, owners]) === JSON.stringify([this.#people, this.#owners])) return;
    const shown = this.isChanged ? this.chosen : owners;
    [this.#people, this.#owners] = [people, owners];
    this.#draw(shown);
  }

  /** A choice that has been applied is no draft any more. */
  settle(applied: string[]): void {
    if (this.isChanged && isSame(this.chosen, applied)) this.#draw(this.#owners);
  }

  #draw(shown: string[]): void {
    this.#menus = [];
    if (!this.#people) return fill(this.element);
    const menus = (shown.length > 0 ? shown : [""]).map((key) => this.#newMenu(key));
    fill(this.element, ...menus, this.#add);
  }

  get isChanged(): boolean {
    return this.#menus.length > 0 && !isSame(this.chosen, this.#owners);
  }

  /** Members are added, but the first owner is unknown and would lose the work. */
  get lacksFirstOwner(): boolean {
    return this.#owners.length === 0 && this.chosen.length > 0 && !this.#menus[0]!.value;
  }

  get chosen(): string[] {
    return [...new Set(this.#menus.map(({ value }) => value).filter(Boolean))];
  }

  #newMenu(owner: string): HTMLElement {
    const isFirst = this.#menus.length === 0;
    const options = [["", isFirst ? "Choose…" : "No member"]];
    for (const person of this.#people ?? []) options.push([person.key, nameWithKey(person)]);
    if (isFirst) options.push(["nobody", "Nobody on the roster"]);
    // An overrides file may call a person by their name.
    if (!options.some(([key]) => key === owner)) options.push([owner, owner]);
    const menu = setOptions(element("select"), options);
    menu.value = owner;
    this.#menus.push(menu);
    return labelled(isFirst ? "Whose work it is" : `Member ${this.#menus.length}`, menu);
  }
}

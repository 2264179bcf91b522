// The choices that few classes need. Each is also a flag of `loadgo grade`.

import { element, fill } from "../../dom.js";
import type { GradedClass, GradingChoices } from "../../library/types.js";
import { codeField, labelled, line, menu, note } from "../../parts.js";
import { DEFAULT_SETTINGS, type Settings } from "../../workspace/settings.js";

const SITES = {
  "": "Find out from the names",
  canvas: "Canvas",
  moodle: "Moodle",
  blackboard: "Blackboard",
  brightspace: "Brightspace",
  gradescope: "Gradescope",
  plain: "No site",
};
const ARCHIVES = { "": "Find out", each: "One student's work", class: "A whole class" };
/** The settings of the project that change what the right answer is. */
const ASSEMBLER_SETTINGS = [
  "machine",
  "dialect",
  "bigEndian",
  "delaySlots",
  "relocation",
  "strict",
] as const;

export class GroupingChoices {
  readonly element: HTMLElement;
  readonly #site = menu(SITES, () => this.onChange());
  readonly #archives = menu(ARCHIVES, () => this.onChange());
  readonly #nameUntil = codeField("A student's name ends at (--name-until)", "such as _");
  readonly #rosterColumns = codeField(
    "Columns of the roster (--roster-column)",
    "name=Nom; id=Matricule",
  );
  readonly #aboutArchives = element("span", { class: "faint" });
  readonly #aboutSettings = element("b");

  constructor(private readonly onChange: () => void) {
    const fields = [this.#nameUntil, this.#rosterColumns];
    for (const field of fields) field.addEventListener("change", onChange);
    this.element = element(
      "details",
      { class: "card" },
      element("summary", {}, "More choices ", this.#aboutArchives, this.#aboutSettings),
      line(
        labelled("Course site (--site)", this.#site),
        labelled("Each zip holds (--each)", this.#archives),
        ...fields.map((field) => labelled(field.ariaLabel!, field)),
      ),
      note("Each choice is the same as that flag of the command loadgo grade."),
    );
  }

  chosen(): Pick<GradingChoices, "site" | "each" | "nameUntil" | "rosterColumns"> {
    return {
      site: this.#site.value,
      each: this.#archives.value ? this.#archives.value === "each" : null,
      nameUntil: this.#nameUntil.value,
      rosterColumns: this.#rosterColumns.value,
    };
  }

  show(graded: GradedClass | undefined, filesOfClass: number): void {
    fill(this.#aboutArchives, graded && this.#howArchivesAreRead(graded, filesOfClass));
  }

  #howArchivesAreRead({ each }: GradedClass, filesOfClass: number): string {
    if (each === null) return "";
    if (each) return "Each zip is read as one student's work. ";
    if (filesOfClass === 1) return "The zip is read as a whole class. ";
    if (this.#archives.value === "class") return "Each zip is read as a part of the class. ";
    return "Each zip from the course site is read as a part of the class, and any other as a student's work. ";
  }

  showSettings(settings: Settings): void {
    const chosen = ASSEMBLER_SETTINGS.filter(
      (name) => settings[name] !== DEFAULT_SETTINGS[name],
    ).map((name) => (settings[name] === true ? name : `${name} ${settings[name]}`));
    const text = `The Settings of this project apply to the reference: ${chosen.join(", ")}.`;
    fill(this.#aboutSettings, chosen.length > 0 && text);
  }
}

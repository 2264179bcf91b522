// The controls that choose a problem. The choice is kept with the project.

import { button } from "../../dom.js";
import type { ChosenProblem, OfferedKind } from "../../library/types.js";
import { codeField, labelled, menu, setOptions } from "../../parts.js";
import type { Page } from "../view.js";

/** The value of the menu's entry for the active file. The other values are machines. */
const OWN_FILE = "file";
const LARGEST_NEW_SEED = 99_999;

/** A generated problem has a name such as `code-xe-42`. Any other is about the active file. */
type Choice = { name: string } | { kind: string };

const newSeed = () => `${1 + Math.floor(Math.random() * LARGEST_NEW_SEED)}`;

/** The problem of the same kind whose seed is `step` higher. */
export function laterProblem(name: string, step: number): ChosenProblem {
  return { name: name.replace(/\d+$/, (seed) => `${(Number(seed) + step) >>> 0}`) };
}

export class ProblemChooser {
  readonly #kind = menu({}, () => this.#follow());
  readonly #program = menu({}, () => this.#follow());
  readonly #seed = codeField("Number");
  readonly #seedLabel = labelled("Number", this.#seed);
  readonly controls = [
    this.#kind,
    this.#program,
    this.#seedLabel,
    button("New problem", () => this.#makeNew(), { class: "primary" }),
  ];
  #kinds: OfferedKind[] = [];
  /** This tab's choice for each project. Another tab may keep a different one meanwhile. */
  readonly #choices = new Map<string, unknown>();

  constructor(
    private readonly page: Page,
    private readonly onChange: () => void,
  ) {
    this.#kind.ariaLabel = "Kind of problem";
    this.#program.ariaLabel = "Program";
    this.#seed.inputMode = "numeric";
    this.#seed.addEventListener("change", () => this.#follow());
  }

  choose(choice: Choice): void {
    const { workspace } = this.page;
    this.#choices.set(workspace.project.id, choice);
    workspace.keep("practice", choice);
    this.onChange();
  }

  /** Makes the controls show the project's choice, and returns that problem. */
  async update(): Promise<ChosenProblem> {
    const { library, workspace } = this.page;
    if (this.#kinds.length === 0) this.#kinds = await library.ask("practiceMenu", {});
    const kept = Object(this.#choices.get(workspace.project.id) ?? workspace.kept("practice"));
    this.#choices.set(workspace.project.id, kept);
    const name = typeof kept.name === "string" ? kept.name : undefined;
    const [kindName, program = OWN_FILE, seed = ""] = name?.split("-") ?? [kept.kind ?? "code"];
    const kind = this.#kindNamed(kindName);
    const programs = kind.machines.map(([machine, title]) => [machine, `Generated, for ${title}`]);
    if (kind.takesAFile) programs.unshift([OWN_FILE, workspace.active]);
    const kinds = this.#kinds.map(({ name, title }) => [name, title]);
    setOptions(this.#kind, kinds).value = kind.name;
    setOptions(this.#program, programs).value = program;
    this.#seed.value = seed;
    this.#seedLabel.hidden = name === undefined;
    return name === undefined ? { kind: kind.name, file: workspace.active } : { name };
  }

  #kindNamed(name: unknown): OfferedKind {
    return this.#kinds.find((kind) => kind.name === name) ?? this.#kinds[0]!;
  }

  #makeNew(): void {
    this.#seed.value = newSeed();
    this.#follow(true);
  }

  #follow(mustGenerate = false): void {
    const { name: kind, machines, takesAFile } = this.#kindNamed(this.#kind.value);
    const program = this.#program.value;
    if (program === OWN_FILE && takesAFile && !mustGenerate) return this.choose({ kind });
    const [machine] = machines.find(([name]) => name === program) ?? machines[0]!;
    this.choose({ name: `${kind}-${machine}-${this.#seed.value.trim() || newSeed()}` });
  }
}

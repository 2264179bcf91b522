// The three zones for the instructor's files. A new file joins those that are there already.

import { button, element, fill, span } from "../../dom.js";
import { Refusal } from "../../library/library.js";
import type { Attachment } from "../../library/questions.js";
import type { GivenRole } from "../../library/types.js";
import { acceptDrops, bytesOf, chooseFiles } from "../../opening.js";
import { heading, note } from "../../parts.js";

const MOST_BYTES = 512 << 20;
/** If a class has more tables than this, they are the students' answers. */
const MOST_POSSIBLE_ROSTERS = 3;

type Role = Exclude<GivenRole, "overrides">;

const ZONES: Record<Role, { title: string; about: string }> = {
  reference: {
    title: "1. The reference",
    about: "Drop a source, an object program, or a rubric and the files that it names.",
  },
  submission: {
    title: "2. The class",
    about: "Drop the zip from your course site, or the students' own files or zips.",
  },
  roster: {
    title: "3. The roster",
    about: "Drop the gradebook from your course site, or a list of names. This is optional.",
  },
};

interface Zone {
  list: HTMLElement;
  /** Says what has become of the latest files, if that is not plain to see. */
  remark: HTMLElement;
}

/** A decision knows a submission only by its name, so one name must not stand for two files. */
function checkNamesakes(files: Attachment[]): void {
  const bytesByName = new Map<string, Uint8Array>();
  for (const { name, bytes } of files) {
    const own = new Uint8Array(bytes);
    const earlier = bytesByName.get(name) ?? own;
    if (
      earlier !== own &&
      (earlier.length !== own.length || earlier.some((byte, at) => byte !== own[at]))
    )
      throw Refusal.saying(
        `two different files are called ${name}`,
        "rename one to keep both, or remove the earlier one first",
      );
    bytesByName.set(name, own);
  }
}

export class GivenFiles {
  readonly element = element("div", { class: "zones" });
  readonly #zones = new Map<Role, Zone>();
  readonly #possibleRosters = element("div", { role: "status" });
  #files: (Attachment & { role: Role })[] = [];

  constructor(
    private readonly onChange: () => void,
    /** It is called when a reference or a submission is removed or replaced. */
    private readonly onLoss: (removedSubmissions: string[]) => void,
  ) {
    for (const role of Object.keys(ZONES) as Role[]) {
      const { title, about } = ZONES[role];
      const zone = { list: element("ul"), remark: element("b", { role: "status" }) };
      const choose = button("Choose…", () => chooseFiles((files) => this.add(files, role)), {
        "aria-label": `Choose ${title.slice(3).toLowerCase()}`,
      });
      const parts = [heading(title, choose), note(about, " ", zone.remark), zone.list];
      const card = element("div", { class: `card zone ${role}` }, ...parts);
      if (role === "submission") zone.list.before(this.#possibleRosters);
      acceptDrops(card, (files) => this.add(files, role));
      this.#zones.set(role, zone);
      this.element.append(card);
    }
  }

  get attachments(): Attachment[] {
    return this.#files;
  }

  get roles(): GivenRole[] {
    return this.#files.map(({ role }) => role);
  }

  /** The files are read at once, so the grades do not change if the files on the disk do. */
  async add(files: File[], role: Role): Promise<void> {
    const { remark } = this.#zones.get(role)!;
    fill(remark);
    try {
      let size = 0;
      for (const file of files) size += file.size;
      for (const file of this.#files) size += file.bytes.byteLength;
      if (size > MOST_BYTES) {
        const message = `these files hold more than ${MOST_BYTES >> 20} MiB`;
        throw Refusal.saying(message, "use the command loadgo grade");
      }
      const added = await Promise.all(files.map(bytesOf));
      if (role === "submission")
        checkNamesakes([...this.#files.filter((it) => it.role === role), ...added]);
      for (const file of added) this.#put(file, role);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return fill(remark, `Nothing was added: ${error.message}.`);
    }
    this.#changed();
  }

  /** For a file that the library or the instructor has found among the submissions. */
  move(index: number, role: Role): void {
    const file = this.takeOut(index);
    fill(this.#zones.get(role)!.remark, `${file.name} is no student's work, so it is here. `);
    this.#put(file, role);
    this.#changed();
  }

  remarkOnClass(text: string): void {
    this.#zones.get("submission")!.remark.append(`${text} `);
  }

  clearRemarkOnClass(): void {
    fill(this.#zones.get("submission")!.remark);
  }

  takeOut(index: number): Attachment {
    const [file] = this.#files.splice(index, 1);
    this.#draw();
    return file!;
  }

  /** A file replaces one of the same name. There is only one roster. */
  #put({ name, bytes }: Attachment, role: Role): void {
    const old = this.#files.find(
      (it) => it.role === role && (it.name === name || role === "roster"),
    );
    if (old) this.#zones.get(role)!.remark.append(`${name} has replaced the earlier ${old.name}. `);
    if (old && role !== "roster") this.onLoss([]);
    this.#files = [...this.#files.filter((it) => it !== old), { name, bytes, role }];
  }

  #remove(role: Role, names: string[]): void {
    this.#files = this.#files.filter((it) => it.role !== role || !names.includes(it.name));
    fill(this.#zones.get(role)!.remark);
    if (role !== "roster") this.onLoss(role === "submission" ? names : []);
    this.#changed();
  }

  #changed(): void {
    this.#draw();
    this.onChange();
  }

  /** The library knows a roster only by the names that it shares with the class. */
  #drawPossibleRosters(): void {
    const offers = [];
    for (const [index, { name, role }] of this.#files.entries()) {
      if (role !== "submission" || !/\.(csv|tsv|xlsx?)$/i.test(name)) continue;
      const warning = element("b", {}, `${name} counts as a student's work. `);
      const move = button("Use it as the roster", () => this.move(index, "roster"), {
        class: "link",
        "aria-label": `Use it as the roster: ${name}`,
      });
      offers.push(note(warning, move));
    }
    fill(this.#possibleRosters, ...(offers.length > MOST_POSSIBLE_ROSTERS ? [] : offers));
  }

  #draw(): void {
    this.#drawPossibleRosters();
    for (const [role, { list }] of this.#zones) {
      const names = this.#files.filter((it) => it.role === role).map(({ name }) => name);
      const item = (label: string, action: string, name?: string) => {
        const attributes = { class: "link", "aria-label": `Remove ${label}` };
        const remove = button(action, () => this.#remove(role, name ? [name] : names), attributes);
        return element("li", {}, name ? element("b", {}, label) : span("", label), remove);
      };
      fill(
        list,
        names.length > 3 && item(`${names.length} files`, "Remove all"),
        ...names.map((name) => item(name, "Remove", name)),
      );
    }
  }
}

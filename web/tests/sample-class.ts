// Makes up classes for the test of the class page. The names are invented, and the work is
// copied from `programs/class/submissions`.

import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Both lists are in the order that a reader expects, which is not the order of their bytes. */
// prettier-ignore
const FIRST_NAMES = [
  "Ada", "Ágnes", "Ben", "Çelik", "Chloé", "dana", "Élodie", "Emil", "Íñigo", "Jin",
  "Łucja", "Luis", "Mei", "Ömer", "Oscar", "Priya", "Søren", "Thảo", "Yusuf", "Zoë",
];
// prettier-ignore
export const LAST_NAMES = [
  "Álvarez", "Brown", "Čapek", "Diallo", "Müller", "Nguyễn", "O'Neil", "Roe", "Weiß", "Zhang",
];

/** The work is dealt out in turn, so each entry here is the work of 20 students. */
// prettier-ignore
const WORK = [
  "right", "missing-fixup", "lost-index-bit", "right", "dropped-digit", "missing-fixup",
  "two-passes", "no-program", "right", "absent",
];

export interface Student {
  name: string;
  id: string;
  work: string;
}

/** 200 students, in order of name. */
export const STUDENTS: Student[] = FIRST_NAMES.flatMap((first, row) =>
  LAST_NAMES.map((last, column) => ({
    name: `${first} ${last}`,
    id: `${7000 + 10 * row + column}`,
    work: WORK[(row + column) % WORK.length] ?? "",
  })),
);

const RUBRIC = "programs/class/rubric.toml";
export const RIGHT_RECORDS = "programs/class/submissions/right/copy.obj";

/** Writes `STUDENTS` as Moodle exports them, and returns the arguments of `loadgo grade`. */
export function writeMoodleClass(folder: string): string[] {
  const submissions = join(folder, "moodle");
  const folderOf = (name: string, id: string) =>
    join(submissions, `${name}_${id}_assignsubmission_file`);
  for (const { name, id, work } of STUDENTS.filter(({ work }) => work !== "absent")) {
    cpSync(`programs/class/submissions/${work}`, folderOf(name, id), { recursive: true });
  }
  const first = folderOf("Ada Álvarez", "7000");
  cpSync(RIGHT_RECORDS, join(first, "old-copy.obj"));
  writeFileSync(join(first, "report.pdf"), "\0");
  writeFileSync(join(submissions, ".DS_Store"), "\0");

  const roster = join(folder, "roster.csv");
  const rows = STUDENTS.map(({ name, id }) => `Participant ${id},${name}\n`);
  writeFileSync(roster, `Identifier,Full name\n${rows.join("")}`);
  return [RUBRIC, submissions, "--roster", roster];
}

/** Writes a class of single files, and returns the arguments of `loadgo grade`. */
export function writeFiles(folder: string, files: Record<string, string>): string[] {
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return ["programs/fig2-18.asm", folder];
}

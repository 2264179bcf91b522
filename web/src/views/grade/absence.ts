// A decision about a person who has no work holds only until they have some.

import { Refusal } from "../../library/library.js";
import type { GradedClass, GradingOutcome, Override } from "../../library/types.js";

/**
 * The report tells absent namesakes apart only by a label that may change when one of them gets
 * some work. So the decisions about all of them end when any of them does.
 */
interface Absence {
  name: string;
  /** How many people of this name had work. */
  withWork: number;
}

export interface DecidedRow extends Override {
  /** It is `null` if there was work, and missing until the row is first used in a grading. */
  absence?: Absence | null;
}

function absentLabels(name: string, { work }: GradedClass): string[] {
  const labels = work.filter(({ files }) => files === null).map(({ submission }) => submission);
  return labels.filter((label) => label === name || label.startsWith(`${name} (row `));
}

function countWithWork(name: string, graded: GradedClass): number {
  const people = graded.roster?.people.filter((person) => person.name === name) ?? [];
  return people.length - absentLabels(name, graded).length;
}

function absenceOf({ submission: called }: Override, graded: GradedClass): Absence | null {
  const hasWork = graded.work.some(
    ({ submission, member, files }) => files !== null && [submission, member].includes(called),
  );
  if (hasWork) return null;
  for (const { key, name } of graded.roster?.people ?? []) {
    if (called !== key && !called.startsWith(name)) continue;
    const labels = absentLabels(name, graded);
    if (labels.length > 0 && [key, ...labels].includes(called))
      return { name, withWork: countWithWork(name, graded) };
  }
  return null;
}

/** Notes in each new row whether its person has work. */
export function withAbsences(rows: DecidedRow[], graded: GradedClass): DecidedRow[] {
  return rows.map((row) =>
    row.absence === undefined ? { ...row, absence: absenceOf(row, graded) } : row,
  );
}

/** Grades without the rows whose person has come to have work. These are `outdated`. */
export async function gradeWithoutOutdated(
  rows: DecidedRow[],
  grade: (rows: DecidedRow[]) => Promise<GradingOutcome>,
): Promise<{ answer: GradingOutcome; outdated: DecidedRow[] }> {
  let answer: GradingOutcome;
  let refusal: Refusal | undefined;
  try {
    answer = await grade(rows);
  } catch (error) {
    if (!(error instanceof Refusal) || !rows.some((row) => row.absence)) throw error;
    // An outdated row may be the reason, because it can contradict one about the work.
    refusal = error;
    answer = await grade(rows.filter((row) => !row.absence)).catch(() => Promise.reject(error));
  }
  const outdated = rows.filter(
    ({ absence }) =>
      absence &&
      answer.outcome === "graded" &&
      countWithWork(absence.name, answer) > absence.withWork,
  );
  if (outdated.length > 0) answer = await grade(rows.filter((row) => !outdated.includes(row)));
  else if (refusal) throw refusal;
  return { answer, outdated };
}

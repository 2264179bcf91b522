// How a new decision changes the rows of the overrides file. The library refuses two rows that
// decide the same thing, so a new row replaces what it contradicts.

import type { GradedClass, Override, ReviewedWork } from "../../library/types.js";
import { teamOf } from "./owners.js";

/** What the instructor has entered in one form. */
export interface Decision extends Pick<Override, "task" | "file" | "score" | "comment"> {
  work: ReviewedWork;
  /** The keys of all the owners. It is empty if they stay as they are. */
  owners: string[];
  /** The member of a team whom the score and the comment are for. `null` means all of them. */
  member: string | null;
}

export interface Revision {
  rows: Override[];
  /** The earlier rows that the new owners have made wrong. The instructor must be told of them. */
  dropped: Override[];
}

const EMPTY_ROW = { task: null, file: null, score: null, comment: null, student: null };

function hasGrading({ file, score, comment }: Override): boolean {
  return file !== null || score !== null || comment !== null;
}

function namesOwner(rows: Override[], submission: string, owner: string): boolean {
  return rows.some((row) => row.submission === submission && row.student === owner);
}

export function revise(earlier: Override[], decision: Decision, graded: GradedClass): Revision {
  const { rows, dropped } = withOwners(earlier, decision, graded);
  return { rows: withGrading(rows, decision, graded), dropped };
}

function withOwners(
  earlier: Override[],
  { work: { submission }, owners }: Decision,
  graded: GradedClass,
): Revision {
  if (owners.length === 0) return { rows: earlier, dropped: [] };
  const absent = namesWhileAbsent(owners, graded);
  const { rows, dropped }: Revision = { rows: [], dropped: [] };
  for (const row of earlier) {
    const hasLeft =
      row.submission === submission && row.student !== null && !owners.includes(row.student);
    if (!hasLeft && !absent.has(row.submission)) rows.push(row);
    else if (hasGrading(row)) dropped.push(row);
  }
  for (const student of owners) {
    if (!namesOwner(rows, submission, student)) rows.push({ ...EMPTY_ROW, submission, student });
  }
  return { rows, dropped };
}

/**
 * What a row may call those of the owners who have had no work so far. Two absent people of one
 * name both count, because the report may rename one of them when the other gets some work.
 */
function namesWhileAbsent(owners: string[], graded: GradedClass): Set<string> {
  const names = new Set<string>();
  for (const { key, name } of graded.roster?.people ?? []) {
    if (!owners.includes(key)) continue;
    for (const { submission, files } of graded.work) {
      if (files === null && (submission === name || submission.startsWith(`${name} (row `)))
        names.add(submission).add(key);
    }
  }
  // A row with the name of a submission is about that work, even if a person has the same name.
  for (const { submission, files } of graded.work) if (files !== null) names.delete(submission);
  return names;
}

function withGrading(earlier: Override[], decision: Decision, graded: GradedClass): Override[] {
  const { work, member, task, file, score, comment } = decision;
  const { submission } = work;
  const added: Override = { submission, task, file, score, comment, student: null };
  if (!hasGrading(added)) return earlier;
  // The column `student` also says whose work it is, so it is used only where it says that already.
  if (member !== null && namesOwner(earlier, submission, member)) added.student = member;
  else if (member !== null) added.submission = member;

  const members = teamOf(work, graded).map((row) => row.member);
  const isForSamePeople = (row: Override) =>
    member === null
      ? row.submission === submission || members.includes(row.submission)
      : row.submission === member || (row.submission === submission && row.student === member);
  // If there is only one task, the whole work is that task.
  const isForSameTask = (row: Override) => row.task === task || graded.tasks.length === 1;
  const rows: Override[] = [];
  for (const row of earlier) {
    const kept = { ...row };
    if (isForSamePeople(row) && isForSameTask(row)) {
      if (file !== null) kept.file = null;
      if (score !== null) kept.score = null;
    }
    const isNeededForOwner =
      kept.student !== null && !namesOwner(rows, kept.submission, kept.student);
    if (hasGrading(kept) || isNeededForOwner) rows.push(kept);
  }
  return [...rows, added];
}

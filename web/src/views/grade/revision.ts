// How a new decision changes the rows of the overrides file. The library refuses two rows that
// decide the same thing, so a new row replaces what it contradicts.

import { Refusal } from "../../library/library.js";
import type { GradedClass, Override, ReviewedWork } from "../../library/types.js";
import { ownersOf, teamOf } from "./owners.js";

/** The part of the class's grades that one form is about. */
interface Subject {
  work: ReviewedWork;
  task: string | null;
  /** The member of a team whom the score and the comment are for. `null` means all of them. */
  member: string | null;
}

/** What the instructor has changed in one form. `undefined` keeps a value, and `null` removes it. */
export interface Decision extends Subject {
  /** The keys of all the owners. It is empty if they stay as they are. */
  owners: string[];
  file: string | null | undefined;
  score: number | null | undefined;
  comment: string | null | undefined;
}

interface Revision {
  rows: Override[];
  /** The earlier rows that the new owners have made wrong. The instructor must be told of them. */
  dropped: Override[];
  /** The scores of other forms that the new score has replaced. They must be told of these too. */
  replaced: Override[];
}

export const NO_GRADING = { task: null, file: null, score: null, comment: null };
const EMPTY_ROW = { ...NO_GRADING, student: null, work: null };

function hasGrading({ file, score, comment }: Override): boolean {
  return file !== null || score !== null || comment !== null;
}

/** The work has changed since this was decided. */
function isStale(row: Override, work: ReviewedWork): boolean {
  return row.work !== null && row.work !== work.fingerprint;
}

function namesOwner(rows: Override[], submission: string, owner: string): boolean {
  return rows.some((row) => row.submission === submission && row.student === owner);
}

/** The rows that grade this work or any of its owners. */
export function rowsAbout(work: ReviewedWork, rows: Override[], graded: GradedClass): Override[] {
  // An overrides file may name a person, but the name of a submission always means that work.
  const names = new Set([work.name, work.id, work.owner, ...ownersOf(work, graded, rows)]);
  for (const { name } of teamOf(work, graded)) names.add(name);
  for (const { submission } of graded.work) names.delete(submission);
  names.add(work.submission);
  return rows.filter((row) => names.has(row.submission) && hasGrading(row));
}

/** The rows for this task, whichever member of a team they are for. */
function rowsOfTask({ work, task }: Subject, rows: Override[], graded: GradedClass): Override[] {
  // If there is only one task, the whole work is that task.
  return rowsAbout(work, rows, graded).filter(
    (it) => it.task === task || graded.tasks.length === 1,
  );
}

/** The rows for this task that were decided before the work changed. */
export function staleRows(subject: Subject, rows: Override[], graded: GradedClass): Override[] {
  return rowsOfTask(subject, rows, graded).filter((row) => isStale(row, subject.work));
}

function isForSamePeople(row: Override, { work, member }: Subject): boolean {
  if (work.member === null) return true;
  const person = row.submission === work.submission ? row.student : row.submission;
  return person === member || (member !== null && person !== null && person === work.name);
}

/** What has been decided about exactly this subject, as the fields of a form show it. */
export function inForce(subject: Subject, rows: Override[], graded: GradedClass) {
  const ofTask = rowsOfTask(subject, rows, graded);
  const current = ofTask.filter((row) => !isStale(row, subject.work));
  const own = ofTask.filter((row) => isForSamePeople(row, subject));
  return {
    file: current.find(({ file }) => file !== null)?.file ?? "",
    score: `${own.find((row) => row.score !== null && current.includes(row))?.score ?? ""}`,
    comment: own.flatMap(({ comment }) => comment?.replace(/\s*\n\s*/g, " ") ?? []).join(" "),
  };
}

/** It throws a `Refusal` if a decision about one member would change a row of the whole team. */
export function revise(earlier: Override[], decision: Decision, graded: GradedClass): Revision {
  const { rows, dropped } = withOwners(earlier, decision);
  return { ...withGrading(rows, decision, graded), dropped };
}

function withOwners(earlier: Override[], { work, owners }: Decision): Omit<Revision, "replaced"> {
  if (owners.length === 0) return { rows: earlier, dropped: [] };
  const { submission, fingerprint } = work;
  const rows: Override[] = [];
  const dropped: Override[] = [];
  for (const row of earlier) {
    if (row.submission !== submission || row.student === null) rows.push(row);
    else if (owners.includes(row.student)) rows.push(withOwnerConfirmed(row, work));
    else if (hasGrading(row)) dropped.push(row);
  }
  for (const student of owners) {
    if (!namesOwner(rows, submission, student))
      rows.push({ ...EMPTY_ROW, submission, student, work: fingerprint });
  }
  return { rows, dropped };
}

/** A score or a choice of file for the old work still needs a decision of its own. */
function withOwnerConfirmed(row: Override, work: ReviewedWork): Override {
  const isOnlyOwner = row.score === null && row.file === null;
  return isOnlyOwner && isStale(row, work) ? { ...row, work: work.fingerprint } : row;
}

/** A row with no grading yet, for one member or for all the owners. */
function rowFor({ work: { submission }, member, task }: Subject, rows: Override[]): Override {
  // The column `student` also says whose work it is, so it is used only where it says that already.
  if (member === null || namesOwner(rows, submission, member))
    return { ...EMPTY_ROW, submission, task, student: member };
  return { ...EMPTY_ROW, submission: member, task };
}

/** The rows of other subjects whose scores cannot stand beside a new score for this one. */
function contradicted(subject: Subject, rows: Override[], graded: GradedClass): Override[] {
  const ofTask = rowsOfTask(subject, rows, graded);
  return rowsAbout(subject.work, rows, graded).filter((row) => {
    if (row.score === null) return false;
    const isOwn = isForSamePeople(row, subject);
    const isForAll = isForSamePeople(row, { ...subject, member: null });
    // A team's score replaces its members' own, and its whole score does so for every task.
    if (ofTask.includes(row) || subject.task === null) return subject.member === null && !isOwn;
    // A task's score could not count under a whole score.
    return row.task === null && (isOwn || isForAll);
  });
}

function withGrading(
  earlier: Override[],
  decision: Decision,
  graded: GradedClass,
): Omit<Revision, "dropped"> {
  const { file, score, comment } = decision;
  const added: Override = {
    ...rowFor(decision, earlier),
    file: file ?? null,
    score: score ?? null,
    comment: comment ?? null,
    work: decision.work.fingerprint,
  };
  const ofTask = rowsOfTask(decision, earlier, graded);
  const lost = added.score === null ? [] : contradicted(decision, earlier, graded);
  const team = { ...decision, member: null };
  if (decision.member !== null && lost.some((row) => isForSamePeople(row, team)))
    throw Refusal.saying(
      "the team has a whole score, so one member's score for a task would not count",
      "choose the task “The whole work”, and give this member a whole score instead",
    );
  // A subject that is decided again keeps its row. That may call one student by their id or name.
  const isAlone = decision.work.member === null && decision.owners.length === 0;
  const ownRow = ofTask.find(
    (row) => row.student === added.student && (row.submission === added.submission || isAlone),
  );
  const rows: Override[] = [];
  for (const row of earlier) {
    const kept = { ...row };
    const isOwn = isForSamePeople(row, decision);
    // The new decision replaces one about the old work, but its comment stays.
    if (isStale(row, decision.work) && ((isOwn && ofTask.includes(row)) || lost.includes(row))) {
      kept.file = kept.score = null;
      kept.work = added.work;
    }
    if (lost.includes(row)) kept.score = null;
    if (ofTask.includes(row)) {
      if (file !== undefined) kept.file = null;
      if (score !== undefined && isOwn) kept.score = null;
      if (comment !== undefined && isOwn) kept.comment = null;
    }
    if (row === ownRow && hasGrading(added)) {
      kept.submission = added.submission;
      kept.file = added.file ?? kept.file;
      kept.score = added.score ?? kept.score;
      kept.comment = added.comment ?? kept.comment;
      kept.work = added.work;
    }
    const isNeededForOwner =
      kept.student !== null && !namesOwner(rows, kept.submission, kept.student);
    if (hasGrading(kept) || isNeededForOwner) rows.push(kept);
  }
  if (!ownRow && hasGrading(added)) rows.push(added);
  const replaced = lost.map(({ submission, student, task, score }) => ({
    ...EMPTY_ROW,
    submission: student ?? submission,
    task,
    score,
  }));
  return { rows, replaced };
}

// What the page calls a student, a row of the grades and a decision.

import type { GradedClass, OfferedPerson, Override, ReviewedWork } from "../../library/types.js";

/** Two members of a team may have the same name, so a member's id is shown too. */
export function nameOf({ submission, name, member }: ReviewedWork): string {
  if (name && member && member !== name) return `${name}, id ${member}`;
  return name ?? member ?? submission;
}

export function titleOf(work: ReviewedWork): string {
  const name = nameOf(work);
  // An absent namesake's row has the name and the id already.
  if (work.submission.startsWith(`${name} (`)) return work.submission;
  return name === work.submission ? name : `${name} (${work.submission})`;
}

/** It names one row of the grades, wherever that is in the list. */
export function keyOf({ submission, member }: ReviewedWork): string {
  return JSON.stringify([submission, member]);
}

export function nameWithKey({ key, name }: OfferedPerson): string {
  return key === name ? key : `${name} (${key})`;
}

/** A row may call a person by their id alone. */
function withName(key: string, graded: GradedClass | undefined): string {
  const person = graded?.roster?.people.find((it) => it.key === key);
  return person ? nameWithKey(person) : key;
}

export function describe(row: Override, graded?: GradedClass): string {
  const { submission, task, file, score, comment, student } = row;
  const isWork = graded?.work.some((it) => it.submission === submission);
  const subject = isWork ? submission : withName(submission, graded);
  const parts = [
    student !== null && `the work belongs to ${withName(student, graded)}`,
    file !== null && `${file} counts`,
    score !== null && `the score is ${score}`,
    comment !== null && `“${comment}”`,
  ];
  return `${subject}${task ? `, ${task}` : ""}: ${parts.filter(Boolean).join("; ")}`;
}

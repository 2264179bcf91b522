// The ids of the students. For work that is not a team's, only the library's CSV has them.

import type { GradedClass, ReviewedWork } from "../../library/types.js";

const CELL = /(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)/gy;

function rowsOf(csv: string): string[][] {
  const rows: string[][] = [[]];
  for (const [, quoted, plain, end] of csv.matchAll(CELL)) {
    rows.at(-1)!.push(plain ?? quoted!.replaceAll('""', '"'));
    if (end !== ",") rows.push([]);
  }
  return rows;
}

const rowsOfClass = new WeakMap<GradedClass, string[][]>();

export function idOf({ submission }: ReviewedWork, graded: GradedClass): string | undefined {
  if (!rowsOfClass.has(graded)) rowsOfClass.set(graded, rowsOf(graded.csv));
  const [headings, ...rows] = rowsOfClass.get(graded)!;
  // The columns of the tasks come first, and a task may have any name.
  return rows.find(([first]) => first === submission)?.[headings!.lastIndexOf("id")];
}

// Looking things up in the steps of a trace.

import type { Change, Step, Trace } from "../library/types.js";

/** A change that writes to memory. */
export type Store = Extract<Change, { kind: "emit" | "patch" }>;

export function storesOf(step: Step | undefined): Store[] {
  return step?.events.filter((change) => change.kind === "emit" || change.kind === "patch") ?? [];
}

/** The address and the two digits of each byte. */
export function* cellsOf(store: Pick<Store, "address" | "bytes">): Generator<[number, string]> {
  const start = parseInt(store.address, 16);
  for (let index = 0; 2 * index < store.bytes.length; index++) {
    yield [start + index, store.bytes.slice(2 * index, 2 * index + 2)];
  }
}

export function addressesOf(store: Pick<Store, "address" | "bytes">): number[] {
  return [...cellsOf(store)].map(([address]) => address);
}

/** The names of the control sections. */
export function sectionsOf({ steps }: Trace): string[] {
  const closes = steps.flatMap((step) => step.events.filter((change) => change.kind === "close"));
  return closes.map((close) => close.section);
}

/** How many steps it takes to read a line, with the lines that it generates. */
export function stepsThrough({ steps }: Trace, line: number): number {
  const exact = steps.findLastIndex((step) => step.line === line);
  if (exact >= 0) return exact + 1;
  return steps.findLastIndex((step) => step.line !== null && step.line < line) + 1;
}

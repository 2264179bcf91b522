// What the library says about a one-pass assembly. `src/view/trace/replay.rs` explains each field.

export interface Replay {
  source: string;
  machine: string;
  isLittleEndian: boolean;
  addressDigits: number;
  sections: string[];
  steps: Step[];
  records: string[];
  errors: string[];
}

export interface Step {
  line: number | null;
  text: string;
  isGenerated?: boolean;
  changes: Change[];
}

export type Change =
  | Store
  | { kind: "symbol"; id: number; name: string; value: string; isListed: boolean }
  | { kind: "join"; id: number; entry: string }
  | { kind: "release"; id: number; fates: Fate[] }
  | { kind: "record"; text: string; isFixup: boolean }
  | { kind: "queue"; block: string }
  | { kind: "close" };

export interface Store {
  kind: "store";
  address: number;
  bytes: string;
  isPatch: boolean;
  isForLoader: boolean;
}

export type Fate = "patched" | "waits" | "forLoader" | "never";

export function storesOf(step: Step | undefined): Store[] {
  return step?.changes.filter((change) => change.kind === "store") ?? [];
}

/** The address and the two digits of each byte. */
export function* cellsOf(store: Store): Generator<[number, string]> {
  for (let index = 0; 2 * index < store.bytes.length; index++) {
    yield [store.address + index, store.bytes.slice(2 * index, 2 * index + 2)];
  }
}

/** How many steps it takes to read a line, with the lines that it generates. */
export function stepsThrough({ steps }: Replay, line: number): number {
  const exact = steps.findLastIndex((step) => step.line === line);
  if (exact >= 0) return exact + 1;
  return steps.findLastIndex((step) => step.line !== null && step.line < line) + 1;
}

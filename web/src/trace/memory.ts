// The trace's memory, in the style of Fig. 2.19.

import { element, hex, span } from "../dom.js";
import type { Trace } from "../library/types.js";
import { Rows } from "../rows.js";
import { type Store, addressesOf, storesOf } from "./steps.js";
import type { TraceState } from "./state.js";

const BYTES_PER_ROW = 16;
const rowOf = (address: number) => address - (address % BYTES_PER_ROW);

/** The first address of a row, or `null` for rows that are left out. */
export type Row = number | null;

export function withGaps(addresses: Iterable<number>): Row[] {
  const starts = [...new Set([...addresses].map(rowOf))].sort((a, b) => a - b);
  return starts.flatMap((start, index) =>
    start - (starts[index - 1] ?? start) > BYTES_PER_ROW ? [null, start] : [start],
  );
}

function markOf(store: Store): string {
  if (store.kind === "emit") return "fresh";
  return store.for_loader ? "forLoader" : "patched";
}

export class MemoryPanel {
  readonly rows = new Rows("Memory");
  readonly caption = span("");
  /** The rows that the whole program will fill, so that nothing moves when a row is added. */
  readonly #allRows: Row[];

  constructor(trace: Trace) {
    const stores = trace.steps.flatMap(storesOf);
    this.#allRows = withGaps(stores.flatMap(addressesOf));
  }

  show(state: TraceState): void {
    const marks = new Map<number, string>();
    for (const store of storesOf(state.step)) {
      for (const address of addressesOf(store)) marks.set(address, markOf(store));
    }
    const changed = withGaps(marks.keys());
    const indexesIn = (rows: Row[]) =>
      [changed[0], changed.at(-1)].map((row) => rows.indexOf(row ?? -1)) as [number, number];
    // Patches that lie far apart can be seen together only without the rows between them.
    const [first, last] = indexesIn(this.#allRows);
    const isFolded = last - first >= this.rows.capacity && changed.includes(null);
    let rows = isFolded ? changed : this.#allRows;
    if (isFolded && rows.length > this.rows.capacity) rows = rows.filter((row) => row !== null);
    this.caption.textContent = isFolded
      ? "only the rows that this line changes"
      : "-- waits for a fix-up";
    this.rows.show(
      rows.length,
      (index) => buildRow(rows[index] ?? null, state.trace, state.cells, marks),
      ...indexesIn(rows),
    );
  }
}

export function buildRow(
  start: Row,
  { address_digits, little_endian }: Pick<Trace, "address_digits" | "little_endian">,
  cells: ReadonlyMap<number, string>,
  marks: ReadonlyMap<number, string>,
): HTMLElement {
  if (start === null) return element("div", { class: "faint" }, "⋮");
  const row = element("div", {}, span("faint", `${hex(start, address_digits)} `));
  for (let offset = 0; offset < BYTES_PER_ROW; offset++) {
    // A group of four bytes reads as the value of its word.
    const address = start + (little_endian ? offset ^ 3 : offset);
    const cell = cells.get(address) ?? "xx";
    const kind = { xx: "faint", "--": "waits" }[cell] ?? "";
    row.append(offset % 4 === 0 ? " " : "", span(`${kind} ${marks.get(address) ?? ""}`, cell));
  }
  return row;
}

// The animated trace of a loader: the records, ESTAB and memory.

import { element, fill, span } from "../dom.js";
import type { EstabRow, LoadStep, LoadTrace, MemoryWrite } from "../library/types.js";
import { Rows } from "../rows.js";
import { type Row, buildRow, withGaps } from "./memory.js";
import { panel, scrollingPart } from "./panels.js";
import { Player, type Scene } from "./player.js";
import { addressesOf, cellsOf } from "./steps.js";

const overwrites = (write: MemoryWrite) => /[^x]/.test(write.old);

export class LoadingView extends Player {
  readonly #trace: LoadTrace;
  readonly #records = new Rows("Records");
  readonly #memory = new Rows("Memory");
  readonly #estab = new Rows("ESTAB");
  readonly #working = scrollingPart("lines", "This step");
  readonly #memoryRows: Row[];

  constructor(trace: LoadTrace) {
    const patches = trace.steps.flatMap((step, index) =>
      step.writes.some(overwrites) ? [index + 1] : [],
    );
    super("Step", trace.steps.length, patches);
    this.#trace = trace;
    this.#memoryRows = withGaps(trace.steps.flatMap((step) => step.writes.flatMap(addressesOf)));
    const hasEstab = trace.steps.some((step) => step.estab.length > 0);
    const hasRecords = trace.records.length > 0;
    this.element.classList.add("loading");
    this.arrange(
      [
        hasRecords && panel("objects", "Records", null, this.#records.element),
        panel("working", "This step", null, this.#working),
      ],
      [
        panel("memory", "Memory", "xx was never written", this.#memory.element),
        hasEstab && panel("estab", "ESTAB", "the external symbols", this.#estab.element),
      ],
    );
  }

  protected drawPanels(): Scene {
    const taken = this.#trace.steps.slice(0, this.stepsTaken);
    const step = taken.at(-1);
    this.#drawRecords(step);
    this.#drawMemory(taken);
    this.#drawEstab(taken);
    fill(this.#working, ...(step?.says ?? []).map((sentence) => element("div", {}, sentence)));
    return {
      story: step?.stage ?? "Memory is empty. Press Next to start the loader.",
      position: step?.record ? `Record ${step.record}` : step ? `Step ${taken.length}` : "Start",
    };
  }

  #drawRecords(step: LoadStep | undefined): void {
    const { records, steps } = this.#trace;
    const current = (step?.record ?? 0) - 1;
    const build = (index: number) => {
      const number = span("faint", `${index + 1}`.padStart(4) + "  ");
      const row = element("div", { class: index === current && "now" }, number, records[index]);
      const own = () => steps.findIndex((it) => it.record === index + 1);
      row.addEventListener("click", () => own() >= 0 && this.go(own() + 1));
      return row;
    };
    this.#records.show(records.length, build, current);
  }

  #drawMemory(taken: LoadStep[]): void {
    const cells = new Map(taken.flatMap((step) => step.writes).flatMap((it) => [...cellsOf(it)]));
    const marks = new Map<number, string>();
    for (const write of taken.at(-1)?.writes ?? []) {
      const mark = overwrites(write) ? "patched" : "fresh";
      for (const address of addressesOf(write)) marks.set(address, mark);
    }
    const rows = this.#memoryRows;
    const changed = withGaps(marks.keys());
    this.#memory.show(
      rows.length,
      (index) => buildRow(rows[index] ?? null, this.#trace, cells, marks),
      rows.indexOf(changed[0] ?? -1),
      rows.indexOf(changed.at(-1) ?? -1),
    );
  }

  #drawEstab(taken: LoadStep[]): void {
    const byName = new Map<string, EstabRow>();
    for (const row of taken.flatMap((step) => step.estab))
      byName.set(`${row.section} ${row.symbol}`, row);
    const rows = [...byName.values()];
    const isNew = (row: EstabRow) => taken.at(-1)?.estab.includes(row) ?? false;
    const build = (index: number) => {
      const row = rows[index]!;
      const name = (row.symbol ? `  ${row.symbol}` : row.section).padEnd(15);
      const numbers = [row.address, row.length].map((it) => it.padEnd(this.#trace.address_digits));
      const text = `${name} ${numbers.join("  ")}  `;
      return element("div", { class: isNew(row) && "now" }, text, span("faint", row.note));
    };
    this.#estab.show(rows.length, build, rows.findIndex(isNew), rows.findLastIndex(isNew));
  }
}

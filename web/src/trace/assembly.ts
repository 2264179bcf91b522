// The animated trace of an assembly.

import { count, element, span } from "../dom.js";
import type { Trace } from "../library/types.js";
import { Rows } from "../rows.js";
import { MemoryPanel } from "./memory.js";
import { panel, scrollingPart } from "./panels.js";
import { Player, type Scene } from "./player.js";
import { storesOf } from "./steps.js";
import { TraceState, type TracedRecord } from "./state.js";
import { story } from "./story.js";
import { SymbolPanel } from "./symbols.js";

const MOST_ERRORS = 20;
/** If a line writes more fix-up records, they stand side by side, so that all are in view. */
const MOST_FIXUP_ROWS = 4;

function errorList(errors: string[]): HTMLElement {
  const shown = errors.slice(0, MOST_ERRORS);
  if (errors.length > MOST_ERRORS)
    shown.push(`and ${count(errors.length - MOST_ERRORS, "more error")}`);
  return scrollingPart("errors", "Errors", ...shown.map((error) => element("div", {}, error)));
}

export class AssemblyView extends Player {
  readonly #state: TraceState;
  readonly #source = new Rows("Source");
  readonly #memory: MemoryPanel;
  readonly #symbols = new SymbolPanel();
  readonly #records = new Rows("Object program");

  constructor(trace: Trace) {
    const patches = trace.steps.flatMap((step, index) =>
      storesOf(step).some((store) => store.kind === "patch") ? [index + 1] : [],
    );
    super("Line", trace.steps.length, patches);
    this.#state = new TraceState(trace);
    this.#memory = new MemoryPanel(trace);
    const errors = trace.errors ?? [];
    const aboutRecords =
      errors.length > 0
        ? "is not written, because the source has errors"
        : "↩ marks a fix-up record";
    const { lists, rows } = this.#symbols;
    this.arrange(
      [
        panel(
          "source",
          "Source",
          null,
          this.#source.element,
          errors.length > 0 && errorList(errors),
        ),
        panel("records", "Object program", aboutRecords, this.#records.element),
      ],
      [
        panel("memory", "Memory", this.#memory.caption, this.#memory.rows.element),
        panel("symbols", "SYMTAB", "* is undefined, → is its fix-up list", lists, rows.element),
      ],
    );
  }

  protected drawPanels(): Scene {
    const state = this.#state;
    state.seek(this.stepsTaken);
    // The records take their room from the source, so they are drawn first.
    this.#drawRecords();
    this.#drawSource();
    this.#memory.show(state);
    this.#symbols.show(state);
    return {
      story: story(state),
      position: state.step ? `Line ${state.step.line ?? "–"}` : "Start",
    };
  }

  #drawSource(): void {
    const {
      trace: { steps },
      stepsTaken,
    } = this.#state;
    const build = (index: number) => {
      const { line, text, generated } = steps[index]!;
      const number = `${line ?? ""}`.padStart(4) + (generated ? "+ " : "  ");
      const row = element("div", {}, span("faint", number), span("text", text));
      row.classList.toggle("now", index === stepsTaken - 1);
      row.classList.toggle("faint", index >= stepsTaken);
      row.addEventListener("click", () => this.go(index + 1));
      return row;
    };
    this.#source.show(steps.length, build, Math.max(0, stepsTaken - 1), stepsTaken);
  }

  #drawRecords(): void {
    const { trace, stepsTaken, isAtEnd } = this.#state;
    // At the end, the other records take their places around the Text records.
    const written = this.#state.records.values();
    const records =
      !isAtEnd || trace.records.length === 0
        ? this.#state.records
        : trace.records.map(
            (text) =>
              (text.startsWith("T") && written.next().value) || {
                text,
                isFixup: false,
                writtenAt: stepsTaken,
              },
          );
    const isNewFixup = (record: TracedRecord) => record.isFixup && record.writtenAt === stepsTaken;
    const fixups = records.filter(isNewFixup);
    const width = fixups.reduce((widest, { text }) => Math.max(widest, text.length + 4), 0);
    const perRow = fixups.length > MOST_FIXUP_ROWS ? this.#records.itemsPerRow(width) : 1;
    const rows: TracedRecord[][] = [];
    for (const record of records) {
      const row = rows.at(-1);
      if (row && row.length < perRow && isNewFixup(row[0]!) && isNewFixup(record)) row.push(record);
      else rows.push([record]);
    }
    const build = (index: number) => {
      const row = element("div", { class: rows[index]![0]!.writtenAt === stepsTaken && "now" });
      for (const { text, isFixup } of rows[index]!) {
        if (row.firstChild) row.append("  ");
        row.append(span(isFixup ? "fixup" : "", `${isFixup ? "↩" : " "} ${text}`));
      }
      return row;
    };
    this.#records.show(rows.length, build, rows.length - 1);
  }
}

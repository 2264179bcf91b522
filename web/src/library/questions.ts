// The questions that the page asks the library, and their answers. `src/workbench/mod.rs` has the
// same types. Lines and columns are counted from 0, unless a comment says otherwise.

import type { Replay } from "../trace/replay.js";
import type { Settings } from "../workspace/settings.js";

export interface TextFile {
  name: string;
  text: string;
}
export interface Position {
  file: string;
  line: number;
  column: number;
}
export interface TextRange {
  file: string;
  line: number;
  start: number;
  end: number;
}

/** An error or a warning. */
export interface Notice {
  range: TextRange | null;
  severity: "error" | "warning" | "info";
  code: string;
  message: string;
  hint: string;
  related: [TextRange, string][];
}

/** What the editor shows for some lines. */
export interface Survey {
  title: string;
  notices: Notice[];
  highlights: { line: number; start: number; end: number; kind: string }[];
  codes: { line: number; location: string; code: string }[];
}

export interface Hover {
  range: TextRange;
  meaning: string | null;
  items: EncodedItem[];
}

export interface EncodedItem {
  address: string;
  code: string;
  instruction: string;
  fields: { name: string; bits: string; meaning: string }[];
}

export interface Completion {
  name: string;
  kind: string;
  detail: string;
  meaning: string | null;
}

export interface ObjectProgram {
  title: string;
  text: string;
  /** The columns of each record. */
  records: { text: string; meaning: string }[][];
}

/** The names are those of `loadgo compare --format json`. */
export interface Strategy {
  passes: number;
  lines_read: number;
  forward_references: number;
  longest_fixup_list: number;
  fixup_records: number;
  records_written: number;
  bytes_written: number;
}

export interface Strategies {
  comparison: {
    same: boolean;
    strategies: Strategy[];
    only_in_one_pass: string[];
    only_in_two_pass: string[];
  };
  products: [string, string, string];
}

export interface Linking {
  files: string[];
  map: string[][];
  modifications: string[][];
  memory: string;
}

export type Movement = "run" | "walk" | "step" | "stepOver" | "stepOut";
export interface Breakpoint {
  file: string;
  line: number;
}
export interface Tone {
  pitch: number;
  milliseconds: number;
  volume: number;
}

/** Where a program stands, and what it has done since the last report. */
export interface Progress {
  state: "running" | "paused" | "needsInput" | "ended" | "faulted";
  reason: string;
  steps: number;
  output: string;
  notices: Notice[];
  tones: Tone[];
  sleep: number | null;
  wantsKeys: boolean;
}

export interface Inspection {
  next: {
    address: string;
    range: TextRange | null;
    instruction: string | null;
    target: string | null;
  };
  registers: { name: string; value: string; number: string | null }[];
  memory: Memory | { error: string };
  calls: { name: string; site: TextRange | null }[];
  depth: number;
  knowsAllCalls: boolean;
  screen: Picture | null;
  writtenFiles: string[];
}

export interface Memory {
  start: number;
  /** A cell is an address and its byte. */
  rows: { address: string; cells: [number, number | null][]; labels: string[] }[];
  written: number[];
}

/** `pixels` is in Base64, with three bytes for each pixel. */
export type Picture =
  | { name: string; lines: string[] }
  | { name: string; width: number; height: number; pixels: string };

/** The names are those of `loadgo diff --format json`. */
export interface Finding {
  cause: string;
  message: string;
  address: string | null;
  statement: string | null;
  expected: string | null;
  actual: string | null;
  explanation: string | null;
  also_at: string[];
}

/** These lines are counted from 1. */
export interface MarkedFinding {
  finding: Finding;
  sourceLines: number[];
  ownLines: number[];
}

export interface Exercise {
  id: { section: number; item: number };
  /** It is counted from 1. */
  line: number;
  statement: string;
  location: string;
  hasEmptyField: boolean;
}

type OfFile = { file: string };
type Nothing = Record<string, never>;

/** For each question, what is given with it and what comes back. */
export interface Questions {
  setProject: [{ files: TextFile[]; settings: Settings }, null];
  setText: [OfFile & { text: string }, null];
  decode: [Nothing, string];
  survey: [OfFile & { from: number; to: number }, Survey];
  advice: [OfFile, string | null];
  hover: [Position, Hover | null];
  complete: [Position, [TextRange, Completion[]] | null];
  definition: [Position, TextRange | null];
  quickFix: [
    OfFile & { notice: number },
    { title: string; edit: { range: TextRange; text: string } } | null,
  ];
  neededFiles: [OfFile, string[]];
  trace: [OfFile, Replay];
  listing: [OfFile, { listing: string; tables: string }];
  records: [OfFile, ObjectProgram[]];
  strategies: [OfFile, Strategies];
  linking: [OfFile, Linking];
  start: [OfFile, { files: string[]; clock: number | null }];
  setBreakpoints: [{ breakpoints: Breakpoint[] }, null];
  begin: [{ movement: Movement }, Progress];
  advance: [{ slice: number; now: number }, Progress];
  pause: [Nothing, Progress];
  stepBack: [Nothing, Progress];
  giveInput: [{ text: string | null }, null];
  pressKey: [{ code: number }, null];
  inspect: [{ memory: { place: string; shown?: number } }, Inspection];
  writtenFile: [{ name: string }, string];
  check: [OfFile & { text: string; kind: string }, MarkedFinding[]];
  exercises: [OfFile, Exercise[]];
  judgeExercise: [OfFile & { id: Exercise["id"]; digits: string }, Finding | null];
  grade: [{ referenceFiles: number }, { page: string; csv: string }];
}

export type Given<Name extends keyof Questions> = Questions[Name][0];
export type Answer<Name extends keyof Questions> = Questions[Name][1];

/** What the page sends to a worker, after the compiled library. */
export interface Letter {
  question: string;
  attachments: { name: string; bytes: ArrayBuffer }[];
}

/** What a worker sends back. A string is the library's answer in JSON. */
export type Reply = string | { crash: string };

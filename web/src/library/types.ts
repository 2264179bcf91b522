// `npm run types` writes this file from the Rust types.

/**
 * Some bits of an instruction.
 */
export type BitField = { name: string,
/**
 * Binary digits.
 */
bits: string, meaning: string, };

export type BreakPlace = { "line": number } | { "address": number };

export type Breakpoint = { file: string, at: BreakPlace,
/**
 * A test such as `$t0 == 10`, or nothing.
 */
condition: string, };

export type Cause = "opcode" | "addressing-mode" | "index-bit" | "displacement" | "register" | "constant" | "missing-fixup" | "misplaced-fixup" | "instruction-size" | "reserved-size" | "literal-pool" | "block-layout" | "text-address" | "dropped-digit" | "extra-digit" | "missing-bytes" | "extra-bytes" | "cut-short" | "decimal-start" | "start-address" | "wrong-machine" | "different-program" | "missing-section" | "extra-section" | "section-name" | "definition" | "reference" | "missing-symbol" | "missing-modification" | "extra-modification" | "wrong-modification" | "relocation-style" | "entry-point" | "text-length" | "long-record" | "header-length" | "malformed-record" | "missing-record" | "extra-record" | "changed-record" | "not-one-pass" | "wrong-output" | "wrong-value" | "wrong-screen" | "run-failed" | "missed-error" | "unreadable" | "unexplained";

export type CellFormat = "hex" | "decimal" | "text" | "float" | "double";

export type CellPlace = { "register": string } | { "memory": { address: number, size: number, } };

/**
 * Addresses and bytes are in hex. `bytes` are in order of address, with `--` for each that waits
 * for a fix-up.
 *
 * An `id` is the number of a symbol in the open section. It tells apart symbols that have the same
 * name, such as one literal in two pools. An `unlisted` symbol is shown in the table only while it
 * has a fix-up list.
 */
export type Change = { "kind": "emit", address: string, bytes: string, } | { "kind": "wait", symbol: string, id: number, field: string, } | { "kind": "depend", symbol: string, id: number, equate: string, } | { "kind": "postpone", symbol: string, id: number, unknowns: number, expression: string, unlisted?: boolean, } | { "kind": "define", symbol: string, id: number, value: string, unlisted?: boolean, } | { "kind": "enter", symbol: string, id: number, value: string, unlisted: boolean, } | { "kind": "release", id: number, fates: Array<Fate>, } | { "kind": "patch", address: string, bytes: string, symbol: string,
/**
 * The linking loader must still add an address to the field.
 */
for_loader?: boolean, } | { "kind": "record", text: string, fixup: boolean, } | { "kind": "queue", block: string, } | { "kind": "close", section: string, records: Array<string>, };

export type ChosenProblem = { name: string, } | { kind: string, file: string, };

export type Comparison = { same: boolean, machine: string,
/**
 * Whether the machine was found by a look at the source, which no strategy counts as a pass.
 */
machine_detected: boolean, strategies: [Strategy, Strategy, Strategy], only_in_one_pass: Array<string>, only_in_two_pass: Array<string>, };

export type Completion = { name: string, kind: WordKind,
/**
 * The operands of an operation, or the value of a symbol.
 */
detail: string, meaning: string | null, };

export type DataRow = { name: string, address: string,
/**
 * A type such as "3 words", or another remark.
 */
about: string, cells: Array<ShownCell>,
/**
 * If the cells are only the first part, this is the address of the rest.
 */
rest: string | null, };

export type EncodedItem = { address: string, code: string,
/**
 * The instruction as the machine sees it, with a number for each symbol.
 */
instruction: string, fields: Array<BitField>, };

/**
 * A row of the external symbol table. It is for a section if it has no symbol.
 */
export type EstabRow = { section: string, symbol: string, address: string, length: string, note: string, };

/**
 * One answer that a problem asks for.
 */
export type Exercise = {
/**
 * Neighbours with the same heading stand under it together.
 */
heading: string, subject: string, remark: string | null,
/**
 * The index of the given line that it is about.
 */
line: number | null,
/**
 * The right answer, as a student writes it.
 */
answer: string,
/**
 * An answer of this kind may be long.
 */
isLong: boolean, working: string, };

export type ExplainedProgram = { title: string, text: string,
/**
 * The columns of each record.
 */
records: Array<Array<RecordColumn>>, };

/**
 * What becomes of an entry when it leaves a fix-up list.
 */
export type Fate = "patched" | "waits" | "forLoader" | "never";

export type FileKind = "source" | "records" | "data";

/**
 * What the editor shows for some lines.
 */
export type FileSurvey = { kind: FileKind, title: string, notices: Array<Notice>, highlights: Array<Highlight>, codes: Array<LineCode>, };

export type GivenRole = "reference" | "submission" | "roster" | "overrides";

export type Gradebook = { text: string,
/**
 * What the instructor should know about the cells that were not empty.
 */
remarks: Array<string>, };

export type GradedClass = { page: string, text: string, csv: string, notes: Array<string>,
/**
 * A zip file in Base64.
 */
zippedNotes: string, overrides: string,
/**
 * The indices of the decisions that were made before their student's work changed.
 */
outdated: Array<number>,
/**
 * Whether each archive was taken for one student's work. `None` if there is no archive.
 */
each: boolean | null, tasks: Array<string>, work: Array<ReviewedWork>, roster: RosterChoices | null, };

/**
 * What the instructor has chosen. A text is empty if nothing is chosen.
 */
export type GradingChoices = {
/**
 * What each attached file is for.
 */
roles: Array<GivenRole>, site: string, nameUntil: string,
/**
 * Whether each archive is one student's. `None` leaves that to their contents.
 */
each: boolean | null,
/**
 * As `--roster-column` spells them, with semicolons between them.
 */
rosterColumns: string, column: string, decisions: Array<Override>, };

export type GradingOutcome = { "outcome": "awaitsClass" } | { "outcome": "misplaced", file: number, role: GivenRole, } | { "outcome": "graded" } & GradedClass;

/**
 * A word with the kind that decides its colour.
 */
export type Highlight = { line: number, start: number, end: number, kind: WordKind, };

export type Hover = { range: TextRange,
/**
 * A sentence about the word. Code in it stands between backquotes.
 */
meaning: string | null,
/**
 * The instructions of the line.
 */
items: Array<EncodedItem>, };

export type Inspection = {
/**
 * A running program may be further on than its latest report.
 */
steps: number, next: NextInstruction, registers: Array<DataRow>,
/**
 * The first variables, of `variableCount` in all.
 */
variables: Array<DataRow>, variableCount: number, watches: Array<DataRow>, stack: Array<DataRow> | null, memory: MemoryOrError,
/**
 * The innermost calls, of `depth` in all.
 */
calls: Array<ShownCall>, depth: number, lacksEarlyCalls: boolean, writtenFiles: Array<string>, };

/**
 * What stands beside a line.
 */
export type LineCode = { line: number,
/**
 * The number of columns that the line has.
 */
line_length: number,
/**
 * The address of the line, or the value of its EQU.
 */
location: string, code: string, };

export type Linking = { files: Array<string>, map: Array<Array<string>>, modifications: Array<[string, string, string, string, string]>, memory: string, };

/**
 * A line of a disassembly, for a front end that marks the PC and breakpoints.
 */
export type ListedLine = {
/**
 * A line with only a label has none.
 */
address: number | null, text: string, };

export type LoadStep = {
/**
 * For example, "Pass 1".
 */
stage: string,
/**
 * The number of the record that is read.
 */
record: number | null,
/**
 * What happens, a sentence at a time.
 */
says: Array<string>,
/**
 * A row replaces an earlier one that has the same section and symbol.
 */
estab: Array<EstabRow>, writes: Array<MemoryWrite>, };

export type LoadTrace = {
/**
 * The names of the files.
 */
source: string, machine: string, little_endian: boolean, address_digits: number,
/**
 * The records of the sections that are loaded. The first is record 1.
 */
records: Array<string>, steps: Array<LoadStep>, };

/**
 * A finding, with its places in the reference and in the student's text.
 */
export type MarkedFinding = { finding: ShownFinding, sourceLines: Array<number>, ownLines: Array<number>,
/**
 * There are none if something is missing.
 */
wrongDigits: Array<PlacedCharacter>, };

export type Marking = { "result": "unanswered" } | { "result": "right" } | { "result": "wrong", sentences: Array<string>, };

export type MemoryOrError = MemoryPage | { error: string, };

export type MemoryPage = { start: number,
/**
 * The `name` of a row has its labels, and `about` has its bytes as text.
 */
rows: Array<DataRow>,
/**
 * The places of the pages before and after this one, if there is memory there.
 */
earlier: string | null, later: string | null, };

/**
 * Which memory the page wants to see.
 */
export type MemoryWindow = {
/**
 * A label, a register or an address. If it is empty, the window follows the program's stores.
 */
place: string,
/**
 * The first address that the page shows now.
 */
shown?: number, };

/**
 * `bytes` and `old` are in hex, in order of address. `old` has `xx` for a byte that was not set.
 */
export type MemoryWrite = { address: string, bytes: string, old: string, };

export type Movement = "run" | "walk" | "step" | "stepOver" | "stepOut";

export type NextInstruction = { pc: number, address: string,
/**
 * The line that the user wrote, and the line of the macro's body if that is a call.
 */
range: TextRange | null, inMacro: TextRange | null, instruction: string | null, target: string | null, };

/**
 * A diagnostic as an editor shows it.
 */
export type Notice = {
/**
 * A problem with a whole file has no range.
 */
range: TextRange | null, severity: Severity, code: string, message: string, hint: string,
/**
 * Other places that help to explain it.
 */
related: Array<[TextRange, string]>, };

/**
 * A kind of problem, with the name and the title of each machine that it is generated for.
 */
export type OfferedKind = { name: string, title: string, machines: Array<[string, string]>,
/**
 * Such a problem can also be about the student's own file.
 */
takesAFile: boolean, };

export type OfferedPerson = {
/**
 * What the column `student` of the overrides calls them.
 */
key: string, name: string, };

export type OpenReview = {
/**
 * With no task, it is about the whole work and whose it is.
 */
task: string | null, reason: string,
/**
 * If the work has changed since a decision, this says what the new work scores.
 */
newScore: string | null, };

/**
 * One row of the file.
 */
export type Override = { submission: string, task: string | null, file: string | null, score: number | null, comment: string | null,
/**
 * The person of the roster whose work the submission is.
 */
student: string | null,
/**
 * The fingerprint of the work that was decided on. Other work needs review again.
 */
work: string | null, };

export type PageAnswer = { "ask": "setProject", "answer": null } | { "ask": "setText", "answer": null } | { "ask": "decode", "answer": string } | { "ask": "survey", "answer": FileSurvey } | { "ask": "advice", "answer": string | null } | { "ask": "hover", "answer": Hover | null } | { "ask": "complete", "answer": [TextRange, Array<Completion>] | null } | { "ask": "definition", "answer": TextRange | null } | { "ask": "quickFix", "answer": QuickFix | null } | { "ask": "explain", "answer": string } | { "ask": "explainHex", "answer": string } | { "ask": "trace", "answer": ShownTrace } | { "ask": "listing", "answer": ShownListing } | { "ask": "records", "answer": Array<ExplainedProgram> } | { "ask": "strategies", "answer": Strategies } | { "ask": "linking", "answer": Linking } | { "ask": "start", "answer": StartedProgram } | { "ask": "setStops", "answer": Array<string | null> } | { "ask": "begin", "answer": Progress } | { "ask": "advance", "answer": Progress } | { "ask": "pause", "answer": Progress } | { "ask": "stepBack", "answer": Progress } | { "ask": "giveInput", "answer": string } | { "ask": "pressKey", "answer": null } | { "ask": "inspect", "answer": Inspection } | { "ask": "screen", "answer": ShownScreen | null } | { "ask": "changeCell", "answer": Progress } | { "ask": "writtenFile", "answer": string | null } | { "ask": "check", "answer": Array<MarkedFinding> } | { "ask": "practiceMenu", "answer": Array<OfferedKind> } | { "ask": "worksheet", "answer": Worksheet } | { "ask": "mark", "answer": Array<Marking> } | { "ask": "grade", "answer": GradingOutcome } | { "ask": "handedFile", "answer": string } | { "ask": "readOverrides", "answer": Array<Override> };

export type PageReply = PageAnswer | { refusal: Refusal, };

/**
 * One character of the text. Its column counts UTF-16 units, as an editor's does.
 */
export type PlacedCharacter = { line: number, column: number, };

export type Position = { file: string, line: number, column: number, };

export type ProgramState = "running" | "paused" | "needsInput" | "ended" | "faulted";

/**
 * Where a program stands, and what it has done since the last report.
 */
export type Progress = { state: ProgramState,
/**
 * A sentence that says why it is not running.
 */
reason: string, steps: number,
/**
 * All the text of the console, if it has changed.
 */
output: string | null, unreadInput: string, notices: Array<Notice>, tones: Array<Tone>, sleep: number | null, wantsKeys: boolean, };

export type ProjectFile = { name: string, text: string,
/**
 * The file's bytes in Base64, if they are not the text in UTF-8.
 */
bytes?: string, };

export type ProjectSettings = {
/**
 * The load address in hex, or nothing.
 */
loadAddress: string, checks: boolean,
/**
 * As `--screen` spells it, or nothing.
 */
screen: string, keyboard: boolean,
/**
 * Words such as `F1=input.txt`.
 */
devices: string,
/**
 * The arguments of a MIPS program, as a shell would get them.
 */
arguments: string, machine: string | null, dialect: string | null, relocation: string | null, bigEndian: boolean | null, delaySlots: boolean | null, strict: boolean | null, };

export type Question = { "ask": "setProject", files: Array<ProjectFile>, settings: ProjectSettings, } | { "ask": "setText", file: string, text: string, } | { "ask": "decode" } | { "ask": "survey", file: string, from: number, to: number, } | { "ask": "advice", file: string, } | { "ask": "hover" } & Position | { "ask": "complete" } & Position | { "ask": "definition" } & Position | { "ask": "quickFix", file: string, notice: number, } | { "ask": "explain", file: string, line: number | null, } | { "ask": "explainHex", code: string, values: string, machine: string, } | { "ask": "trace", file: string, } | { "ask": "listing", file: string, } | { "ask": "records", file: string, } | { "ask": "strategies", file: string, } | { "ask": "linking", file: string, } | { "ask": "start", file: string, } | { "ask": "setStops", breakpoints: Array<Breakpoint>, watches: Array<string>, } | { "ask": "begin", movement: Movement, } | { "ask": "advance", slice: number, now: number, } | { "ask": "pause" } | { "ask": "stepBack" } | { "ask": "giveInput", text: string | null, } | { "ask": "pressKey", code: number, } | { "ask": "inspect", memory: MemoryWindow, watches: Array<string>, format: CellFormat | null, } | { "ask": "screen" } | { "ask": "changeCell", place: CellPlace, format: CellFormat, text: string, } | { "ask": "writtenFile", name: string, } | { "ask": "check", file: string, text: string, kind: string, } | { "ask": "practiceMenu" } | { "ask": "worksheet", problem: ChosenProblem, } | { "ask": "mark", problem: ChosenProblem, answers: Array<string>, } | { "ask": "grade", choices: GradingChoices, } | { "ask": "handedFile", choices: GradingChoices, submission: string, file: string, } | { "ask": "readOverrides" };

export type QuickFix = { title: string, edit: TextEdit, };

export type RecordColumn = { text: string, meaning: string, };

/**
 * Why a question has no answer.
 */
export type Refusal = { notices: Array<Notice>, advice: string | null, };

/**
 * One row of the report.
 */
export type ReviewedWork = { submission: string, name: string | null, id: string | null,
/**
 * For a member of a team: the id or the name with which a score is given to them alone.
 */
member: string | null,
/**
 * The key of the person of the roster whose row this is.
 */
owner: string | null,
/**
 * What a decision about this work has in its column `work`.
 */
fingerprint: string, score: number | null,
/**
 * There are none for a person of the roster who has no submission.
 */
files: Array<string> | null, reviews: Array<OpenReview>, };

export type RosterChoices = { people: Array<OfferedPerson>,
/**
 * The headings of the columns that can take the grades.
 */
columns: Array<string>, takesNewColumn: boolean,
/**
 * If a column is chosen, there is either the gradebook or the reason why there is none.
 */
gradebook: Gradebook | null, problem: string | null, };

export type RunResult = { ending: string, instructions: number, output: string, };

export type Severity = "error" | "warning" | "info";

export type ShownCall = { name: string, site: TextRange | null, };

export type ShownCell = {
/**
 * A value that cannot be changed has none.
 */
place: CellPlace | null, format: CellFormat, text: string, hex: string,
/**
 * The latest step has stored into it.
 */
isWritten: boolean, };

export type ShownField = { name: string, expected: string, actual: string, };

/**
 * A finding in words. It needs neither of the two files any more.
 */
export type ShownFinding = { cause: Cause,
/**
 * What differs.
 */
message: string,
/**
 * The mistake behind it, if the whole file agrees with one.
 */
why: string | null,
/**
 * The two instructions of the first place, field by field.
 */
fields: Array<ShownField>, explanation: string | null,
/**
 * The addresses of the other places that have the same cause.
 */
also_at: Array<string>,
/**
 * The first few of those places.
 */
others: Array<ShownOccurrence>,
/**
 * In a grade: the points that it costs, of the task's 100.
 */
cost: number | null,
/**
 * For a wrong screen: the expected picture and the actual one.
 */
screens: Array<ShownPicture>, address: string | null,
/**
 * The line of the reference's source, and its text.
 */
line: number | null, statement: string | null,
/**
 * The line of the file that is being judged, and its text.
 */
actual_line: number | null, actual_text: string | null, section: string | null, expected: string | null, actual: string | null, };

export type ShownListing = { listing: string, tables: string, };

export type ShownOccurrence = { address: string | null,
/**
 * The line of the reference's source, and its text.
 */
line: number | null, statement: string | null,
/**
 * The line of the file that is being judged, and its text.
 */
actual_line: number | null, actual_text: string | null, section: string | null, expected: string | null, actual: string | null, };

export type ShownPicture = { title: string, text: string,
/**
 * A PNG file as a `data:` URL, unless the screen shows text.
 */
image: string | null, };

export type ShownScreen = { name: string, lines: Array<string>, } | { name: string, width: number, height: number,
/**
 * In Base64, with three bytes for each pixel.
 */
pixels: string, };

export type ShownTrace = { "assembly": Trace } | { "loading": LoadTrace };

export type StartedProgram = {
/**
 * The files that the program is made of or connected to. The one that starts is the first.
 */
files: Array<string>,
/**
 * The disassembly, if a part of the program has no source.
 */
code: Array<ListedLine>,
/**
 * The speed that the program asks for, in instructions a second.
 */
clock: number | null, };

export type Step = {
/**
 * A line may have no number, in a source whose other lines have numbers.
 */
line: number | null, text: string, generated?: boolean, events: Array<Change>, };

export type Strategies = { comparison: Comparison,
/**
 * The memory of load-and-go, the records of one pass, and those of two passes.
 */
products: [string, string, string], };

export type Strategy = { name: string, passes: number, lines_read: number, forward_references: number, longest_fixup_list: number, fixup_records: number, records_written: number, bytes_written: number, microseconds: number, run: RunResult | null, };

export type TextEdit = { range: TextRange, text: string, };

/**
 * A part of one line.
 */
export type TextRange = { file: string, line: number, start: number, end: number, };

/**
 * A MIDI note. Its pitch and its volume are from 0 to 127, and 60 is middle C.
 */
export type Tone = { pitch: number, milliseconds: number, volume: number, };

export type Trace = { source: string, machine: string, little_endian: boolean, address_digits: number, steps: Array<Step>,
/**
 * The finished object program. A source with errors has none.
 */
records: Array<string>,
/**
 * How those records are loaded. Only the page has this.
 */
loading?: LoadTrace, errors?: Array<string>, };

export type WordKind = "label" | "symbol" | "instruction" | "directive" | "macroDefinition" | "macro" | "parameter" | "register" | "number" | "string" | "comment";

/**
 * One problem. In its sentences, code stands between backquotes.
 */
export type Worksheet = { title: string, task: string,
/**
 * What the student is given: a source, some records, or registers and memory.
 */
lines: Array<string>, exercises: Array<Exercise>, };

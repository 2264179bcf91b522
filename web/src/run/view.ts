// The view that runs and debugs the active file.

import { download, fromBase64 } from "../bytes.js";
import { button, count, element, fill, span } from "../dom.js";
import type {
  CellFormat,
  CellPlace,
  Inspection,
  Movement,
  Progress,
  TextRange,
} from "../library/types.js";
import { Refusal } from "../library/library.js";
import { noticeItem, refusalList } from "../notices.js";
import { labelled, menu, sentence } from "../parts.js";
import type { Page, View } from "../views/view.js";
import type { Project } from "../workspace/project.js";
import { breakpointList, placeOf } from "./breakpoints.js";
import { Console } from "./console.js";
import { Loudspeaker, Screen } from "./devices.js";
import { Disassembly } from "./disassembly.js";
import { guide } from "./guide.js";
import { Inspector } from "./inspector.js";
import { Runner } from "./runner.js";
import { Watches } from "./watches.js";

const SPEEDS = {
  auto: "Normal speed",
  "2/s": "2 steps a second",
  "10/s": "10 a second",
  "100/s": "100 a second",
  "10000/s": "10,000 a second",
  "100000/s": "100,000 a second",
  "1000000/s": "1 million a second",
  "Infinity/s": "Full speed",
};

const STEPS: [Movement | "stepBack", string, string][] = [
  ["step", "Step", "F7"],
  ["stepOver", "Over", "F8"],
  ["stepOut", "Out", "Shift+F8"],
  ["stepBack", "Back", "Shift+F7"],
];

/** How often a running program is looked at. Its screen and its output are drawn in each frame. */
const MILLISECONDS_PER_LOOK = 200;
const MOST_NOTICES = 50;

export class RunView implements View {
  readonly element: HTMLElement;
  readonly #runner: Runner;
  readonly #goTo = (range: TextRange) => this.page.editor.goTo(range);
  readonly #run = button("Run", () => this.#runOrPause(), {
    class: "primary",
    title: "Ctrl+Enter",
  });
  readonly #checks = element("input", { type: "checkbox" });
  readonly #reason = element("span", { role: "status" });
  readonly #steps = span("faint");
  readonly #notices = element("ul", { class: "notices", "aria-label": "Warnings and faults" });
  readonly #written = element("div", { class: "line" });
  readonly #guide = guide();
  readonly #console = new Console((texts) => this.#guard(() => this.#giveInput(texts)));
  readonly #screen = new Screen((code) =>
    this.#guard(() => this.#runner.library.ask("pressKey", { code })),
  );
  readonly #loudspeaker = new Loudspeaker();
  readonly #stopProblems = element("ul", { class: "notices", "aria-label": "Breakpoints' faults" });
  readonly #watches: Watches;
  readonly #disassembly: Disassembly;
  readonly #inspector: Inspector;

  #progress?: Progress;
  #movement: Movement = "run";
  #isLoading = false;
  #nextLook = 0;
  #isFramePlanned = false;
  #project: Project;
  /** The files and the settings that the program was loaded with. */
  #loadedWith?: { files: Map<string, unknown>; settings: unknown };
  /** The breakpoints that the library knows. */
  #breakpoints?: unknown;

  constructor(
    private readonly page: Page,
    bringToFront: () => void,
  ) {
    const { workspace, library } = page;
    this.#runner = new Runner(library.another(), (progress) => this.#show(progress));
    this.#project = workspace.project;
    const lookAgain = () => this.#guard(() => this.#look());
    this.#watches = new Watches(workspace, () => {
      this.#guard(() => this.#setStops());
      lookAgain();
    });
    this.#disassembly = new Disassembly(workspace);
    this.#inspector = new Inspector(
      this.#goTo,
      this.#watches,
      lookAgain,
      (place, format, text) => this.#change(place, format, text),
      this.#disassembly.element,
    );
    const speed = menu(SPEEDS, (value) => {
      this.#runner.speed = value === "auto" ? undefined : parseFloat(value);
      if (this.#progress?.state === "running") this.#move(this.#movement);
    });
    speed.ariaLabel = "Speed";
    this.#checks.addEventListener("input", () =>
      workspace.change({ checks: this.#checks.checked }),
    );
    const checks = labelled("Check for mistakes", this.#checks);
    checks.title =
      "Warns of values that were never set, arrays that are overrun, and lost return addresses";
    const controls = element(
      "div",
      { class: "line controls" },
      this.#run,
      ...STEPS.map(([movement, label, title]) =>
        button(label, () => this.#move(movement), {
          title,
          "aria-label": movement === "step" ? label : `Step ${label.toLowerCase()}`,
        }),
      ),
      button("Reset", () => this.#reset()),
    );
    this.element = element(
      "div",
      { class: "view card run" },
      controls,
      element("div", { class: "line state" }, span("", this.#reason, " ", this.#steps)),
      element(
        "div",
        { class: "answer long" },
        this.#notices,
        this.#stopProblems,
        this.#screen.element,
        this.#console.element,
        this.#written,
        this.#inspector.element,
        breakpointList(workspace, this.#goTo),
        this.#guide,
      ),
      element("div", { class: "line options" }, speed, checks),
    );

    addEventListener("keydown", (event) => {
      const isRunKey = event.key === "Enter" && (event.ctrlKey || event.metaKey);
      const step = STEPS.find(([, , key]) => key === (event.shiftKey ? "Shift+" : "") + event.key);
      if ((!isRunKey && !step) || document.querySelector("dialog")) return;
      event.preventDefault();
      bringToFront();
      if (step) this.#move(step[0]);
      else this.#runOrPause();
    });
    workspace.onChange(() => this.#followWorkspace());
    page.editor.onKindChange = () => this.#nameRunButton();
    this.#reset();
    this.#followWorkspace();
  }

  #followWorkspace(): void {
    const { project, files, settings } = this.page.workspace;
    const loaded = this.#loadedWith;
    const isChanged = (name: string) => files.get(name) !== loaded?.files.get(name);
    this.#checks.checked = settings.checks;
    this.#nameRunButton();
    if (project !== this.#project) {
      this.#project = project;
      this.#reset();
    } else if (loaded && (loaded.settings !== settings || this.#runner.files.some(isChanged))) {
      // The loaded program no longer fits its source.
      this.#stop();
      this.#reason.textContent = "Stopped, because its files or the settings have changed.";
    } else if (project.breakpoints !== this.#breakpoints) {
      this.#guard(() => this.#setStops());
    }
  }

  async #setStops(): Promise<void> {
    if (this.#runner.files.length === 0) return;
    const { breakpoints } = this.page.workspace.project;
    this.#breakpoints = breakpoints;
    const watches = this.#watches.pausing;
    const problems = await this.#runner.library.ask("setStops", { breakpoints, watches });
    const itemOf = (problem: string | null, index: number) =>
      problem &&
      element(
        "li",
        { class: "warning" },
        ...sentence(`The breakpoint at ${placeOf(breakpoints[index]!)}: ${problem}`),
      );
    fill(this.#stopProblems, ...problems.map(itemOf));
  }

  #stop(): void {
    this.#runner.unload();
    this.#progress = this.#loadedWith = undefined;
    this.#nameRunButton();
    this.#steps.textContent = this.#console.unread = "";
    this.#console.acceptsInput = this.#screen.hasKeyboard = false;
    this.#console.draw();
    this.#loudspeaker.silence();
    this.#inspector.clear();
    fill(this.#written);
    fill(this.#stopProblems);
    this.page.editor.mark("next", "", []);
  }

  #reset(): void {
    this.#console.text = "";
    this.#stop();
    this.#screen.show(null);
    fill(this.#notices);
    this.#reason.textContent = "Ready.";
    this.#guide.hidden = false;
  }

  /** Does a job. If the library refuses it, the program stops and the reason is shown. */
  #guard(job: () => Promise<unknown>): void {
    job().catch((error: unknown) => {
      this.#stop();
      this.#reason.textContent = "The program cannot run.";
      fill(this.#notices, ...refusalList(error, this.#goTo).children);
    });
  }

  /** Whether the file that is shown is a part of the loaded program, or is only data. */
  get #showsLoadedProgram(): boolean {
    const { workspace, editor } = this.page;
    const { files } = this.#runner;
    return files.includes(workspace.active) || (files.length > 0 && editor.kind === "data");
  }

  get #hasEnded(): boolean {
    return this.#progress?.state === "ended" || this.#progress?.state === "faulted";
  }

  #nameRunButton(): void {
    const state = this.#showsLoadedProgram ? this.#progress?.state : undefined;
    const name = state === "running" ? "Pause" : state === "paused" ? "Continue" : "Run";
    // Replacing the text between the press and the release of the mouse can lose the click.
    if (this.#run.textContent !== name) this.#run.textContent = name;
  }

  #runOrPause(): void {
    const state = this.#showsLoadedProgram ? this.#progress?.state : undefined;
    if (state === "running") this.#guard(() => this.#runner.move("pause"));
    else this.#move("run", !state || this.#hasEnded);
  }

  /** A step never takes the place of a paused program, and never starts an ended one again. */
  #move(
    movement: Movement | "stepBack",
    startsAnew = !this.#progress || (this.#hasEnded && !this.#showsLoadedProgram),
  ): void {
    if (this.#isLoading) return;
    this.#guard(async () => {
      if (movement === "stepBack") return this.#progress && this.#runner.move(movement);
      this.#movement = movement;
      // A short run is looked at only when it has paused or ended.
      this.#nextLook = performance.now() + MILLISECONDS_PER_LOOK;
      if (movement === "run") this.#screen.focusKeyboard();
      // A watch such as `4($sp)` may have another address now.
      if (!startsAnew && this.#watches.pausing.length > 0) await this.#setStops();
      if (!startsAnew) return this.#runner.move(movement);
      await this.#load();
      // The first step shows the program at its first instruction.
      if (this.#runner.files.length > 0)
        await this.#runner.move(movement === "run" ? "run" : "pause");
    });
  }

  async #load(): Promise<void> {
    const { workspace, editor } = this.page;
    const file = (editor.kind === "data" && this.#runner.files[0]) || workspace.active;
    this.#reset();
    this.#guide.hidden = true;
    this.#loadedWith = { files: new Map(workspace.files), settings: workspace.settings };
    this.#isLoading = true;
    try {
      const code = await this.#runner.load(file);
      this.#disassembly.load(this.#runner.files[0] ?? "", code);
      await this.#setStops();
      // A file may have been edited while the program was loading.
      this.#followWorkspace();
    } finally {
      this.#isLoading = false;
    }
  }

  async #giveInput(texts: (string | null)[]): Promise<void> {
    for (const text of texts)
      this.#console.unread = await this.#runner.library.ask("giveInput", { text });
    if (this.#progress?.state === "needsInput") await this.#runner.resume(this.#movement);
  }

  async #change(place: CellPlace, format: CellFormat, text: string): Promise<void> {
    if (this.#progress?.state === "running")
      throw Refusal.saying("the program is running", "press Pause first");
    this.#take(await this.#runner.library.ask("changeCell", { place, format, text }));
    await this.#draw();
  }

  /** A running program is drawn once for each frame of the display, however often it reports. */
  #show(progress: Progress): void {
    this.#take(progress);
    if (progress.state !== "running") return this.#guard(() => this.#draw());
    if (this.#isFramePlanned) return;
    this.#isFramePlanned = true;
    requestAnimationFrame(() => {
      const isStillRunning = this.#progress?.state === "running";
      const drawn = isStillRunning ? this.#draw() : Promise.resolve();
      this.#guard(() => drawn.finally(() => (this.#isFramePlanned = false)));
    });
  }

  /** Takes from a report what the next report would not have. */
  #take(progress: Progress): void {
    const { output, notices, tones, wantsKeys } = progress;
    if (this.#progress?.state === "faulted") this.#notices.querySelector(".error")?.remove();
    this.#progress = progress;
    this.#console.text = output ?? this.#console.text;
    tones.forEach((tone) => this.#loudspeaker.play(tone));
    for (const notice of notices) {
      const fits = notice.severity === "error" || this.#notices.childElementCount < MOST_NOTICES;
      if (fits) this.#notices.append(noticeItem(notice, this.#goTo));
    }
    if (wantsKeys && !this.#screen.hasKeyboard) {
      this.#screen.hasKeyboard = true;
      if (this.#movement === "run") this.#screen.focusKeyboard();
    }
  }

  async #draw(): Promise<void> {
    if (!this.#progress) return;
    const { state, reason, steps, unreadInput } = this.#progress;
    const hint = state === "needsInput" ? " Type a line, or press End input." : "";
    const status = (reason || "Running…") + hint;
    // A screen reader would read the same text out again.
    if (this.#reason.textContent !== status) this.#reason.textContent = status;
    this.#nameRunButton();
    this.#console.acceptsInput = !this.#hasEnded;
    this.#console.unread = this.#hasEnded ? "" : unreadInput;
    this.#console.draw(state === "running");
    if (state === "needsInput") this.#console.askForInput();

    const isFollowed = state !== "running" || (this.#movement === "run" && this.#runner.isWalking);
    const looks = isFollowed || performance.now() >= this.#nextLook;
    // A frame in which nothing changes costs the browser nothing.
    if (looks || this.#screen.isShown) this.#steps.textContent = count(steps, "instruction");
    const [inspection] = await Promise.all([looks && this.#look(), this.#showScreen()]);
    if (inspection) this.#markNext(inspection.next, isFollowed && state !== "ended");
  }

  async #showScreen(): Promise<void> {
    const picture = await this.#runner.library.ask("screen", {});
    if (this.#progress) this.#screen.show(picture);
  }

  async #look(): Promise<Inspection | undefined> {
    if (!this.#progress) return undefined;
    this.#nextLook = performance.now() + MILLISECONDS_PER_LOOK;
    const inspection = await this.#runner.library.ask("inspect", this.#inspector.question);
    if (!this.#progress) return undefined;
    this.#inspector.show(inspection);
    this.#showWrittenFiles(inspection.writtenFiles);
    return inspection;
  }

  /** In a macro, both the call and the line of the body are marked. */
  #markNext({ pc, range, inMacro }: Inspection["next"], isShown: boolean): void {
    const { editor, workspace } = this.page;
    this.#disassembly.markNext(isShown ? pc : -1);
    if (!isShown || !range) return editor.mark("next", "", []);
    const hasBreakpoint = workspace.project.breakpoints.some(
      ({ file, at }) => file === inMacro?.file && "line" in at && at.line === inMacro.line,
    );
    const { file, line } = inMacro && hasBreakpoint ? inMacro : range;
    // A running program does not take the user away from another file.
    if (this.#progress?.state !== "running" || this.#runner.files.includes(workspace.active))
      editor.reveal(file, line);
    const lines = [];
    for (const place of [range, inMacro]) if (place?.file === file) lines.push(place.line);
    editor.mark("next", file, lines);
  }

  #showWrittenFiles(names: string[]): void {
    if (names.length === this.#written.childElementCount) return;
    const { library } = this.#runner;
    const save = async (name: string) =>
      download(name, fromBase64((await library.ask("writtenFile", { name })) ?? ""));
    fill(
      this.#written,
      ...names.map((name) => button(`Download ${name}`, () => this.#guard(() => save(name)))),
    );
  }
}

// The controls, the keys and the sentence of an animated trace. A subclass draws the panels.

import { button, element, span } from "../dom.js";
import { changeTypeSize } from "../type-size.js";
import { type Column, twoColumns } from "./panels.js";

const MILLISECONDS_PER_STEP = 700;

export interface Scene {
  story: string;
  position: string;
}

export abstract class Player {
  readonly element = element("div", { class: "trace", tabindex: -1 });
  stepsTaken = 0;
  /** It is called whenever the trace is at another step. */
  onMove = () => {};

  readonly #story = element("p", { class: "story", "aria-live": "polite", tabindex: 0 });
  readonly #position = span("position");
  readonly #slider: HTMLInputElement;
  readonly #back = button("← Back", () => this.#moveBy(-1));
  readonly #forward = button("Next →", () => this.#moveBy(1));
  readonly #play = button("Play", () => this.#togglePlay());
  readonly #patch = button("Next patch", () => this.go(this.#nextPatch()));
  readonly #length: number;
  /** The steps that patch something. */
  readonly #patches: number[];
  #timer?: number;

  constructor(unit: string, length: number, patches: number[]) {
    this.#length = length;
    this.#patches = patches;
    this.#slider = element("input", { type: "range", min: 0, max: length, "aria-label": unit });
    this.#slider.addEventListener("input", () => this.go(this.#slider.valueAsNumber));
    const controls = element(
      "div",
      { class: "controls" },
      this.#back,
      this.#forward,
      this.#play,
      this.#patch,
      this.#slider,
      this.#position,
      button("Smaller", () => changeTypeSize(-1), { title: "Smaller type (-)" }),
      button("Larger", () => changeTypeSize(1), { title: "Larger type (+)" }),
    );
    // After a click with the mouse, Space must play, and not press that button again.
    controls.addEventListener("click", (event) => {
      if (event.detail > 0) this.element.focus({ preventScroll: true });
    });
    this.element.append(element("div", { class: "top" }, controls, this.#story));
  }

  /** Puts the panels in two columns. They are drawn again when one of them has another size. */
  protected arrange(left: Column, right: Column): void {
    this.element.append(twoColumns(left, right));
    // Drawing can change a size, which is not allowed while the browser reports sizes.
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.#draw()));
    for (const section of [...left, ...right]) if (section) observer.observe(section);
  }

  /** Draws the panels as they are after `stepsTaken` steps. */
  protected abstract drawPanels(): Scene;

  /** Adds a button that leads to another trace. */
  offer(label: string, action: () => void): void {
    this.#patch.after(button(label, action));
  }

  go(stepsTaken = this.stepsTaken): void {
    this.stepsTaken = Math.min(Math.max(0, stepsTaken), this.#length);
    if (this.stepsTaken === this.#length) this.stop();
    this.#draw();
    this.onMove();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#play.textContent = "Play";
  }

  handleKey(event: KeyboardEvent): void {
    const actions: Record<string, () => void> = {
      arrowleft: () => this.#moveBy(-1),
      arrowright: () => this.#moveBy(1),
      " ": () => this.#togglePlay(),
      n: () => this.go(this.#nextPatch()),
      p: () => this.go(this.#patches.findLast((step) => step < this.stepsTaken)),
      "+": () => changeTypeSize(1),
      "-": () => changeTypeSize(-1),
      home: () => this.go(0),
      end: () => this.go(this.#length),
    };
    const action = actions[event.key.toLowerCase()];
    const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
    if (!action || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  #moveBy(steps: number): void {
    this.go(this.stepsTaken + steps);
  }

  #nextPatch(): number | undefined {
    return this.#patches.find((step) => step > this.stepsTaken);
  }

  #togglePlay(): void {
    if (this.#timer !== undefined) return this.stop();
    if (this.stepsTaken === this.#length) this.go(0);
    this.#timer = window.setInterval(() => this.#moveBy(1), MILLISECONDS_PER_STEP);
    this.#play.textContent = "Pause";
  }

  #draw(): void {
    const { story, position } = this.drawPanels();
    this.#story.textContent = story;
    this.#position.textContent = position;
    this.#slider.valueAsNumber = this.stepsTaken;
    // A button that is really disabled would lose the keyboard's focus.
    this.#back.ariaDisabled = `${this.stepsTaken === 0}`;
    this.#forward.ariaDisabled = `${this.stepsTaken === this.#length}`;
    this.#patch.ariaDisabled = `${this.#nextPatch() === undefined}`;
  }
}

// What the program prints, and a line for its input.

import { button, element } from "../dom.js";
import { codeField } from "../parts.js";

/** Only the end of a longer output is kept. */
const MOST_CHARACTERS = 40_000;

export class Console {
  readonly #output = element("pre", {
    class: "output",
    tabindex: 0,
    role: "log",
    "aria-label": "Output",
  });
  readonly #field = codeField("Input", "A line of input");
  readonly element: HTMLElement;
  #text = "";
  #isDrawPlanned = false;

  /** `onInput` gets `null` at the end of the input. */
  constructor(onInput: (text: string | null) => void) {
    const send = (ending: string) => {
      const text = this.#field.value + ending;
      this.#field.value = "";
      onInput(text);
      this.print(text.endsWith("\n") || !text ? text : `${text}\n`);
    };
    const end = () => {
      if (this.#field.value) send("");
      onInput(null);
    };
    const form = element(
      "form",
      { class: "line" },
      this.#field,
      element("button", {}, "Send"),
      button("End input", end),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      send("\n");
    });
    this.element = element("div", { class: "console" }, this.#output, form);
    this.acceptsInput = false;
  }

  set acceptsInput(accepts: boolean) {
    for (const control of this.element.querySelectorAll<HTMLInputElement>("input, button"))
      control.disabled = !accepts;
  }

  askForInput(): void {
    this.#field.focus();
  }

  clear(): void {
    this.#output.textContent = this.#text = "";
  }

  print(text: string): void {
    if (!text) return;
    this.#text += text;
    if (this.#text.length > MOST_CHARACTERS) this.#text = `…${this.#text.slice(-MOST_CHARACTERS)}`;
    if (this.#isDrawPlanned) return;
    this.#isDrawPlanned = true;
    requestAnimationFrame(() => {
      this.#isDrawPlanned = false;
      this.#output.textContent = this.#text;
      this.#output.scrollTop = this.#output.scrollHeight;
    });
  }
}

// Controls that outlive a redraw, so that nothing typed or chosen in them is lost.

import { setOptions } from "../../parts.js";

/** Gives a menu these options. Its choice stays if it is among them, or else the first is chosen. */
export function offer(menu: HTMLSelectElement, options: string[][]): void {
  const present = [...menu.options].map(({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(present) === JSON.stringify(options)) return;
  const chosen = menu.selectedOptions[0]?.value;
  setOptions(menu, options);
  menu.selectedIndex = Math.max(
    0,
    options.findIndex(([value]) => value === chosen),
  );
}

/** It shows what is in force, unless the instructor has entered something else. */
export class Field<Control extends HTMLInputElement | HTMLSelectElement> {
  #inForce = "";

  constructor(readonly control: Control) {}

  /** It is `undefined` if nothing is changed, and `null` if the field has been emptied. */
  get change(): string | null | undefined {
    const text = this.control.value.trim();
    return text === this.#inForce ? undefined : text || null;
  }

  show(inForce: string): void {
    const { value } = this.control;
    if (value === this.#inForce && value !== inForce) this.control.value = inForce;
    this.#inForce = inForce;
  }

  /** An entry that has been applied is no draft any more. One that was typed since then still is. */
  settle(applied: string): void {
    if (this.control.value === applied) this.control.value = this.#inForce;
  }
}

// Short messages at the foot of the page.

import { button, element, span } from "./dom.js";

const MILLISECONDS_SHOWN = 12_000;

export const messages = element("div", { class: "messages", role: "status" });

/** For a message that must not be missed. */
export function sayUntilRead(text: string): HTMLElement {
  const message: HTMLElement = element(
    "div",
    { class: "card" },
    span("", text),
    button("OK", () => message.remove()),
  );
  messages.append(message);
  return message;
}

export function say(text: string): void {
  const message = sayUntilRead(text);
  setTimeout(() => message.remove(), MILLISECONDS_SHOWN);
}

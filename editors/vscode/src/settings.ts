// The user's settings, in the forms that the loadgo command needs.

import { workspace } from "vscode";

const CHOICES = { machine: "--machine", dialect: "--dialect" };
const SWITCHES = { bigEndian: "--big-endian", delaySlots: "--delay-slots", strict: "--strict" };

export function program(): string {
  return workspace.getConfiguration("loadgo").get<string>("path") || "loadgo";
}

/** The flags that make a command read a source as the language server does. */
export function languageFlags(): string[] {
  const settings = workspace.getConfiguration("loadgo");
  const choices = Object.entries(CHOICES).flatMap(([name, flag]) => {
    const choice = settings.get<string>(name) || "auto";
    return choice === "auto" ? [] : [`${flag}=${choice}`];
  });
  const switches = Object.entries(SWITCHES).filter(([name]) => settings.get<boolean>(name));
  return [...choices, ...switches.map(([, flag]) => flag)];
}

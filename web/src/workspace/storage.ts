// Keeps the workspace in the browser. Each file has a key of its own, so two tabs that edit
// different files never overwrite each other's work.

const PREFIX = "loadgo.v1.";

export type Shelf = "file" | "closed" | "page";

export class BrowserStorage {
  /** The keys whose latest value the browser has refused, because it is full or forbids storage. */
  readonly #refused = new Set<string>();

  get hasLostSomething(): boolean {
    return this.#refused.size > 0;
  }

  /** All that a shelf holds, in order of name. */
  read(shelf: Shelf): Map<string, string> {
    const start = `${PREFIX}${shelf}.`;
    try {
      const keys = Object.keys(localStorage)
        .filter((key) => key.startsWith(start))
        .sort();
      return new Map(keys.map((key) => [key.slice(start.length), localStorage.getItem(key) ?? ""]));
    } catch {
      return new Map();
    }
  }

  /** `null` removes the entry. */
  write(shelf: Shelf, name: string, text: string | null): void {
    const key = `${PREFIX}${shelf}.${name}`;
    this.#refused.delete(key);
    try {
      if (text === null) localStorage.removeItem(key);
      else localStorage.setItem(key, text);
    } catch {
      if (text !== null) this.#refused.add(key);
    }
  }

  /** `listener` is told of each change that another tab makes. */
  watch(listener: (shelf: Shelf, name: string, text: string | null) => void): void {
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(PREFIX)) return;
      const [shelf, ...name] = key.slice(PREFIX.length).split(".");
      listener(shelf as Shelf, name.join("."), newValue);
    });
  }
}

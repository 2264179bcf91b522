"use strict";

// The page holds only what each line changed. Going forward applies those changes and notes how
// to undo each; going back undoes them. Text reaches the document only as text nodes.

const trace = JSON.parse(document.getElementById("trace").textContent);
const steps = trace.steps;
const byId = (id) => document.getElementById(id);

const PLAY_INTERVAL_MS = 700;
const MAX_BOXES = 40;
const MAX_SENTENCES = 6;

// ---- State ----

const state = { read: 0, cells: new Map(), symbols: new Map(), records: [], section: 0 };
const undoLog = [];

function* cellsOf(event) {
  const start = parseInt(event.address, 16);
  for (let i = 0; 2 * i < event.bytes.length; i++) yield [start + i, event.bytes.substr(2 * i, 2)];
}

function put(map, key, value, undo) {
  const old = map.get(key);
  undo.push(() => (old === undefined ? map.delete(key) : map.set(key, old)));
  map.set(key, value);
}

function append(list, item, undo) {
  list.push(item);
  undo.push(() => list.pop());
}

function changeSymbol(event, changes, undo) {
  const key = `${state.section} ${event.id}`;
  const old = state.symbols.get(key) ?? { name: event.symbol, value: "*", waiting: [] };
  const symbol = { ...old, ...changes, changedAt: state.read };
  put(state.symbols, key, symbol, undo);
  return symbol;
}

function apply(event, undo) {
  switch (event.kind) {
    case "emit":
    case "patch":
      for (const [address, cell] of cellsOf(event)) put(state.cells, address, cell, undo);
      break;
    case "wait":
    case "depend":
      append(changeSymbol(event, {}, undo).waiting, event.field ?? event.equate, undo);
      break;
    case "postpone":
      changeSymbol(event, { value: `&${event.unknowns} ${event.expression}` }, undo);
      break;
    case "define":
      changeSymbol(event, { value: event.value, definedAt: state.read }, undo);
      break;
    case "record":
      append(state.records, { ...event, writtenAt: state.read }, undo);
      break;
    case "close":
      state.section++;
      undo.push(() => state.section--);
      break;
  }
}

function seek(read) {
  while (state.read < read) {
    const undo = [];
    for (const event of steps[state.read++].events) apply(event, undo);
    undoLog.push(undo);
  }
  for (; state.read > read; state.read--) undoLog.pop().reverse().forEach((undo) => undo());
}

// ---- Panels ----

function span(text, className = "") {
  return Object.assign(document.createElement("span"), { textContent: text, className });
}

// A list that builds only the rows in view, so a long program costs no more than a short one.
class Panel {
  constructor(id) {
    this.element = byId(id);
    this.sheet = this.element.appendChild(document.createElement("div"));
    this.count = 0;
    this.element.addEventListener("scroll", () => this.draw());
  }

  get rowHeight() {
    return 1.55 * parseFloat(getComputedStyle(document.documentElement).fontSize);
  }

  // `fill` builds the row at an index. The row at `focus` is brought into view.
  show(count, fill, focus) {
    Object.assign(this, { count, fill });
    const { element, rowHeight } = this;
    this.sheet.style.height = `${count * rowHeight}px`;
    const offset = focus * rowHeight - element.scrollTop;
    if (focus >= 0 && (offset < 0 || offset > element.clientHeight - 2 * rowHeight)) {
      element.scrollTop = (focus + 0.5) * rowHeight - element.clientHeight / 2;
    }
    this.draw();
  }

  draw() {
    const { element, rowHeight } = this;
    const first = Math.max(0, Math.floor(element.scrollTop / rowHeight) - 10);
    const end = Math.min(this.count, first + Math.ceil(element.clientHeight / rowHeight) + 20);
    const rows = [];
    for (let index = first; index < end; index++) {
      const row = Object.assign(document.createElement("div"), { className: "row" });
      row.style.top = `${index * rowHeight}px`;
      this.fill(row, index);
      rows.push(row);
    }
    this.sheet.replaceChildren(...rows);
  }
}

const [source, memory, symbols, records] = ["source", "memory", "symbols", "records"].map((id) => new Panel(id));
const eventsNow = () => steps[state.read - 1]?.events ?? [];

function showSource() {
  source.show(steps.length, (row, index) => {
    const { line, text, generated } = steps[index];
    row.classList.toggle("now", index === state.read - 1);
    row.classList.toggle("later", index >= state.read);
    row.append(span(`${String(line ?? "").padStart(4)}${generated ? "+" : " "} `, "gutter"), span(text, "text"));
    row.addEventListener("click", () => go(index + 1));
  }, Math.max(0, state.read - 1));
}

// The rows that the whole program will fill, with null for each gap, so that nothing jumps about.
const emits = steps.flatMap((step) => step.events.filter((event) => event.kind === "emit"));
const rowOf = (address) => address - (address % 16);
const memoryRows = [...new Set(emits.flatMap((event) => [...cellsOf(event)].map(([address]) => rowOf(address))))]
  .sort((a, b) => a - b)
  .flatMap((address, index, all) => (index > 0 && address - all[index - 1] > 16 ? [null, address] : [address]));
const addressDigits = emits[0]?.address.length ?? 4;

function showMemory() {
  const marks = new Map();
  for (const event of eventsNow().filter((event) => event.bytes)) {
    for (const [address] of cellsOf(event)) marks.set(address, event.kind === "patch" ? "patched" : "fresh");
  }
  const [firstMarked] = marks.keys();
  memory.show(memoryRows.length, (row, index) => {
    const start = memoryRows[index];
    if (start === null) return row.append(span("⋮", "gutter"));
    row.append(span(`${start.toString(16).toUpperCase().padStart(addressDigits, "0")} `, "gutter"));
    for (let offset = 0; offset < 16; offset++) {
      const address = start + (trace.little_endian ? offset ^ 3 : offset);
      const cell = state.cells.get(address) ?? "xx";
      const kind = { xx: "unwritten", "--": "open" }[cell] ?? "";
      row.append(offset % 4 === 0 ? " " : "", span(cell, `${kind} ${marks.get(address) ?? ""}`));
    }
  }, memoryRows.indexOf(rowOf(firstMarked)));
}

// Symbols with a list come first, as they are what there is to watch.
function showSymbols() {
  const hasList = (symbol) => symbol.waiting.length > 0 && (symbol.definedAt ?? state.read) === state.read;
  const all = [...state.symbols.values()];
  const list = [...all.filter(hasList), ...all.filter((symbol) => !hasList(symbol))];
  const width = list.reduce((widest, symbol) => Math.max(widest, symbol.name.length), 6);
  symbols.show(list.length, (row, index) => {
    const symbol = list[index];
    const isKnown = symbol.definedAt !== undefined;
    row.classList.toggle("now", symbol.changedAt === state.read);
    row.append(`${symbol.name.padEnd(width)}  `, span(symbol.value, isKnown ? "" : "open"));
    const waiting = hasList(symbol) ? symbol.waiting : [];
    for (const waiter of waiting.slice(0, MAX_BOXES)) row.append(" → ", span(waiter, `box ${isKnown ? "patched" : "open"}`));
    if (waiting.length > MAX_BOXES) row.append(` and ${waiting.length - MAX_BOXES} more`);
  }, list.findIndex((symbol) => symbol.changedAt === state.read));
}

// At the end the header and the other records take their places around the Text records.
function showRecords() {
  const written = state.records.values();
  const whole = () => trace.records.map((text) => (text.startsWith("T") ? written.next().value : { text, writtenAt: state.read }));
  const list = state.read === steps.length ? whole() : state.records;
  records.show(list.length, (row, index) => {
    const { text, fixup, writtenAt } = list[index];
    row.classList.toggle("now", writtenAt === state.read);
    row.append(span(`${fixup ? "↩" : " "} ${text}`, fixup ? "fixup" : ""));
  }, list.length - 1);
}

function sentence(event) {
  const value = (bytes) => (trace.little_endian && bytes.length === 8 ? bytes.match(/../g).reverse().join("") : bytes.slice(0, 24));
  switch (event.kind) {
    case "emit": return `${value(event.bytes)} goes to ${event.address}.`;
    case "wait": return `${event.symbol} has no value yet, so the field at ${event.field} joins its list.`;
    case "depend": return `${event.equate} waits for ${event.symbol}.`;
    case "queue": return `This is emitted when block ${event.block} has its address.`;
    case "define": return `${event.symbol} is ${event.value}.`;
    case "patch": return `The field at ${event.address} is patched to ${value(event.bytes)}.`;
    default: return null;
  }
}

function showStory() {
  const sentences = eventsNow().map(sentence).filter(Boolean);
  const more = sentences.length > MAX_SENTENCES ? ` And ${sentences.length - MAX_SENTENCES} more.` : "";
  const quiet = state.read === 0 ? "Step with ← and →, play with Space, or find the next patch with N." : "This line changes nothing in memory.";
  byId("story").textContent = sentences.slice(0, MAX_SENTENCES).join(" ") + more || quiet;
}

// ---- Controls ----

const patches = steps.flatMap((step, index) => (step.events.some((event) => event.kind === "patch") ? [index + 1] : []));
const nextPatch = () => patches.find((read) => read > state.read);
const previousPatch = () => patches.findLast((read) => read < state.read);
let player = null;

function render() {
  [showSource, showMemory, showSymbols, showRecords, showStory].forEach((show) => show());
  byId("slider").value = state.read;
  byId("position").textContent = state.read === 0 ? "Start" : `Line ${steps[state.read - 1].line ?? "–"}`;
  byId("back").disabled = state.read === 0;
  byId("forward").disabled = state.read === steps.length;
  byId("patch").disabled = nextPatch() === undefined;
  byId("play").textContent = player ? "Pause" : "Play";
}

function go(read = state.read) {
  seek(Math.max(0, Math.min(steps.length, read)));
  if (player && state.read === steps.length) togglePlay();
  render();
  const line = steps[state.read - 1]?.line;
  const link = line !== null && stepsThrough(line) === state.read ? `#line=${line}` : `#step=${state.read}`;
  // Browsers refuse to change the address too often, as when a key is held down.
  clearTimeout(go.linkTimer);
  go.linkTimer = setTimeout(() => history.replaceState(null, "", link), 200);
}

function togglePlay() {
  clearInterval(player);
  player = player ? null : setInterval(() => go(state.read + 1), PLAY_INTERVAL_MS);
  if (player && state.read === steps.length) seek(0);
  render();
}

function stepsThrough(line) {
  return steps.findLastIndex((step) => step.line === line) + 1 || steps.findLastIndex((step) => step.line !== null && step.line < line) + 1;
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  go(link.has("line") ? stepsThrough(Number(link.get("line"))) : Math.trunc(Number(link.get("step"))) || 0);
}

const actions = {
  back: () => go(state.read - 1),
  forward: () => go(state.read + 1),
  patch: () => go(nextPatch()),
  play: togglePlay,
};
const keys = {
  ArrowLeft: actions.back,
  ArrowRight: actions.forward,
  " ": actions.play,
  n: actions.patch,
  p: () => go(previousPatch()),
  Home: () => go(0),
  End: () => go(steps.length),
};

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!action || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", followLink);
addEventListener("resize", render);
followLink();

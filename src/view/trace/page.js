// `npm run scripts` writes this file from web/src/trace/standalone.ts.
"use strict";
(() => {
  // web/src/dom.ts
  function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (value !== void 0 && value !== false)
        made.setAttribute(name, value === true ? "" : `${value}`);
    }
    fill(made, ...children);
    return made;
  }
  function fill(parent, ...children) {
    parent.replaceChildren(...children.filter((child) => !!child));
  }
  function span(className, ...children) {
    return element("span", { class: className }, ...children);
  }
  function button(label, action, attributes = {}) {
    const made = element("button", { type: "button", ...attributes }, label);
    made.addEventListener("click", () => action());
    return made;
  }
  function count(number, noun) {
    return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  }
  function hex(number, digits) {
    return number.toString(16).toUpperCase().padStart(digits, "0");
  }
  function pageAddress() {
    return location.href.replace(/#.*/, "");
  }

  // web/src/preferences.ts
  var PREFERENCES = "loadgo.preference.";
  function preference(name) {
    try {
      return sessionStorage.getItem(PREFERENCES + name) ?? localStorage.getItem(PREFERENCES + name);
    } catch {
      return null;
    }
  }
  function setPreference(name, value) {
    try {
      sessionStorage.setItem(PREFERENCES + name, value);
      localStorage.setItem(PREFERENCES + name, value);
    } catch {
    }
  }

  // web/src/type-size.ts
  var FACTORS = [1, 1.15, 1.3, 1.5, 1.75, 2];
  var index = Math.max(0, FACTORS.indexOf(Number(preference("type"))));
  function changeTypeSize(steps) {
    index = Math.min(Math.max(index + steps, 0), FACTORS.length - 1);
    document.documentElement.style.setProperty("--zoom", `${FACTORS[index]}`);
    if (steps !== 0) setPreference("type", `${FACTORS[index]}`);
  }

  // web/src/trace/steps.ts
  function storesOf(step) {
    return step?.events.filter((change) => change.kind === "emit" || change.kind === "patch") ?? [];
  }
  function* cellsOf(store) {
    const start = parseInt(store.address, 16);
    for (let index2 = 0; 2 * index2 < store.bytes.length; index2++) {
      yield [start + index2, store.bytes.slice(2 * index2, 2 * index2 + 2)];
    }
  }
  function addressesOf(store) {
    return [...cellsOf(store)].map(([address]) => address);
  }
  function sectionsOf({ steps }) {
    const closes = steps.flatMap((step) => step.events.filter((change) => change.kind === "close"));
    return closes.map((close) => close.section);
  }
  function stepsThrough({ steps }, line) {
    const exact = steps.findLastIndex((step) => step.line === line);
    if (exact >= 0) return exact + 1;
    return steps.findLastIndex((step) => step.line !== null && step.line < line) + 1;
  }

  // web/src/rows.ts
  var ROW_HEIGHT = 1.55;
  var CHARACTER_WIDTH = 0.61;
  var SPARE_ROWS = 10;
  var Rows = class {
    #sheet = element("div");
    element;
    #count = 0;
    #build = () => element("div");
    constructor(label) {
      this.element = element(
        "div",
        { class: "rows", tabindex: 0, role: "group", "aria-label": label },
        this.#sheet
      );
      this.element.addEventListener("scroll", () => this.#draw());
      new ResizeObserver(() => this.#draw()).observe(this.element);
    }
    get #rowHeight() {
      return ROW_HEIGHT * parseFloat(getComputedStyle(document.documentElement).fontSize);
    }
    /** How many rows fit. */
    get capacity() {
      return Math.floor(this.element.clientHeight / this.#rowHeight);
    }
    /** How many items of so many characters fit beside each other. It is at least 1. */
    itemsPerRow(characters) {
      const characterWidth = CHARACTER_WIDTH * (this.#rowHeight / ROW_HEIGHT);
      return Math.max(1, Math.floor((this.element.clientWidth / characterWidth - 3) / characters));
    }
    /** The rows from `first` to `last` are brought into view. */
    show(count2, build, first = -1, last = first) {
      this.#count = count2;
      this.#build = build;
      const height = this.#rowHeight;
      this.#sheet.style.height = `${count2 * ROW_HEIGHT}rem`;
      const { scrollTop, clientHeight } = this.element;
      const [top, bottom] = [first * height, (last + 1) * height];
      if (first >= 0 && (top < scrollTop || bottom > scrollTop + clientHeight)) {
        this.element.scrollTop = Math.min(top, (top + bottom - clientHeight) / 2);
      }
      this.#draw();
    }
    #draw() {
      const height = this.#rowHeight;
      const first = Math.max(0, Math.floor(this.element.scrollTop / height) - SPARE_ROWS);
      const end = Math.min(this.#count, first + this.capacity + 2 * SPARE_ROWS);
      const rows = [];
      for (let index2 = first; index2 < end; index2++) {
        const row = this.#build(index2);
        row.classList.add("row");
        row.style.top = `${index2 * ROW_HEIGHT}rem`;
        rows.push(row);
      }
      fill(this.#sheet, ...rows);
    }
  };

  // web/src/trace/memory.ts
  var BYTES_PER_ROW = 16;
  var rowOf = (address) => address - address % BYTES_PER_ROW;
  function withGaps(addresses) {
    const starts = [...new Set([...addresses].map(rowOf))].sort((a, b) => a - b);
    return starts.flatMap(
      (start, index2) => start - (starts[index2 - 1] ?? start) > BYTES_PER_ROW ? [null, start] : [start]
    );
  }
  function markOf(store) {
    if (store.kind === "emit") return "fresh";
    return store.for_loader ? "forLoader" : "patched";
  }
  var MemoryPanel = class {
    rows = new Rows("Memory");
    caption = span("");
    /** The rows that the whole program will fill, so that nothing moves when a row is added. */
    #allRows;
    constructor(trace2) {
      const stores = trace2.steps.flatMap(storesOf);
      this.#allRows = withGaps(stores.flatMap(addressesOf));
    }
    show(state) {
      const marks = /* @__PURE__ */ new Map();
      for (const store of storesOf(state.step)) {
        for (const address of addressesOf(store)) marks.set(address, markOf(store));
      }
      const changed = withGaps(marks.keys());
      const indexesIn = (rows2) => [changed[0], changed.at(-1)].map((row) => rows2.indexOf(row ?? -1));
      const [first, last] = indexesIn(this.#allRows);
      const isFolded = last - first >= this.rows.capacity && changed.includes(null);
      let rows = isFolded ? changed : this.#allRows;
      if (isFolded && rows.length > this.rows.capacity) rows = rows.filter((row) => row !== null);
      this.caption.textContent = isFolded ? "only the rows that this line changes" : "-- waits for a fix-up";
      this.rows.show(
        rows.length,
        (index2) => buildRow(rows[index2] ?? null, state.trace, state.cells, marks),
        ...indexesIn(rows)
      );
    }
  };
  function buildRow(start, { address_digits, little_endian }, cells, marks) {
    if (start === null) return element("div", { class: "faint" }, "\u22EE");
    const row = element("div", {}, span("faint", `${hex(start, address_digits)} `));
    for (let offset = 0; offset < BYTES_PER_ROW; offset++) {
      const address = start + (little_endian ? offset ^ 3 : offset);
      const cell = cells.get(address) ?? "xx";
      const kind = { xx: "faint", "--": "waits" }[cell] ?? "";
      row.append(offset % 4 === 0 ? " " : "", span(`${kind} ${marks.get(address) ?? ""}`, cell));
    }
    return row;
  }

  // web/src/splitter.ts
  var [SMALLEST_PERCENT, LARGEST_PERCENT] = [10, 90];
  var PERCENT_PER_KEY = 3;
  var KEYS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  var Splitter = class {
    /** `size` says whether the next pane is beside this one or below it. */
    constructor(pane, size, name) {
      this.pane = pane;
      this.size = size;
      const bar = this.element = element("div", {
        class: `splitter ${size}`,
        role: "separator",
        tabindex: 0,
        title: "Drag to resize. Double-click for the usual size.",
        "aria-label": `The ${size} of the ${name}`,
        "aria-orientation": size === "width" ? "vertical" : "horizontal",
        "aria-valuenow": 50
      });
      bar.addEventListener("pointerdown", (event) => {
        event.preventDefault();
        bar.setPointerCapture(event.pointerId);
      });
      bar.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
        if (!bar.hasPointerCapture(pointerId)) return;
        const { left, top } = pane.getBoundingClientRect();
        this.#resize(this.#percentOf(size === "width" ? clientX - left : clientY - top));
      });
      bar.addEventListener("keydown", (event) => {
        const direction = KEYS[event.key];
        if (!direction) return;
        event.preventDefault();
        event.stopPropagation();
        const now = this.#percentOf(pane.getBoundingClientRect()[size]);
        this.#resize(now + direction * PERCENT_PER_KEY);
      });
      bar.addEventListener("dblclick", () => this.#keep(""));
      this.remembersAs(name);
    }
    pane;
    size;
    element;
    #name = "";
    /** Takes the size that the user has chosen under this name, if there is one. */
    remembersAs(name) {
      this.#name = `${this.size}.${name}`;
      this.#show(preference(this.#name) ?? "");
    }
    #percentOf(pixels) {
      return 100 * pixels / this.pane.parentElement.getBoundingClientRect()[this.size];
    }
    #resize(percent) {
      this.#keep(Math.min(Math.max(percent, SMALLEST_PERCENT), LARGEST_PERCENT).toFixed(1));
    }
    #keep(percent) {
      setPreference(this.#name, percent);
      this.#show(percent);
    }
    #show(percent) {
      this.pane.classList.toggle("resized", percent !== "");
      this.pane.style.setProperty("--size", `${percent}%`);
      this.element.ariaValueNow = percent || "50";
    }
  };

  // web/src/trace/panels.ts
  function panel(name, title, caption, ...content) {
    const heading = element("h2", {}, title, " ", caption && element("small", {}, caption));
    return element("section", { class: name }, heading, ...content);
  }
  function scrollingPart(className, label, ...content) {
    const attributes = { class: className, tabindex: 0, role: "group", "aria-label": label };
    return element("div", attributes, ...content);
  }
  function split(size, name, first, second) {
    return [first, new Splitter(first, size, name).element, second];
  }
  function column(sections) {
    const [first, second] = sections.filter((section) => section !== false);
    const parts = second ? split("height", `${first.className} panel`, first, second) : [first];
    return element("div", { class: "pile" }, ...parts);
  }
  function twoColumns(left, right) {
    const columns = split("width", "left panels", column(left), column(right));
    return element("div", { class: "panels" }, ...columns);
  }

  // web/src/trace/player.ts
  var MILLISECONDS_PER_STEP = 700;
  var Player = class {
    element = element("div", { class: "trace", tabindex: -1 });
    stepsTaken = 0;
    /** It is called whenever the trace is at another step. */
    onMove = () => {
    };
    #story = element("p", { class: "story", "aria-live": "polite", tabindex: 0 });
    #position = span("position");
    #slider;
    #back = button("\u2190 Back", () => this.#moveBy(-1));
    #forward = button("Next \u2192", () => this.#moveBy(1));
    #play = button("Play", () => this.#togglePlay());
    #patch = button("Next patch", () => this.go(this.#nextPatch()));
    #length;
    /** The steps that patch something. */
    #patches;
    #timer;
    constructor(unit, length, patches) {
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
        button("Larger", () => changeTypeSize(1), { title: "Larger type (+)" })
      );
      controls.addEventListener("click", (event) => {
        if (event.detail > 0) this.element.focus({ preventScroll: true });
      });
      this.element.append(element("div", { class: "top" }, controls, this.#story));
    }
    /** Puts the panels in two columns. They are drawn again when one of them has another size. */
    arrange(left, right) {
      this.element.append(twoColumns(left, right));
      const observer = new ResizeObserver(() => requestAnimationFrame(() => this.#draw()));
      for (const section of [...left, ...right]) if (section) observer.observe(section);
    }
    /** Adds a button that leads to another trace. */
    offer(label, action) {
      this.#patch.after(button(label, action));
    }
    go(stepsTaken = this.stepsTaken) {
      this.stepsTaken = Math.min(Math.max(0, stepsTaken), this.#length);
      if (this.stepsTaken === this.#length) this.stop();
      this.#draw();
      this.onMove();
    }
    stop() {
      clearInterval(this.#timer);
      this.#timer = void 0;
      this.#play.textContent = "Play";
    }
    handleKey(event) {
      const actions = {
        arrowleft: () => this.#moveBy(-1),
        arrowright: () => this.#moveBy(1),
        " ": () => this.#togglePlay(),
        n: () => this.go(this.#nextPatch()),
        p: () => this.go(this.#patches.findLast((step) => step < this.stepsTaken)),
        "+": () => changeTypeSize(1),
        "-": () => changeTypeSize(-1),
        home: () => this.go(0),
        end: () => this.go(this.#length)
      };
      const action = actions[event.key.toLowerCase()];
      const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
      if (!action || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    }
    #moveBy(steps) {
      this.go(this.stepsTaken + steps);
    }
    #nextPatch() {
      return this.#patches.find((step) => step > this.stepsTaken);
    }
    #togglePlay() {
      if (this.#timer !== void 0) return this.stop();
      if (this.stepsTaken === this.#length) this.go(0);
      this.#timer = window.setInterval(() => this.#moveBy(1), MILLISECONDS_PER_STEP);
      this.#play.textContent = "Pause";
    }
    #draw() {
      const { story: story2, position } = this.drawPanels();
      this.#story.textContent = story2;
      this.#position.textContent = position;
      this.#slider.valueAsNumber = this.stepsTaken;
      this.#back.ariaDisabled = `${this.stepsTaken === 0}`;
      this.#forward.ariaDisabled = `${this.stepsTaken === this.#length}`;
      this.#patch.ariaDisabled = `${this.#nextPatch() === void 0}`;
    }
  };

  // web/src/trace/state.ts
  var TraceState = class {
    constructor(trace2) {
      this.trace = trace2;
      this.sections = sectionsOf(trace2);
    }
    trace;
    cells = /* @__PURE__ */ new Map();
    records = [];
    sections;
    /** Each control section has a table of its own. */
    #tables = [/* @__PURE__ */ new Map()];
    /** For each step that has been taken, the actions that undo it. */
    #undoLog = [];
    get stepsTaken() {
      return this.#undoLog.length;
    }
    get step() {
      return this.trace.steps[this.stepsTaken - 1];
    }
    get isAtEnd() {
      return this.stepsTaken === this.trace.steps.length;
    }
    symbols() {
      return this.#tables.flatMap((table) => [...table.values()]);
    }
    seek(stepsTaken) {
      for (const step of this.trace.steps.slice(this.stepsTaken, stepsTaken)) {
        this.#undoLog.push([]);
        step.events.forEach((change) => this.#apply(change));
      }
      while (this.stepsTaken > stepsTaken)
        this.#undoLog.pop()?.reverse().forEach((undo) => undo());
    }
    #apply(change) {
      switch (change.kind) {
        case "emit":
        case "patch":
          for (const [address, cell] of cellsOf(change)) this.#put(this.cells, address, cell);
          break;
        case "enter":
        case "define":
        case "postpone": {
          const value = change.kind === "postpone" ? `&${change.unknowns} ${change.expression}` : change.value;
          this.#update(change.id, { name: change.symbol, value, isListed: !change.unlisted });
          break;
        }
        case "wait":
          this.#join(change.id, change.field);
          break;
        case "depend":
          this.#join(change.id, change.equate);
          break;
        case "release":
          this.#update(change.id, { release: { fates: change.fates, step: this.stepsTaken } });
          break;
        case "record":
          this.#append(this.records, {
            text: change.text,
            isFixup: change.fixup,
            writtenAt: this.stepsTaken
          });
          break;
        case "close":
          this.#append(this.#tables, /* @__PURE__ */ new Map());
          break;
      }
    }
    #join(id, entry) {
      let symbol = this.#update(id, {});
      if (symbol.release) symbol = this.#update(id, { fixups: [], release: void 0 });
      this.#append(symbol.fixups, entry);
    }
    #update(id, changes) {
      const section = this.#tables.length - 1;
      const table = this.#tables[section];
      const old = table.get(id) ?? { section, name: "", value: "*", isListed: false, fixups: [] };
      const symbol = { ...old, ...changes, changedAt: this.stepsTaken };
      this.#put(table, id, symbol);
      return symbol;
    }
    #put(map, key, value) {
      const old = map.get(key);
      this.#undoLog.at(-1)?.push(() => old === void 0 ? map.delete(key) : map.set(key, old));
      map.set(key, value);
    }
    #append(list, item) {
      this.#undoLog.at(-1)?.push(() => list.pop());
      list.push(item);
    }
  };

  // web/src/trace/story.ts
  var MOST_SENTENCES = 4;
  var MOST_DIGITS = 24;
  function story(state) {
    const { step, trace: trace2 } = state;
    if (!step) return "Step with \u2190 and \u2192, play with Space, or go to the next patch with N.";
    const stores = storesOf(step);
    const patches = stores.filter((store) => store.kind === "patch" && !store.for_loader);
    const changed = state.symbols().filter((symbol) => symbol.changedAt === state.stepsTaken);
    const sentences = [
      ...new Set(
        step.events.flatMap(
          (change) => change.kind === "queue" ? `This code is placed when the block ${change.block} has its address.` : []
        )
      ),
      ...shortened(
        stores.filter((store) => store.kind === "emit").map((store) => `${bytesOf(store, trace2)} goes to ${store.address}.`)
      ),
      ...shortened(changed.flatMap((symbol) => aboutSymbol(symbol, state))),
      ...aboutPatches(patches, trace2),
      ...aboutModifications(step)
    ];
    return sentences.join(" ") || "This line changes nothing in memory.";
  }
  function shortened(sentences) {
    const more = sentences.length - MOST_SENTENCES;
    return more > 1 ? [...sentences.slice(0, MOST_SENTENCES), `There are ${more} more.`] : sentences;
  }
  function bytesOf({ bytes }, trace2) {
    if (trace2.little_endian && bytes.length === 8) return bytes.match(/../g).reverse().join("");
    if (bytes.length <= MOST_DIGITS) return bytes;
    return `${bytes.slice(0, MOST_DIGITS)}\u2026 (${count(bytes.length / 2, "byte")})`;
  }
  function aboutSymbol(symbol, state) {
    const { name, value, fixups, release } = symbol;
    const fates = release?.step === state.stepsTaken ? release.fates : [];
    if (!release && fixups.length > 0 && !value.startsWith("&")) {
      return [
        `${name} has no ${value === "*" ? "value" : "address"} yet, so ${fixups.at(-1)} joins its fix-up list.`
      ];
    }
    if (value === "*")
      return fates.length > 0 ? [`${name} is never defined, so its list is never resolved.`] : [];
    if (value.startsWith("&")) return [`${name} waits for other symbols.`];
    if (!symbol.isListed) return [];
    const sentences = [`${name} is ${value}.`];
    if (fates.includes("forLoader")) sentences.push("Its list is left for the loader.");
    if (fates.includes("waits"))
      sentences.push("A field on its list still waits for another symbol.");
    return sentences;
  }
  function aboutModifications(step) {
    const patches = storesOf(step).filter((store) => store.kind === "patch");
    const fixups = step.events.filter((change) => change.kind === "record" && change.fixup);
    const waiting = patches.length - fixups.length;
    if (waiting <= 0) return [];
    return [
      waiting === 1 ? "In the object program, 1 field gets no fix-up record: it waits for an M record at the end." : `In the object program, ${waiting} fields get no fix-up record: they wait for M records at the end.`
    ];
  }
  function aboutPatches(patches, trace2) {
    if (patches.length > 2) return [`${count(patches.length, "field")} are patched.`];
    return patches.map(
      (patch) => `The field at ${patch.address} is patched to ${bytesOf(patch, trace2)}.`
    );
  }

  // web/src/trace/symbols.ts
  var MOST_LISTS = 60;
  var MOST_ENTRIES = 36;
  var FATES = {
    patched: "patched",
    waits: "waits for another symbol",
    forLoader: "left for the loader",
    never: "never resolved"
  };
  function hasList({ fixups, release }, state) {
    if (!release) return fixups.length > 0;
    return release.step === state.stepsTaken || release.fates.includes("never");
  }
  var SymbolPanel = class {
    lists = scrollingPart("lists", "Fix-up lists");
    rows = new Rows("Other symbols");
    show(state) {
      const symbols = state.symbols();
      this.#showLists(
        symbols.filter((symbol) => hasList(symbol, state)),
        state
      );
      this.#showTables(
        symbols.filter((symbol) => symbol.isListed && !hasList(symbol, state)),
        state
      );
    }
    #showLists(symbols, state) {
      const isChanged = (symbol) => symbol.changedAt === state.stepsTaken;
      const changedFirst = symbols.toSorted((a, b) => Number(isChanged(b)) - Number(isChanged(a)));
      const shown = new Set(changedFirst.slice(0, MOST_LISTS));
      const hidden = symbols.length - shown.size;
      fill(
        this.lists,
        ...symbols.filter((symbol) => shown.has(symbol)).map((symbol) => buildList(symbol, state)),
        hidden > 0 && element("div", { class: "faint" }, `and ${count(hidden, "more list")}`)
      );
      this.lists.hidden = symbols.length === 0;
      const changed = this.lists.querySelector(".now");
      if (changed)
        this.lists.scrollTop = changed.offsetTop + changed.offsetHeight - this.lists.clientHeight;
    }
    #showTables(symbols, state) {
      const { sections } = state;
      const widest = (lengthOf, least) => symbols.reduce((most, symbol) => Math.max(most, lengthOf(symbol)), least);
      const nameWidth = widest(({ name }) => name.length, 6);
      const width = nameWidth + widest(({ value }) => value.length, 4) + 4;
      const perRow = this.rows.itemsPerRow(width);
      const rows = [];
      for (const [index2, symbol] of symbols.entries()) {
        if (sections.length > 1 && symbol.section !== symbols[index2 - 1]?.section)
          rows.push(`Section ${sections[symbol.section] ?? ""}`);
        const row = rows.at(-1);
        if (Array.isArray(row) && row.length < perRow) row.push(symbol);
        else rows.push([symbol]);
      }
      const build = (index2) => {
        const row = rows[index2] ?? "";
        if (typeof row === "string") return element("div", { class: "heading" }, row);
        const entries = row.map((symbol) => buildSymbol(symbol, nameWidth, state));
        return element("div", { class: "entries", style: `--width: ${width}ch` }, ...entries);
      };
      const changed = rows.findLastIndex(
        (row) => Array.isArray(row) && row.some((symbol) => symbol.changedAt === state.stepsTaken)
      );
      this.rows.show(rows.length, build, changed);
    }
  };
  function buildSymbol(symbol, width, state) {
    const isUnknown = /^[*&]/.test(symbol.value);
    return element(
      "div",
      {
        class: symbol.changedAt === state.stepsTaken ? "symbol now" : "symbol",
        "data-section": symbol.section
      },
      span("entry", `${symbol.name.padEnd(width)} `, span(isUnknown ? "waits" : "", symbol.value))
    );
  }
  function buildList(symbol, state) {
    const list = buildSymbol(symbol, 6, state);
    const { fixups, release } = symbol;
    const first = Math.max(0, fixups.length - MOST_ENTRIES);
    if (first > 0) list.append(" ", span("faint", `\u2192 ${first} earlier`));
    fixups.slice(first).forEach((entry, index2) => {
      const fate = release?.fates[first + index2];
      const box = element(
        "span",
        { class: `box ${fate ?? "waits"}`, title: fate && FATES[fate] },
        entry
      );
      list.append(" ", span("entry", "\u2192 ", box));
    });
    const notes = new Set(
      release?.fates.filter((fate) => fate !== "patched").map((fate) => FATES[fate])
    );
    if (notes.size > 0) list.append(" ", element("small", {}, [...notes].join(", ")));
    return list;
  }

  // web/src/trace/assembly.ts
  var MOST_ERRORS = 20;
  var MOST_FIXUP_ROWS = 4;
  function errorList(errors) {
    const shown = errors.slice(0, MOST_ERRORS);
    if (errors.length > MOST_ERRORS)
      shown.push(`and ${count(errors.length - MOST_ERRORS, "more error")}`);
    return scrollingPart("errors", "Errors", ...shown.map((error) => element("div", {}, error)));
  }
  var AssemblyView = class extends Player {
    #state;
    #source = new Rows("Source");
    #memory;
    #symbols = new SymbolPanel();
    #records = new Rows("Object program");
    constructor(trace2) {
      const patches = trace2.steps.flatMap(
        (step, index2) => storesOf(step).some((store) => store.kind === "patch") ? [index2 + 1] : []
      );
      super("Line", trace2.steps.length, patches);
      this.#state = new TraceState(trace2);
      this.#memory = new MemoryPanel(trace2);
      const errors = trace2.errors ?? [];
      const aboutRecords = errors.length > 0 ? "is not written, because the source has errors" : "\u21A9 marks a fix-up record";
      const { lists, rows } = this.#symbols;
      this.arrange(
        [
          panel(
            "source",
            "Source",
            null,
            this.#source.element,
            errors.length > 0 && errorList(errors)
          ),
          panel("records", "Object program", aboutRecords, this.#records.element)
        ],
        [
          panel("memory", "Memory", this.#memory.caption, this.#memory.rows.element),
          panel("symbols", "SYMTAB", "* is undefined, \u2192 is its fix-up list", lists, rows.element)
        ]
      );
    }
    drawPanels() {
      const state = this.#state;
      state.seek(this.stepsTaken);
      this.#drawRecords();
      this.#drawSource();
      this.#memory.show(state);
      this.#symbols.show(state);
      return {
        story: story(state),
        position: state.step ? `Line ${state.step.line ?? "\u2013"}` : "Start"
      };
    }
    #drawSource() {
      const {
        trace: { steps },
        stepsTaken
      } = this.#state;
      const build = (index2) => {
        const { line, text, generated } = steps[index2];
        const number = `${line ?? ""}`.padStart(4) + (generated ? "+ " : "  ");
        const row = element("div", {}, span("faint", number), span("text", text));
        row.classList.toggle("now", index2 === stepsTaken - 1);
        row.classList.toggle("faint", index2 >= stepsTaken);
        row.addEventListener("click", () => this.go(index2 + 1));
        return row;
      };
      this.#source.show(steps.length, build, Math.max(0, stepsTaken - 1), stepsTaken);
    }
    #drawRecords() {
      const { trace: trace2, stepsTaken, isAtEnd } = this.#state;
      const written = this.#state.records.values();
      const records = !isAtEnd || trace2.records.length === 0 ? this.#state.records : trace2.records.map(
        (text) => text.startsWith("T") && written.next().value || {
          text,
          isFixup: false,
          writtenAt: stepsTaken
        }
      );
      const isNewFixup = (record) => record.isFixup && record.writtenAt === stepsTaken;
      const fixups = records.filter(isNewFixup);
      const width = fixups.reduce((widest, { text }) => Math.max(widest, text.length + 4), 0);
      const perRow = fixups.length > MOST_FIXUP_ROWS ? this.#records.itemsPerRow(width) : 1;
      const rows = [];
      for (const record of records) {
        const row = rows.at(-1);
        if (row && row.length < perRow && isNewFixup(row[0]) && isNewFixup(record)) row.push(record);
        else rows.push([record]);
      }
      const build = (index2) => {
        const row = element("div", { class: rows[index2][0].writtenAt === stepsTaken && "now" });
        for (const { text, isFixup } of rows[index2]) {
          if (row.firstChild) row.append("  ");
          row.append(span(isFixup ? "fixup" : "", `${isFixup ? "\u21A9" : " "} ${text}`));
        }
        return row;
      };
      this.#records.show(rows.length, build, rows.length - 1);
    }
  };

  // web/src/trace/loading.ts
  var overwrites = (write) => /[^x]/.test(write.old);
  var LoadingView = class extends Player {
    #trace;
    #records = new Rows("Records");
    #memory = new Rows("Memory");
    #estab = new Rows("ESTAB");
    #working = scrollingPart("lines", "This step");
    #memoryRows;
    constructor(trace2) {
      const patches = trace2.steps.flatMap(
        (step, index2) => step.writes.some(overwrites) ? [index2 + 1] : []
      );
      super("Step", trace2.steps.length, patches);
      this.#trace = trace2;
      this.#memoryRows = withGaps(trace2.steps.flatMap((step) => step.writes.flatMap(addressesOf)));
      const hasEstab = trace2.steps.some((step) => step.estab.length > 0);
      const hasRecords = trace2.records.length > 0;
      this.element.classList.add("loading");
      this.arrange(
        [
          hasRecords && panel("objects", "Records", null, this.#records.element),
          panel("working", "This step", null, this.#working)
        ],
        [
          panel("memory", "Memory", "xx was never written", this.#memory.element),
          hasEstab && panel("estab", "ESTAB", "the external symbols", this.#estab.element)
        ]
      );
    }
    drawPanels() {
      const taken = this.#trace.steps.slice(0, this.stepsTaken);
      const step = taken.at(-1);
      this.#drawRecords(step);
      this.#drawMemory(taken);
      this.#drawEstab(taken);
      fill(this.#working, ...(step?.says ?? []).map((sentence) => element("div", {}, sentence)));
      return {
        story: step?.stage ?? "Memory is empty. Press Next to start the loader.",
        position: step?.record ? `Record ${step.record}` : step ? `Step ${taken.length}` : "Start"
      };
    }
    #drawRecords(step) {
      const { records, steps } = this.#trace;
      const current = (step?.record ?? 0) - 1;
      const build = (index2) => {
        const number = span("faint", `${index2 + 1}`.padStart(4) + "  ");
        const row = element("div", { class: index2 === current && "now" }, number, records[index2]);
        const own = () => steps.findIndex((it) => it.record === index2 + 1);
        row.addEventListener("click", () => own() >= 0 && this.go(own() + 1));
        return row;
      };
      this.#records.show(records.length, build, current);
    }
    #drawMemory(taken) {
      const cells = new Map(taken.flatMap((step) => step.writes).flatMap((it) => [...cellsOf(it)]));
      const marks = /* @__PURE__ */ new Map();
      for (const write of taken.at(-1)?.writes ?? []) {
        const mark = overwrites(write) ? "patched" : "fresh";
        for (const address of addressesOf(write)) marks.set(address, mark);
      }
      const rows = this.#memoryRows;
      const changed = withGaps(marks.keys());
      this.#memory.show(
        rows.length,
        (index2) => buildRow(rows[index2] ?? null, this.#trace, cells, marks),
        rows.indexOf(changed[0] ?? -1),
        rows.indexOf(changed.at(-1) ?? -1)
      );
    }
    #drawEstab(taken) {
      const byName = /* @__PURE__ */ new Map();
      for (const row of taken.flatMap((step) => step.estab))
        byName.set(`${row.section} ${row.symbol}`, row);
      const rows = [...byName.values()];
      const isNew = (row) => taken.at(-1)?.estab.includes(row) ?? false;
      const build = (index2) => {
        const row = rows[index2];
        const name = (row.symbol ? `  ${row.symbol}` : row.section).padEnd(15);
        const numbers = [row.address, row.length].map((it) => it.padEnd(this.#trace.address_digits));
        const text = `${name} ${numbers.join("  ")}  `;
        return element("div", { class: isNew(row) && "now" }, text, span("faint", row.note));
      };
      this.#estab.show(rows.length, build, rows.findIndex(isNew), rows.findLastIndex(isNew));
    }
  };

  // web/src/trace/view.ts
  var TraceView = class {
    element = element("div", { class: "traces" });
    /** The player that is shown at the start. */
    first;
    shown;
    constructor(trace2) {
      this.first = "assembly" in trace2 ? new AssemblyView(trace2.assembly) : new LoadingView(trace2.loading);
      this.shown = this.first;
      fill(this.element, this.first.element);
      if ("assembly" in trace2 && trace2.assembly.loading) {
        const loading = new LoadingView(trace2.assembly.loading);
        this.first.offer("Load the records", () => this.#show(loading));
        loading.offer("To the source", () => this.#show(this.first));
      }
    }
    #show(player) {
      this.shown.stop();
      this.shown = player;
      fill(this.element, player.element);
      player.go();
      player.element.focus({ preventScroll: true });
    }
  };

  // web/src/trace/standalone.ts
  var LINK_DELAY_MILLISECONDS = 200;
  changeTypeSize(0);
  var data = JSON.parse(document.querySelector("#trace").textContent);
  var isAssembly = (it) => !("stage" in (it.steps[0] ?? {}));
  var trace = isAssembly(data) ? data : void 0;
  var view = new TraceView(isAssembly(data) ? { assembly: data } : { loading: data });
  var linked = view.first;
  document.querySelector("main").append(view.element);
  function linkToStep() {
    const { stepsTaken } = linked;
    if (stepsTaken === 0) return pageAddress();
    const line = trace?.steps[stepsTaken - 1]?.line ?? null;
    const endsItsLine = trace && line !== null && stepsThrough(trace, line) === stepsTaken;
    return endsItsLine ? `#line=${line}` : `#step=${stepsTaken}`;
  }
  function followLink() {
    const link = new URLSearchParams(location.hash.slice(1));
    const number = Math.trunc(Number(link.get("line") ?? link.get("step"))) || 0;
    linked.go(trace && link.has("line") ? stepsThrough(trace, number) : number);
  }
  var timer;
  linked.onMove = () => {
    clearTimeout(timer);
    timer = window.setTimeout(
      () => history.replaceState(null, "", linkToStep()),
      LINK_DELAY_MILLISECONDS
    );
  };
  addEventListener("keydown", (event) => view.shown.handleKey(event));
  addEventListener("hashchange", followLink);
  followLink();
})();

// Where marks and decisions are kept: by `gradeline review` if that serves the page, and else in the browser.
//
// A decision has an `id` and `marks`. One that settles a group also has the `group`, its `members` and its `words`.
const isServed = /^\/review-[\da-f]+\//.test(location.pathname) && location.protocol === "http:";

// Entries are held in memory too, for a browser whose storage is off or full.
const storage = {
  unstored: new Map(),
  // Until Chromium has registered a file's page, it gives that page a blank storage that keeps nothing, and for good.
  // Even listening to the storage opens it. The answer to a question about locks comes only after the registration.
  ready: () => Promise.allSettled([navigator.locks?.query()]),
  entries() {
    try {
      return new Map([...Object.entries(localStorage), ...this.unstored]);
    } catch {
      return this.unstored;
    }
  },
  get(key) {
    try {
      return this.unstored.get(key) ?? localStorage.getItem(key);
    } catch {
      return null;
    }
  },
  // Each key that opens with the prefix, and its value.
  under(prefix) {
    return [...this.entries()].filter(([key]) => key.startsWith(prefix)).map(([key, text]) => [key, JSON.parse(text)]);
  },
  set(key, text) {
    try {
      localStorage.setItem(key, text);
      this.unstored.delete(key);
    } catch {
      this.unstored.set(key, text);
    }
  },
  remove(key) {
    if (!this.unstored.delete(key)) localStorage.removeItem(key);
  },
};

const decisionPrefix = () => `gradeline decision ${classKey} `;
const storeDecision = (decision) => storage.set(decisionPrefix() + decision.id, JSON.stringify({ ...decision, time: Date.now() }));
const storedDecisions = () =>
  storage
    .under(decisionPrefix())
    .map(([, decision]) => decision)
    .sort((one, other) => one.time - other.time);

// Each mark has a storage entry of its own, so that tabs cannot undo each other.
const browserKeeper = {
  state: { activity: "", moved: {}, problems: [] },
  given: () => given,
  decisions: storedDecisions,
  sync: async () => {},

  browser() {
    const key = "gradeline browser";
    if (storage.get(key) === null) storage.set(key, `b${randomId()}`);
    return storage.get(key);
  },

  // A new output folder may have another key, but the same student's same work is still known.
  // A mark for a student or an item that has gone waits here, as a file that held it would be refused.
  entries() {
    const isOfClass = (mark) =>
      mark.classKey === classKey || (mark.title === title && (isDefinition(mark) || versionOf(mark.submission) === mark.version));
    const hasSubject = (mark) => (isDefinition(mark) || studentsById.has(mark.submission)) && (mark.item === "" || itemById(mark.item));
    return storage.under("gradeline mark ").filter(([, mark]) => isOfClass(mark) && hasSubject(mark));
  },

  // Once gradeline has read a file that was saved with a mark, that file tells whether the mark is still there.
  marks() {
    return this.entries().flatMap(([, mark]) => (mark.saves?.some((save) => saves.includes(save)) ? [] : mark));
  },

  keep(decision) {
    for (const mark of decision.marks) {
      const key = `gradeline mark ${JSON.stringify([classKey, mark.marker.toLowerCase(), subjectOf(mark)])}`;
      storage.set(key, JSON.stringify({ isSaved: false, ...mark, classKey, title }));
    }
    if (decision.group) storeDecision({ ...decision, marks: [] });
  },

  // Its marks may be in a file by now, so they are taken back by later rows.
  undo({ id, earlier = [] }) {
    storage.remove(decisionPrefix() + id);
    give(...earlier.map(({ subject, said }) => newMark(subject, said)));
  },

  noteSaved(save) {
    for (const [key, mark] of this.entries().filter(([, mark]) => isBy(mark, marker()))) {
      storage.set(key, JSON.stringify({ ...mark, isSaved: true, saves: [...(mark.saves ?? []), save] }));
    }
  },

  unsaved: () => rowsOf(marker()).filter((mark) => mark.isSaved === false).length,

  status() {
    const count = this.unsaved();
    return count === 0 ? "" : `${count} not saved${storage.unstored.size > 0 ? ", and this browser keeps nothing" : ""}`;
  },
};

// A decision waits in the browser's storage until the server has it on disk, so it outlasts a server that is killed.
const serverKeeper = {
  state: { decisions: [], changes: -1, activity: "", moved: {}, problems: [] },
  trouble: "",
  queue: Promise.resolve(),
  browser: () => "review",
  given: () => given.filter((mark) => !mark.is_decided),
  noteSaved() {},
  unsaved: () => storedDecisions().length,

  decisions() {
    const known = new Set(this.state.decisions.map(({ id }) => id));
    return [...this.state.decisions, ...storedDecisions().filter(({ id }) => !known.has(id))];
  },

  marks() {
    return this.decisions().flatMap((decision) => decision.marks);
  },

  // An edit of the spec or a pick may be refused, so it is sent at once and not kept.
  keep(decision) {
    if (decision.edit || decision.picked) return this.inTurn(() => this.ask("decide", decision));
    storeDecision(decision);
    this.sync();
  },

  undo({ id }) {
    storage.remove(decisionPrefix() + id);
    return this.inTurn(() => this.ask("undo", id));
  },

  // Sends what waits, and fetches what is new.
  sync() {
    const sync = async () => {
      const before = [this.trouble, this.state.revision, this.unsaved()].join();
      try {
        for (const decision of storedDecisions()) {
          await this.ask("decide", decision);
          storage.remove(decisionPrefix() + decision.id);
        }
        await this.ask(`state?${this.state.revision}`);
        this.trouble = "";
      } catch (error) {
        this.trouble = error.message;
      }
      if (before !== [this.trouble, this.state.revision, this.unsaved()].join()) this.onchange?.();
    };
    return this.inTurn(sync);
  },

  inTurn(request) {
    const done = this.queue.then(request);
    this.queue = done.catch(() => {});
    return done;
  },

  async ask(path, body) {
    const response = await fetch(path, body && { method: "POST", body: JSON.stringify(body) }).catch(() => null);
    if (!response || response.status === 403) throw new Error("gradeline review has stopped. Start it again, and use its new tab.");
    if (!response.ok) throw new Error(await response.text());
    if (response.status === 204) return;
    const state = await response.json();
    if (state.published !== this.state.published) await loadClass().catch(() => {});
    this.state = state;
  },

  status() {
    const count = this.unsaved();
    if (this.trouble) return `${count > 0 ? `${count} not saved yet: ` : ""}${this.trouble}`;
    return count > 0 ? "Saving…" : this.state.activity ? `Saved. ${this.state.activity}…` : "Saved. The files are up to date.";
  },
};

const keeper = isServed ? serverKeeper : browserKeeper;

// Each page has its own `loadClass`, `refresh`, `commit` and `complain`.
async function start(show) {
  await storage.ready();
  try {
    await loadClass();
  } catch {
    return document.body.replaceChildren("The class is missing: keep class.js and the folder staff beside this page.");
  }
  await keeper.sync();
  byId("marker").value = markerName = storage.get("gradeline marker") ?? (isServed ? "Instructor" : "");
  for (const part of document.querySelectorAll(isServed ? ".from-disk" : ".served")) part.hidden = true;
  readLedger();
  if (marker() !== "") adoptFormat1();
  document.querySelector("main").inert = false;
  keeper.onchange = refresh;
  let waiting;
  // Saving a file touches every entry.
  window.onstorage = () => {
    clearTimeout(waiting);
    waiting = setTimeout(() => keeper.sync().then(refresh), 20);
  };
  window.onbeforeunload = () => (commit() && keeper.unsaved() === 0 ? undefined : true);
  show();
  if (marker() === "") byId("marker").focus();
  while (isServed) {
    await new Promise((resume) => setTimeout(resume, keeper.state.activity ? 100 : 700));
    await keeper.sync();
  }
}

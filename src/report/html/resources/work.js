// A student's code and what the checks saw, and the helpers that both desks draw with.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (label, onclick) => element("button", { type: "button", onclick }, ...[label].flat());

// A button that its key also presses.
function choice(key, words, onclick) {
  const made = button([...(key ? [element("kbd", {}, key), " "] : []), ...[words].flat()], onclick);
  made.dataset.key = key ?? "";
  return made;
}

// Leaves the nodes alone if they would look the same, so that news from the server takes nobody's focus or selection.
function redraw(id, nodes) {
  const [old, fresh] = [byId(id), element("div", {}, ...nodes)];
  if (old.innerHTML !== fresh.innerHTML) return old.replaceChildren(...fresh.childNodes);
  const buttons = fresh.querySelectorAll("button, input");
  old.querySelectorAll("button, input").forEach((kept, at) => {
    kept.onclick = buttons[at].onclick;
  });
}

let wantedWork = null;

// Shows the evidence for these items, or for all if there are none, and then calls `then`.
function loadWork(one, items, then) {
  const key = JSON.stringify([one.who.id, one.version, one.automatic, items]);
  if (wantedWork?.key === key) return;
  wantedWork = { key, id: one.who.id, items, then };
  byId("work").replaceChildren();
  loadScript(`staff/${one.who.stem}.js`).catch(() => {
    wantedWork = null;
    byId("work").textContent = isServed
      ? "This student's work could not be loaded."
      : "This student's work is missing: keep the folder staff beside this page.";
  });
}

// In a problem set, the programs of other items fold away below.
function showPrograms(isWanted) {
  const all = [...document.querySelectorAll("#work [data-serves]")];
  const own = all.filter(({ dataset }) => dataset.serves.split(" ").some(isWanted));
  if (own.length === 0) return;
  for (const program of all) program.hidden = !own.includes(program);
  const files = [...document.querySelectorAll("#work .source")];
  const isOf = (programs, file) => programs.some(({ dataset }) => dataset.found === file.dataset.file);
  for (const file of files) if (isOf(all, file) && !isOf(own, file)) file.parentElement.open = false;
  byId("programs").after(...files.filter((file) => isOf(own, file)).map((file) => file.parentElement));
}

// Called by each student's script. gradeline made the markup, and escaped all text in it.
function showWork(id, markup) {
  if (id !== wantedWork?.id || byId("work").hasChildNodes()) return;
  const isWanted = (item) => wantedWork.items.length === 0 || wantedWork.items.includes(item);
  byId("work").innerHTML = markup;
  for (const part of document.querySelectorAll("#work [data-item]")) part.hidden = !isWanted(part.dataset.item);
  showPrograms(isWanted);
  const dialogs = [...document.querySelectorAll("#work [data-items]")];
  const own = dialogs.filter((dialog) => dialog.dataset.items.split(" ").some(isWanted));
  const shown = own.length > 0 ? own : dialogs;
  for (const dialog of dialogs) {
    dialog.hidden = !shown.includes(dialog);
    dialog.open = shown.slice(0, 3).includes(dialog);
  }
  // A finding's link to its line would otherwise replace the marker's place in the address.
  for (const link of document.querySelectorAll("#work a[href^='#']")) {
    link.onclick = () => {
      byId(link.hash.slice(1))?.focus();
      return false;
    };
  }
  wantedWork.then();
}

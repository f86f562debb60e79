// Comments on lines of the code that is on show.

const lineSubject = (code_line) => ({ submission: student().who.id, item: "", code_line });
const linesOf = (source) => [...source.querySelectorAll(":scope > div")];

function lineAt(codeLine) {
  const [, file, number] = codeLine.match(/^(.*):(\d+)$/s) ?? [];
  const source = [...document.querySelectorAll("#work .source")].find((one) => one.dataset.file === file);
  return source && linesOf(source)[number - 1];
}

function giveComment(codeLine, comment) {
  if (hasMarker()) give(newMark(lineSubject(codeLine), { comment }));
  drawComments();
  showProgress();
}

function drawComments() {
  // Drawing anew would take the focus from a comment's button.
  const drawn = JSON.stringify(
    allMarks().flatMap((mark) => (mark.submission === student().who.id && mark.code_line !== "" ? mark.time : [])),
  );
  if (!byId("lost-comments") || byId("lost-comments").dataset.drawn === drawn) return;
  byId("lost-comments").dataset.drawn = drawn;
  for (const old of document.querySelectorAll("#work .on-line")) old.remove();
  const places = allMarks().filter((mark) => mark.submission === student().who.id && mark.code_line !== "");
  for (const codeLine of new Set(places.map((mark) => mark.code_line))) {
    const { comment, doubted } = decide(lineSubject(codeLine));
    const [text, line] = [comment || doubted.map((mark) => mark.comment).join("\n"), lineAt(codeLine)];
    if (text === "") continue;
    const note = element("p", { className: "note lines on-line" }, text, " ");
    if (!comment || !line) note.prepend(element("b", {}, comment ? `On ${codeLine}: ` : `On ${codeLine} of earlier work: `));
    if (line && !comment)
      note.append(
        button("Keep", () => giveComment(codeLine, text)),
        " ",
      );
    if (line)
      note.append(
        button("Edit", () => editComment(codeLine, text)),
        " ",
      );
    note.append(button("Remove", () => giveComment(codeLine, "")));
    if (line) {
      line.after(note);
      line.closest("details").open = true;
    } else byId("lost-comments").append(note);
  }
}

// Keeps what is in the open editor, if there is one.
function closeEditor() {
  const editor = byId("line-comment");
  if (!editor) return;
  editor.form.remove();
  if (editor.value.trim() !== editor.defaultValue) giveComment(editor.dataset.codeLine, editor.value.trim());
}

function editComment(codeLine, text) {
  closeEditor();
  if (!hasMarker()) return;
  const used = new Set(
    allMarks()
      .filter((mark) => mark.code_line !== "" && mark.comment !== "")
      .map((mark) => mark.comment),
  );
  byId("line-comments").replaceChildren(...[...used].map((comment) => new Option(comment)));
  const editor = element("input", { id: "line-comment", defaultValue: text.replaceAll("\n", " "), ariaLabel: `Comment on ${codeLine}` });
  editor.dataset.codeLine = codeLine;
  editor.setAttribute("list", "line-comments");
  editor.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    editor.form.reset();
    editor.form.requestSubmit();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    closeEditor();
    focusScore();
  };
  lineAt(codeLine).after(element("form", { className: "note editor", onsubmit }, editor, element("button", {}, "Comment")));
  editor.focus();
}

function commentOn(line) {
  const codeLine = `${line.parentElement.dataset.file}:${linesOf(line.parentElement).indexOf(line) + 1}`;
  closeEditor();
  editComment(codeLine, decide(lineSubject(codeLine)).comment);
}

// A file is one stop for Tab. The arrow keys then move from line to line, and Enter comments.
function offerComments() {
  for (const source of document.querySelectorAll("#work .source")) {
    linesOf(source).forEach((line, at) => {
      line.tabIndex = at === 0 ? 0 : -1;
    });
    source.onclick = ({ target }) => {
      const line = target.closest(".source > div");
      // A drag selects code to copy.
      if (line && getSelection().toString() === "") commentOn(line);
    };
    source.onkeydown = (event) => {
      const [lines, step] = [linesOf(source), { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key]];
      if (step === undefined || !lines.includes(event.target)) return;
      event.preventDefault();
      if (step === 0) commentOn(event.target);
      else lines[lines.indexOf(event.target) + step]?.focus();
    };
  }
  drawComments();
}

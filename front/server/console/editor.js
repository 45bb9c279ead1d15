// The editor is a transparent textarea over a copy of its text, which has the colours and the error's mark.
import { byId, element } from "./dom.js";
import { isKeyword, tokenize } from "./sql.js";

const area = byId("sql");
const backdrop = byId("backdrop");

/** Longer texts get the mark but no colours, so that typing stays quick. */
const mostColoured = 20000;

/** The text that was last handed out to be run, and where it started. */
let taken = { sql: "", start: 0 };

function colourOf({ kind, text }) {
  if (kind === "word") return isKeyword(text) && "keyword";
  return ["comment", "string", "number"].includes(kind) && kind;
}

function paint(markAt = -1) {
  const pieces = document.createDocumentFragment();
  const text = area.value;
  const coloured = text.length <= mostColoured;
  let plainFrom = 0;
  for (const token of coloured || markAt >= 0 ? tokenize(text) : []) {
    const marked = token.start <= markAt && markAt < token.end;
    const colour = coloured && colourOf(token);
    if (marked || colour) {
      pieces.append(text.slice(plainFrom, token.start), element(marked ? "mark" : "span", colour, token.text));
      plainFrom = token.end;
    }
  }
  pieces.append(text.slice(plainFrom), markAt >= text.length ? element("mark", "", " ") : "", "\n");
  backdrop.replaceChildren(pieces);
  backdrop.scrollTop = area.scrollTop;
}

export const text = () => area.value;

const selection = () => area.value.slice(area.selectionStart, area.selectionEnd);

/** Returns the SQL to run: the selection, or without one all the text. */
export function runnable() {
  taken = selection().trim() ? { sql: selection(), start: area.selectionStart } : { sql: area.value, start: 0 };
  return taken.sql;
}

/** Sets the text that the page starts with. */
export function load(sql) {
  area.value = sql;
  paint();
  area.focus();
}

/** Replaces a part of the text as typing would. Only execCommand leaves a step that undo takes back. */
export function replace(start, end, words) {
  area.focus();
  if (document.activeElement !== area) return; // A dialog has the keyboard, and would get the words.
  area.setSelectionRange(start, end);
  document.execCommand("insertText", false, words);
}

export const insert = (words) => replace(area.selectionStart, area.selectionEnd, words);

export const clearMark = () => paint();

/**
 * Marks the token at a line and a column of SQL that was run, and puts the cursor there. Both count characters
 * from 1. Returns that place within the whole text, or null if the SQL no longer stands where it did.
 */
export function mark(sql, { line, column }) {
  if (sql !== taken.sql || !area.value.startsWith(sql, taken.start)) return null;
  const lines = sql.split("\n");
  const within = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n");
  const offset = taken.start + within.length;
  paint(offset);
  area.focus();
  // A selection stays, or the next Ctrl-Enter would run the statements that it left out.
  if (!selection()) area.setSelectionRange(offset, offset);
  area.scrollTop = backdrop.querySelector("mark").offsetTop - area.clientHeight / 2;
  const before = area.value.slice(0, offset).split("\n");
  return { line: before.length, column: [...before.at(-1)].length + 1 };
}

/** Returns the place on the screen of the character at an offset. */
export function boxAt(offset) {
  const pieces = document.createTreeWalker(backdrop, NodeFilter.SHOW_TEXT);
  let rest = offset;
  while (pieces.nextNode() && rest >= pieces.currentNode.length) rest -= pieces.currentNode.length;
  const range = new Range();
  range.setStart(pieces.currentNode, rest);
  range.setEnd(pieces.currentNode, rest + 1);
  return range.getBoundingClientRect();
}

area.addEventListener("input", () => paint());
area.addEventListener("scroll", () => (backdrop.scrollTop = area.scrollTop));
document.addEventListener("selectionchange", () => (byId("selection-hint").hidden = !selection().trim()));

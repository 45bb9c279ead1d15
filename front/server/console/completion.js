// The list of names that opens under the cursor.
import { byId, element } from "./dom.js";
import * as editor from "./editor.js";
import { namesBetween } from "./names.js";
import { isName, isSignificant, nameOf, quoteName, spellName, tokenize } from "./sql.js";

const area = byId("sql");
const list = byId("completions");
const mostOffered = 50;

/** The open list: its choices, the part of the text that one replaces, and which is highlighted. */
let offer = null;
/** Counts the openings and closings, so that names which arrive late are dropped. */
let turn = 0;

function close() {
  turn++;
  offer = null;
  list.hidden = true;
  area.removeAttribute("aria-activedescendant");
}

/** Returns the name being typed with the rest of its statement, or null within a string, a number or a comment. */
function surroundings() {
  const cursor = area.selectionStart;
  const before = tokenize(area.value.slice(0, cursor));
  if (["string", "number", "comment"].includes(before.at(-1)?.kind)) return null;
  const typed = isName(before.at(-1)) ? before.pop() : { kind: "word", text: "", start: cursor };
  const end = typed.kind === "quoted" && area.value[cursor] === '"' ? cursor + 1 : cursor;
  const after = tokenize(`${area.value.slice(end)}\n;`);
  const isEnd = (token) => token.text === ";";
  return {
    typed,
    end,
    before: before.slice(before.findLastIndex(isEnd) + 1).filter(isSignificant),
    after: after.slice(0, after.findIndex(isEnd)).filter(isSignificant),
  };
}

function choicesFor(typed, names) {
  const start = nameOf(typed).toLowerCase();
  const spell = typed.kind === "quoted" ? quoteName : spellName;
  const choices = new Map();
  for (const { name, type, bare } of names) {
    if (!name.toLowerCase().startsWith(start) || (bare && typed.kind === "quoted")) continue;
    const text = bare ? name : spell(name);
    if (!choices.has(text)) choices.set(text, { text, type });
  }
  return [...choices.values()].slice(0, mostOffered);
}

function option(choice, index) {
  const node = element("li", "", element("span", "", choice.text), element("small", "", choice.type));
  node.id = `completion-${index}`;
  node.setAttribute("role", "option");
  node.addEventListener("click", () => accept(choice));
  return node;
}

function highlight(index) {
  offer.index = (index + offer.choices.length) % offer.choices.length;
  [...list.children].forEach((node, i) => node.setAttribute("aria-selected", i === offer.index));
  list.children[offer.index].scrollIntoView({ block: "nearest" });
  area.setAttribute("aria-activedescendant", list.children[offer.index].id);
}

/** Opens the list. Enter takes a choice only from a list that the user asked for or moved in; otherwise it ends the line. */
async function open({ asked }) {
  close();
  const mine = turn;
  const place = surroundings();
  if (!place) return;
  const { typed, before, after, end } = place;
  const names = await namesBetween(before, after).catch(() => []); // Without the server there is nothing to offer.
  const choices = choicesFor(typed, names);
  if (mine !== turn || choices.every(({ text }) => text === typed.text)) return;
  offer = { choices, start: typed.start, end, asked };
  list.replaceChildren(...choices.map(option));
  list.hidden = false;
  const box = editor.boxAt(Math.max(0, area.selectionStart - 1));
  list.style.top = `${box.bottom + 4}px`;
  list.style.left = `${Math.max(0, Math.min(box.left, innerWidth - list.offsetWidth))}px`;
  highlight(0);
}

function accept(choice) {
  editor.replace(offer.start, offer.end, choice.text);
  close();
}

/** Acts on a key while the list is open, and tells whether it was the list's. */
function steer(event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.isComposing) return false;
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    offer.asked = true;
    highlight(offer.index + (event.key === "ArrowDown" ? 1 : -1));
  } else if (event.key === "Tab" || (event.key === "Enter" && offer.asked)) {
    accept(offer.choices[offer.index]);
  } else if (event.key === "Escape") {
    close();
  } else {
    return false;
  }
  return true;
}

area.addEventListener("keydown", (event) => {
  if (event.key === " " && event.ctrlKey) {
    event.preventDefault();
    open({ asked: true });
  } else if (offer && steer(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    close();
  }
});
area.addEventListener("input", (event) => (/^[\p{L}\p{N}_."]$/u.test(event.data ?? "") ? open({ asked: false }) : close()));
area.addEventListener("blur", close);
area.addEventListener("pointerdown", close);
list.addEventListener("mousedown", (event) => event.preventDefault()); // The editor keeps the focus.

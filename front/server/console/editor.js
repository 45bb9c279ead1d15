// The editor is a transparent textarea over a copy of its text, which has the colours and the error's mark.
import { byId, element } from "./dom.js";

const area = byId("sql");
const backdrop = byId("backdrop");

const keywords = new Set(`all analyze and anti as asc between by case cast copy create cross cube delete desc describe distinct else end
  except exists explain false filter from full group having ilike in inner intersect interval is join lateral left like limit natural not
  null nulls offset on or order outer over partition qualify recursive right rollup select semi set show summarize table then to true
  union update using values view when where window with`.split(/\s+/));

const tokens = /(--[^\n]*|\/\*[^]*?(?:\*\/|$))|('[^']*'?)|(\d[\d.]*)|"[^"]*"?|[\p{L}_][\p{L}\p{N}_]*|\s+|[^]/gu;

/** Longer texts get the mark but no colours, so that typing stays quick. */
const mostColoured = 20000;

function paint(markAt = -1) {
  const pieces = document.createDocumentFragment();
  const text = area.value;
  let plainFrom = 0;
  for (const { 0: token, 1: comment, 2: string, 3: number, index } of text.matchAll(tokens)) {
    const marked = index <= markAt && markAt < index + token.length;
    const kind = (comment && "comment") || (string && "string") || (number && "number") || (isKeyword(token) && "keyword");
    if (marked || (kind && text.length <= mostColoured)) {
      pieces.append(text.slice(plainFrom, index), element(marked ? "mark" : "span", kind, token));
      plainFrom = index + token.length;
    }
  }
  pieces.append(text.slice(plainFrom), markAt >= text.length ? element("mark", "", " ") : "", "\n");
  backdrop.replaceChildren(pieces);
  backdrop.scrollTop = area.scrollTop;
}

export const isKeyword = (word) => keywords.has(word.toLowerCase());

export const text = () => area.value;

export function setText(sql) {
  area.value = sql;
  paint();
  area.focus();
}

export function insert(words) {
  area.setRangeText(words, area.selectionStart, area.selectionEnd, "end");
  paint();
  area.focus();
}

export const clearMark = () => paint();

/** Marks the token at a line and a column, which count characters from 1, and puts the cursor there. */
export function mark(line, column) {
  const lines = area.value.split("\n");
  const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n");
  paint(before.length);
  area.focus();
  area.setSelectionRange(before.length, before.length);
  area.scrollTop = backdrop.querySelector("mark").offsetTop - area.clientHeight / 2;
}

area.addEventListener("input", () => paint());
area.addEventListener("scroll", () => (backdrop.scrollTop = area.scrollTop));

// The result grid. Only the cells in view exist, so its speed does not depend on the size of the result.
import { parseRow } from "./api.js";
import { byId, element } from "./dom.js";

// In pixels, as in console.css.
const rowHeight = 28;
const headHeight = 46;
const characterWidth = 7.9;
const sampledRows = 200;
const longestCell = 2000;

const view = byId("rows");
let shown = null;

function spell(value) {
  if (value === null) return "NULL";
  if (Array.isArray(value)) return `[${value.map(spell).join(", ")}]`;
  return value.digits ?? String(value);
}

const isNumeric = (column) => /^(BIGINT|DOUBLE|DECIMAL\(.*\))$/.test(column.type);

/** Returns where each column starts, after the row numbers, and then where the last ends. */
function measure({ columns, rows }) {
  const sample = rows.slice(0, sampledRows).map(parseRow);
  const edges = [64];
  columns.forEach((column, c) => {
    const characters = Math.max(column.name.length, column.type.length * 0.85, ...sample.map((row) => spell(row[c]).length));
    edges.push(edges[c] + Math.min(Math.ceil(characters * characterWidth) + 26, 420));
  });
  return edges;
}

function place(cell, role, left, right) {
  cell.setAttribute("role", role);
  Object.assign(cell.style, { left: `${left}px`, width: `${right - left}px` });
  return cell;
}

function line(className, top, number, cellOf) {
  const { edges, result } = shown;
  const row = element("div", className, place(element("div", "index", number), "rowheader", 0, edges[0]));
  row.setAttribute("role", "row");
  row.style.top = `${top}px`;
  result.columns.forEach((column, c) => {
    if (edges[c + 1] < view.scrollLeft || edges[c] > view.scrollLeft + view.clientWidth) return;
    const cell = cellOf(column, c);
    cell.classList.toggle("numeric", isNumeric(column));
    row.append(place(cell, number ? "cell" : "columnheader", edges[c], edges[c + 1]));
  });
  return row;
}

function cell(value) {
  const text = spell(value).slice(0, longestCell);
  const node = element("div", value === null ? "null" : "", text.replace(/\r?\n/g, "↵"));
  node.title = text;
  return node;
}

function draw() {
  if (!shown) return;
  const { sheet, edges, result } = shown;
  Object.assign(sheet.style, { height: `${headHeight + result.rows.length * rowHeight}px`, width: `${edges.at(-1)}px` });
  sheet.setAttribute("aria-rowcount", result.rows.length + 1);
  const first = Math.max(0, Math.floor(view.scrollTop / rowHeight) - 5);
  const rows = result.rows.slice(first, first + Math.ceil(view.clientHeight / rowHeight) + 10).map((text, i) => {
    const values = parseRow(text);
    return line("line", headHeight + (first + i) * rowHeight, String(first + i + 1), (_, c) => cell(values[c]));
  });
  sheet.replaceChildren(line("line head", 0, "", (column) => element("div", "", element("b", "", column.name), element("small", "", column.type))), ...rows);
}

/** Shows a result, or more of the one that is shown. */
export function show(result) {
  if (shown?.result !== result) {
    shown = { result, sheet: element("div", "sheet"), measured: -1 };
    shown.sheet.setAttribute("role", "table");
    view.replaceChildren(shown.sheet);
    view.scrollTo(0, 0);
  }
  if (shown.measured < sampledRows) Object.assign(shown, { edges: measure(result), measured: result.rows.length });
  draw();
}

export function showInstead(message) {
  shown = null;
  view.replaceChildren(element("p", "empty", message));
}

view.addEventListener("scroll", draw);
new ResizeObserver(draw).observe(view);

// The result grid. Only the cells in view exist, so its speed does not depend on the size of the result.
import { parseRow } from "./api.js";
import { button, byId, element } from "./dom.js";

// In pixels, as in console.css.
const rowHeight = 28;
const headHeight = 46;
const characterWidth = 7.9;
const widestColumn = 420;
const longestCell = 2000;

const view = byId("rows");
let shown = null;

const spell = (cell) => cell ?? "NULL";

const isNumeric = (column) => /^(BIGINT|DOUBLE|DECIMAL\(.*\))$/.test(column.type);

/** The scripts of East Asia, from U+2E80 on, are twice as wide as others. */
const breadth = (text) => text.slice(0, widestColumn).replace(/[\u2e80-\ud7ff\uf900-\uffff]/g, "..").length;

/**
 * Widens the columns to fit some rows, so that no number in view loses digits. edges is where each
 * column starts, after the row numbers, and then where the last ends.
 */
function fit(rows) {
  const { widths, edges, result } = shown;
  result.columns.forEach((column, c) => {
    const characters = Math.max(breadth(column.name), column.type.length * 0.85, ...rows.map((row) => breadth(spell(row[c]))));
    widths[c] = Math.max(widths[c] ?? 0, Math.min(Math.ceil(characters * characterWidth) + 26, widestColumn));
    edges[c + 1] = edges[c] + widths[c];
  });
}

function place(cell, role, left, right) {
  cell.setAttribute("role", role);
  Object.assign(cell.style, { left: `${left}px`, width: `${right - left}px` });
  return cell;
}

function line(className, top, number, drawCell) {
  const { edges, result } = shown;
  const row = element("div", className, place(element("div", "index", number), "rowheader", 0, edges[0]));
  row.setAttribute("role", "row");
  row.setAttribute("aria-rowindex", Number(number) + 1);
  row.style.top = `${top}px`;
  result.columns.forEach((column, c) => {
    if (edges[c + 1] < view.scrollLeft || edges[c] > view.scrollLeft + view.clientWidth) return;
    const cell = drawCell(column, c);
    cell.classList.toggle("numeric", isNumeric(column));
    cell.setAttribute("aria-colindex", c + 2);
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

function heading({ name, type }, c) {
  const sort = () => {
    view.focus();
    view.dispatchEvent(new CustomEvent("sort", { detail: c }));
  };
  const node = element("div", "", button("", `Sort by ${name}`, sort, element("b", "", name), element("small", "", type)));
  const { order } = shown.result;
  if (order?.column === c) node.setAttribute("aria-sort", order.descending ? "descending" : "ascending");
  return node;
}

/** Returns the row and column, counted from 0, of the cell that a node is, or null. */
export function cellOf(node) {
  return node.role === "cell" ? { row: node.parentNode.ariaRowIndex - 2, column: node.ariaColIndex - 2 } : null;
}

function markSelection() {
  if (!shown.selection) return;
  const { top, bottom, left, right, cursor } = shown.selection;
  for (const node of shown.sheet.querySelectorAll("[role=cell]")) {
    const { row, column } = cellOf(node);
    node.setAttribute("aria-selected", top <= row && row <= bottom && left <= column && column <= right);
    node.classList.toggle("cursor", row === cursor.row && column === cursor.column);
  }
}

function draw() {
  if (!shown) return;
  const { sheet, edges, result } = shown;
  sheet.style.height = `${headHeight + result.rows.length * rowHeight}px`;
  sheet.setAttribute("aria-rowcount", result.rows.length + 1);
  const first = Math.max(0, Math.floor(view.scrollTop / rowHeight) - 5);
  const rows = result.rows.slice(first, first + Math.ceil(view.clientHeight / rowHeight) + 10).map(parseRow);
  fit(rows);
  sheet.style.width = `${edges.at(-1)}px`;
  sheet.replaceChildren(line("line head", 0, "", heading),
    ...rows.map((values, i) => line("line", headHeight + (first + i) * rowHeight, String(first + i + 1), (_, c) => cell(values[c]))));
  markSelection();
}

/** Shows a result, or more of the one that is shown. */
export function show(result) {
  if (shown?.result !== result) {
    shown = { result, sheet: element("div", "sheet"), widths: [], edges: [64] };
    shown.sheet.setAttribute("role", "table");
    const left = result.order ? view.scrollLeft : 0;
    view.replaceChildren(shown.sheet);
    draw();
    view.scrollTo(left, 0);
  }
  draw();
}

export function showInstead(message) {
  shown = null;
  view.replaceChildren(element("p", "empty", message));
}

export const result = () => shown?.result;

export const selection = () => shown?.selection;

/** Selects the cells between two corners. The cursor is the corner that keys move. */
export function select(anchor, cursor) {
  const [top, bottom] = [anchor.row, cursor.row].sort((a, b) => a - b);
  const [left, right] = [anchor.column, cursor.column].sort((a, b) => a - b);
  shown.selection = { anchor, cursor, top, bottom, left, right };
  shown.sheet.classList.add("selecting");
  byId("copied").textContent = "";
  markSelection();
}

/** Scrolls as little as brings a cell into view. */
export function reveal({ row, column }) {
  const top = row * rowHeight;
  view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + headHeight + rowHeight - view.clientHeight));
  view.scrollLeft = Math.min(shown.edges[column], Math.max(view.scrollLeft, shown.edges[column + 1] - view.clientWidth));
}

view.addEventListener("scroll", draw);
new ResizeObserver(draw).observe(view);

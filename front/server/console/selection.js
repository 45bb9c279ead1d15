// Selecting cells of the grid by pointer or keyboard, to copy them or to view one.
import { parseRow } from "./api.js";
import { copyText, spellCells } from "./clipboard.js";
import { byId, counted } from "./dom.js";
import * as grid from "./grid.js";
import { view } from "./viewer.js";

const panel = byId("rows");
const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-20, 0], PageDown: [20, 0] };

const clamp = (index, count) => Math.max(0, Math.min(index, count - 1));

function moveTo(cell, extend) {
  const anchor = extend ? grid.selection()?.anchor : null;
  grid.select(anchor ?? cell, cell);
}

function step([down, right], extend) {
  const { rows, columns } = grid.result();
  const from = grid.selection()?.cursor;
  const to = from ? { row: clamp(from.row + down, rows.length), column: clamp(from.column + right, columns.length) } : { row: 0, column: 0 };
  moveTo(to, extend);
  grid.reveal(to);
}

function selectAll() {
  const { rows, columns } = grid.result();
  grid.select({ row: rows.length - 1, column: columns.length - 1 }, { row: 0, column: 0 });
}

function viewCell() {
  const { rows, columns } = grid.result();
  const { row, column } = grid.selection().cursor;
  view(columns[column], row, parseRow(rows[row])[column]);
}

const looksLikeFormula = (cell) => /^[=+\-@]/.test(cell ?? "") && Number.isNaN(Number(cell));

/** Returns the selected cells as text, and says what was copied. */
function take({ withNames }) {
  const { rows, columns } = grid.result();
  const { top, bottom, left, right } = grid.selection();
  const cells = rows.slice(top, bottom + 1).map((line) => parseRow(line).slice(left, right + 1));
  const copied = `Copied ${counted(cells.length * cells[0].length, "cell")}`;
  if (withNames) cells.unshift(columns.slice(left, right + 1).map(({ name }) => name));
  const formulas = cells.flat().filter(looksLikeFormula).length;
  const warning = formulas > 0 ? `. A spreadsheet may take ${formulas} for a formula: paste into cells formatted as text` : "";
  byId("copied").textContent = copied + warning;
  return spellCells(cells);
}

panel.addEventListener("mousedown", (event) => {
  const cell = grid.cellOf(event.target);
  if (cell && event.button === 0) moveTo(cell, event.shiftKey);
});
panel.addEventListener("mouseover", (event) => {
  const cell = grid.cellOf(event.target);
  if (cell && event.buttons === 1) moveTo(cell, true);
});
// Not dblclick, which is lost if the cell is redrawn while the button is down.
panel.addEventListener("mouseup", (event) => event.detail === 2 && event.button === 0 && grid.cellOf(event.target) && viewCell());
panel.addEventListener("keydown", (event) => {
  if (event.target !== panel || !grid.result()?.rows.length) return;
  const command = event.ctrlKey || event.metaKey;
  if (steps[event.key]) step(steps[event.key], event.shiftKey);
  else if (command && event.key === "a") selectAll();
  else if (command && event.key === "c" && grid.selection()) copyText(take({ withNames: false }));
  else if (!command && event.key === "Enter" && grid.selection()) viewCell();
  else return;
  event.preventDefault();
});
byId("view-cell").addEventListener("click", viewCell);
byId("copy-cells").addEventListener("click", () => copyText(take({ withNames: false })));
byId("copy-named").addEventListener("click", () => copyText(take({ withNames: true })));

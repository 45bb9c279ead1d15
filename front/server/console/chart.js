// The Chart tab: its choices, and when it is drawn.
import { parseRow } from "./api.js";
import { byId, element } from "./dom.js";
import { savePNG, saveSVG } from "./picture.js";
import { plot } from "./plot.js";
import { arrange, mostRows, noColumn, scaleOf, suggest } from "./series.js";

const leastHeight = 280;

const view = byId("chart");
/** A result that is not read until the tab is opened. */
let waiting = null;
let shown = null;

function chooser(title, key, options) {
  const select = element("select", "", ...options.map(([value, text]) => new Option(text, value)));
  select.id = `chart-${key}`;
  select.value = shown.choice[key];
  select.addEventListener("change", () => {
    shown.choice[key] = options[select.selectedIndex][0];
    draw();
  });
  return element("label", "", `${title} `, select);
}

function saver(format, save) {
  const button = element("button", "quiet", `Save ${format.toUpperCase()}`);
  button.id = `save-${format}`;
  button.addEventListener("click", () => save(shown.sheet.firstChild, `chart.${format}`));
  return button;
}

function open({ columns, rows, stats }) {
  const table = { columns, rows: rows.slice(0, mostRows).map(parseRow), total: stats.rows };
  const choice = suggest(columns, table.rows);
  if (!choice) {
    showInstead("A chart needs a column of numbers.");
    return;
  }
  shown = { table, choice, sheet: element("div", "plot"), savers: [saver("svg", saveSVG), saver("png", savePNG)] };
  const all = columns.map((column, c) => [c, column.name]);
  const controls = element("div", "toolbar",
    chooser("Draw", "kind", ["bars", "lines", "points"].map((kind) => [kind, kind])),
    chooser("of", "y", all.filter(([c]) => scaleOf(columns[c]) === "number")),
    chooser("by", "x", [...all, [noColumn, "(row number)"]]),
    chooser("split by", "split", [[noColumn, "(nothing)"], ...all]),
    ...shown.savers);
  view.replaceChildren(controls, shown.sheet);
}

function draw() {
  if (view.hidden) return;
  if (waiting) open(waiting);
  waiting = null;
  if (!shown) return;
  const { table, choice, sheet, savers } = shown;
  const svg = plot(arrange(table, choice), {
    width: sheet.clientWidth,
    height: Math.max(leastHeight, sheet.clientHeight),
    ink: getComputedStyle(view).color,
    paper: getComputedStyle(byId("output")).backgroundColor,
  });
  sheet.replaceChildren(svg ?? element("p", "empty", "These columns have no values to draw."));
  for (const button of savers) button.disabled = !svg;
}

export function show(result) {
  waiting = result;
  draw();
}

export function showInstead(message) {
  waiting = shown = null;
  view.replaceChildren(element("p", "empty", message));
}

new ResizeObserver(draw).observe(view);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);

// From a result's rows to what a chart shows: which columns, and which points.
import { counted } from "./dom.js";

export const mostRows = 20000;
const mostBars = 60;
const mostSeries = 8;

/** Stands for a column in a choice: the row's number as x, and no split. */
export const noColumn = -1;

export function scaleOf({ type }) {
  if (/^(BIGINT|DOUBLE|DECIMAL\(.*\))$/.test(type)) return "number";
  return /^(DATE|TIMESTAMP[A-Z ]*)$/.test(type) ? "time" : "name";
}

/** Returns NaN for NULL. A time without an offset is drawn as it is written. */
function measure(cell, scale) {
  if (cell === null) return NaN;
  if (scale === "number") return Number(cell);
  return Date.parse(/:\d\d(\.\d+)?$/.test(cell) && !/[+-]\d\d:\d\d$/.test(cell) ? `${cell}Z` : cell);
}

/** Chooses a kind of chart and its columns, or returns null if no column holds numbers. */
export function suggest(columns, rows) {
  const having = (scale) => [...columns.keys()].filter((c) => scaleOf(columns[c]) === scale);
  const distinct = (c) => new Set(rows.map((row) => row[c])).size;
  const [numbers, times, names] = ["number", "time", "name"].map(having);
  if (numbers.length === 0) return null;

  const x = times[0] ?? names[0] ?? (numbers.length > 1 ? numbers[0] : noColumn);
  const y = numbers.findLast((c) => c !== x);
  const repeats = x !== noColumn && distinct(x) < rows.length;
  const split = names.find((c) => repeats && c !== x && distinct(c) <= mostSeries) ?? noColumn;
  if (x === times[0]) return { kind: repeats && split === noColumn ? "points" : "lines", x, y, split };
  if (x === names[0]) return { kind: "bars", x, y, split };
  const ascends = x === noColumn || rows.every((row, i) => i === 0 || Number(row[x]) > Number(rows[i - 1][x]));
  return { kind: ascends ? "lines" : "points", x, y, split };
}

/** Gives names their places along the x axis. A bar whose place is taken gets another, so that none hides one. */
class Places {
  names = [];
  #latest = new Map();

  of(name, series, exclusive) {
    let place = this.#latest.get(name);
    if (!place || (exclusive && place.taken.has(series))) {
      if (exclusive && this.names.length === mostBars) return undefined;
      place = { at: this.names.push(name ?? "NULL") - 1, taken: new Set() };
      this.#latest.set(name, place);
    }
    place.taken.add(series);
    return place.at;
  }
}

/** Returns the points of each series, and a note of what is left out of a result that has total rows. */
export function arrange({ columns, rows, total }, { kind, x, y, split }) {
  const xColumn = columns[x] ?? { name: "row", type: "BIGINT" };
  const scale = kind === "bars" ? "name" : scaleOf(xColumn);
  const places = new Places();
  const series = new Map();
  let [read, blank, surplus] = [0, 0, 0];
  for (const row of rows) {
    const name = row[split] ?? null;
    const cell = x === noColumn ? String(read + 1) : row[x];
    if (series.has(name) || series.size < mostSeries) {
      const across = scale === "name" ? places.of(cell, name, kind === "bars") : measure(cell, scale);
      if (across === undefined) break;
      const up = measure(row[y], "number");
      if (!series.has(name)) series.set(name, []);
      if (Number.isFinite(across)) series.get(name).push({ x: across, y: up });
      if (!Number.isFinite(across) || !Number.isFinite(up)) blank++;
    } else {
      surplus++;
    }
    read++;
  }
  const notes = [
    read < total && `First ${read.toLocaleString("en")} of ${counted(total, "row")}`,
    blank > 0 && `${counted(blank, "row")} with NULL or no finite value left out`,
    surplus > 0 && `${counted(surplus, "row")} beyond ${mostSeries} series left out`,
  ];
  return {
    kind,
    scale,
    names: places.names,
    titles: { x: xColumn.name, y: columns[y].name },
    series: [...series].map(([name, points]) => ({ name: name ?? "NULL", points })),
    hasLegend: split !== noColumn,
    notes: notes.filter(Boolean),
  };
}

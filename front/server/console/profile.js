// The Table tab: how a table's file was read, and each column's range, share of NULLs and distribution.
import * as api from "./api.js";
import { byId, counted, element, meter } from "./dom.js";
import { quoteName } from "./sql.js";

const binCount = 20;
/** A column with no more values than this shows them all, and no bins. */
const mostValues = 6;
const longestValue = 200;

const panel = byId("profile");
let reading = null;

/** Returns a column as a place on a line, in SQL, or null if its type has none. */
function positionOf({ name, type }) {
  if (/^(BIGINT|DOUBLE|DECIMAL\(.*\))$/.test(type)) return `cast(${quoteName(name)} as double)`;
  return /^(DATE|TIMESTAMP[A-Z ]*)$/.test(type) ? `epoch(${quoteName(name)})` : null;
}

const shortened = (value) => `left(cast(${value} as text), ${longestValue})`;

/** The figures of a column by name, in SQL. low and high leave out what no bin could hold. */
function measuresOf(column) {
  const name = quoteName(column.name);
  const position = positionOf(column);
  const ordered = !/^(STRUCT|MAP|JSON)|\]$/.test(column.type);
  const finite = (aggregate) => (position ? `${aggregate}(${position}) filter (where isfinite(${position}))` : "null");
  return {
    filled: `count(${name})`,
    least: ordered ? shortened(`min(${name})`) : "null",
    greatest: ordered ? shortened(`max(${name})`) : "null",
    distinct: position ? `approx_count_distinct(${name})` : "null",
    low: finite("min"),
    high: finite("max"),
  };
}

/** Measures all the columns in one pass. */
async function measure(table, columns, ask) {
  const measures = columns.map(measuresOf);
  const { rows } = await ask(`select count(*), ${measures.flatMap(Object.values).join(", ")} from ${table}`);
  const [total, ...cells] = rows[0];
  const figures = measures.map((names) => Object.fromEntries(Object.keys(names).map((name) => [name, cells.shift()])));
  return { total: Number(total), figures };
}

async function drawBins(table, column, { low, high }, ask) {
  const position = positionOf(column);
  const name = quoteName(column.name);
  const bin = `least(${binCount - 1}, floor((${position} - cast('${low}' as double)) / cast('${high / binCount - low / binCount}' as double)))`;
  const { rows } = await ask(`select ${bin}, count(*), min(${name}), max(${name}) from ${table} where isfinite(${position}) group by 1`);
  const tallest = Math.max(...rows.map(([, count]) => count));
  const bars = Array.from({ length: binCount }, () => element("i"));
  for (const [index, count, least, greatest] of rows) {
    bars[Number(index)].style.height = `${Math.max(3, (100 * count) / tallest)}%`;
    bars[Number(index)].title = `${least} to ${greatest}: ${counted(Number(count), "row")}`;
  }
  return element("div", "bins", ...bars);
}

async function drawCommonest(table, column, { filled }, ask) {
  const name = quoteName(column.name);
  const counts = `select cast(${name} as text) as v, count(*) as n from ${table} where ${name} is not null group by 1`;
  const { rows } = await ask(`select ${shortened("v")}, n from (${counts}) order by n desc, v limit ${mostValues}`);
  const line = (label, count) => element("div", "common", label, element("span", "count", count.toLocaleString("en")), meter(count / filled));
  const others = rows.reduce((rest, [, count]) => rest - count, Number(filled));
  return element("div", "",
    ...rows.map(([value, count]) => line(element("span", "", value), Number(count))),
    others > 0 && line(element("span", "null", "others"), others));
}

/** Rounding must not hide that there are some NULLs, or some values. */
function nullShare(nulls, total) {
  if (nulls === 0) return "No NULLs";
  const percent = nulls === total ? 100 : Math.min(99.9, Number(((100 * nulls) / total).toPrecision(3)));
  return `${percent}% NULL (${nulls.toLocaleString("en")})`;
}

function card(column, { filled, least, greatest }, total) {
  return element("section", "",
    element("h3", "", column.name, element("small", "", ` ${column.type}`)),
    least !== null && element("p", "", `${least} to ${greatest}`),
    element("p", "", nullShare(total - filled, total)));
}

async function draw(name, progress, ask) {
  const table = quoteName(name);
  const description = await ask(`describe ${table}`);
  const columns = description.rows.map(([name, type]) => ({ name, type }));
  const { total, figures } = await measure(table, columns, ask);
  const cards = columns.map((column, c) => card(column, figures[c], total));
  panel.append(element("div", "cards", ...cards));
  for (const [c, column] of columns.entries()) {
    progress.textContent = `Reading column ${c + 1} of ${columns.length}…`;
    const spread = figures[c].distinct > mostValues && Number(figures[c].low) < Number(figures[c].high);
    cards[c].append(await (spread ? drawBins : drawCommonest)(table, column, figures[c], ask));
  }
  return `${counted(total, "row")} · ${counted(columns.length, "column")}`;
}

export async function showProfile(name) {
  reading?.abort();
  reading = new AbortController();
  const { signal } = reading;
  const progress = element("small", "", "Reading…");
  const notices = element("div", "notices");
  const told = new Set();
  const ask = async (sql) => {
    const result = await api.query(sql, { maxRows: 100000, signal });
    signal.throwIfAborted();
    for (const notice of result.notices) told.add(notice);
    notices.replaceChildren(...Array.from(told, (notice) => element("p", "notice", notice)));
    return { rows: result.rows.map(api.parseRow) };
  };
  panel.replaceChildren(element("h2", "", name, " ", progress), notices);
  byId("tab-profile").click();
  try {
    progress.textContent = await draw(name, progress, ask);
  } catch (error) {
    progress.textContent = signal.aborted ? "Cancelled" : "Failed";
    if (!signal.aborted) notices.append(element("p", "problem", error.message));
  }
}

document.addEventListener("keydown", (event) => event.key === "Escape" && reading?.abort());

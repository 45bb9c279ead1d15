// Ties the console together: what each button does, one piece of work at a time.
import * as api from "./api.js";
import * as chart from "./chart.js";
import { byId, counted, duration, element, size } from "./dom.js";
import * as drafts from "./drafts.js";
import { download } from "./download.js";
import * as editor from "./editor.js";
import * as grid from "./grid.js";
import * as joins from "./joins.js";
import { drawPlan } from "./plan.js";
import * as sidebar from "./sidebar.js";
import { sortBy } from "./sorting.js";
import "./completion.js";
import "./selection.js";

/** The most rows that the page keeps. The download has them all. */
const maxRows = 100000;

let running = null;
let lastQuery = null;

function selectTab(name) {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    const panel = tab.getAttribute("aria-controls");
    tab.setAttribute("aria-selected", panel === name);
    byId(panel).hidden = panel !== name;
  }
}

function setRunning(controller) {
  running = controller;
  byId("cancel").hidden = !running;
  byId("run").disabled = byId("compare").disabled = Boolean(running);
  byId("download").disabled = Boolean(running) || !lastQuery;
}

/** Runs work, which returns the status to show, with a clock and a way to cancel. */
async function perform(sql, work) {
  if (running || !sql.trim()) return;
  setRunning(new AbortController());
  const started = performance.now();
  let progress = "";
  const onProgress = (latest) => (progress = ` · ${latest}`);
  const clock = setInterval(() => {
    byId("status").textContent = `Running… ${((performance.now() - started) / 1000).toFixed(1)} s${progress}`;
  }, 100);
  byId("messages").replaceChildren();
  editor.clearMark();
  let status;
  try {
    status = await work({ join: byId("join").value, signal: running.signal, onProgress });
  } catch (error) {
    status = running.signal.aborted ? "Cancelled" : "Failed";
    const isQuiet = running.signal.aborted && (error.settled || !(error instanceof api.Problem));
    if (!isQuiet) showError(error, sql);
    for (const write of error.writes ?? []) showNotice(`Already written, and not undone: ${write.message}`);
  }
  clearInterval(clock);
  byId("status").textContent = status;
  setRunning(null);
}

const showNotice = (notice) => byId("messages").append(element("p", "notice", notice));
const onExpired = () => showNotice("The views, macros and temporary tables of this tab have expired. Create them again.");

function showError(error, sql) {
  const message = error instanceof api.Problem ? error.message : `The server did not answer: ${error.message}`;
  const place = error.line && (editor.mark(sql, error) ?? error);
  byId("messages").append(element("p", "problem", place && element("b", "", `Line ${place.line}, column ${place.column}: `), message));
}

/** No tab goes on showing an earlier query. */
function clearTabs() {
  lastQuery = null;
  grid.showInstead("No result.");
  chart.showInstead("No chart.");
  byId("plan").replaceChildren(element("p", "empty", "No plan."));
  joins.showInstead("“Compare joins” runs the query under both strategies.");
}

function run() {
  const sql = editor.runnable();
  return perform(sql, async (options) => {
    drafts.remember(sql);
    clearTabs();
    if (!byId("joins").hidden || !byId("profile").hidden) selectTab("rows");
    const result = await api.run(sql, { ...options, maxRows, onExpired, onRows: grid.show });
    const { columns, stats } = result;
    byId("plan").replaceChildren(drawPlan(result.stages));
    for (const notice of result.notices) showNotice(notice);
    for (const write of result.writes ?? []) if (!result.notices.includes(write.message)) showNotice(write.message);
    if (columns.length === 0) {
      grid.showInstead("Done. This statement has no result.");
      sidebar.showTables();
    } else {
      lastQuery = sql;
      chart.show(result);
    }
    const shown = result.truncated ? `First ${maxRows.toLocaleString("en")} of ` : "";
    return `${shown}${counted(stats.rows, "row")} · ${duration(stats.elapsed_ms)} · ${size(stats.scanned_bytes)} scanned`;
  });
}

function sort({ detail: column }) {
  if (!lastQuery) return;
  const messages = [...byId("messages").children].filter((message) => !message.matches(".problem"));
  return perform(lastQuery, async (options) => {
    byId("messages").append(...messages);
    const { result, sql } = await sortBy(column, grid.result(), lastQuery, { ...options, maxRows });
    lastQuery = sql;
    grid.show(result);
    chart.show(result);
    const shown = result.truncated ? `First ${maxRows.toLocaleString("en")} of ` : "";
    return `${shown}${counted(result.stats.rows, "row")} · ${result.order ? `sorted by ${result.columns[column].name}` : "not sorted"}`;
  });
}

function compare() {
  const sql = editor.runnable();
  return perform(sql, async (options) => {
    drafts.remember(sql);
    clearTabs();
    selectTab("joins");
    return joins.compare(sql, options);
  });
}

// A quick statement may end before the second click of a double-click, or the first repeat of a held key.
byId("run").addEventListener("click", (event) => event.detail <= 1 && run());
byId("compare").addEventListener("click", compare);
byId("download").addEventListener("click", (event) => event.detail <= 1 && download(lastQuery));
byId("rows").addEventListener("sort", sort);
byId("cancel").addEventListener("click", () => running?.abort());
for (const tab of document.querySelectorAll("[role=tab]")) tab.addEventListener("click", () => selectTab(tab.getAttribute("aria-controls")));
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    if (!event.repeat) run();
  } else if (event.key === "Escape") {
    running?.abort();
  }
});

sidebar.showTables();

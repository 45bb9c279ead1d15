// The tables of the folder, and the queries that this browser has run.
import * as api from "./api.js";
import { byId, element } from "./dom.js";
import * as editor from "./editor.js";

const mostRemembered = 100;
/** Every program that was ever served at this address shares the store. */
const historyKey = "mrsql.history";

const asSQL = (name) => (/^[a-z_][a-z0-9_]*$/i.test(name) && !editor.isKeyword(name) ? name : `"${name.replaceAll('"', '""')}"`);

function button(className, title, action, ...children) {
  const node = element("button", className, ...children);
  node.title = title;
  node.addEventListener("click", action);
  return node;
}

function entry(table, open) {
  const start = () => editor.setText(`select * from ${asSQL(table.name)} limit 100`);
  const node = element("details", "table",
    element("summary", "", element("span", "", table.name), button("quiet", "Start a query on this table", start, "Query")),
    table.error && element("p", "problem", table.error),
    ...table.columns.map((column) =>
      button("column", "Put this name in the query", () => editor.insert(asSQL(column.name)), element("span", "", column.name), element("small", "", column.type))));
  node.open = open;
  return node;
}

export async function showTables() {
  try {
    const tables = await api.tables();
    byId("tables").replaceChildren(...tables.map((table) => entry(table, tables.length <= 3)));
    if (tables.length === 0) byId("tables").append(element("p", "empty", "The folder has no tables."));
  } catch (error) {
    byId("tables").replaceChildren(element("p", "problem", error.message));
  }
}

export const history = () => JSON.parse(localStorage.getItem(historyKey) ?? "[]");

function showHistory() {
  byId("history").replaceChildren(...history().map((sql) => button("past", sql, () => editor.setText(sql), sql)));
}

export function remember(sql) {
  try {
    localStorage.setItem(historyKey, JSON.stringify([sql, ...history().filter((past) => past !== sql)].slice(0, mostRemembered)));
  } catch {
    return; // A full store must not keep the query from running.
  }
  showHistory();
}

byId("refresh").addEventListener("click", showTables);
byId("forget").addEventListener("click", () => {
  localStorage.removeItem(historyKey);
  showHistory();
});
if (matchMedia("(max-width: 760px)").matches) byId("tables-section").open = byId("history-section").open = false;
showHistory();

// The tables of the folder.
import * as api from "./api.js";
import { button, byId, element } from "./dom.js";
import * as drafts from "./drafts.js";
import * as editor from "./editor.js";
import { setTables } from "./names.js";
import { showProfile } from "./profile.js";
import { spellName } from "./sql.js";

function columnEntry({ name, type }) {
  const insert = () => editor.insert(spellName(name));
  return button("column", "Put this name in the query", insert, element("span", "", name), element("small", "", type));
}

function entry(table, open) {
  const start = () => drafts.open(`select * from ${spellName(table.name)} limit 100`);
  const node = element("details", "table",
    element("summary", "",
      button("name", "Show what this table holds", () => showProfile(table.name), table.name),
      button("quiet", "Start a query on this table", start, "Query")),
    table.error && element("p", "problem", table.error),
    ...table.columns.map(columnEntry));
  node.open = open;
  return node;
}

export async function showTables() {
  try {
    const tables = await api.tables();
    setTables(tables);
    byId("tables").replaceChildren(...tables.map((table) => entry(table, tables.length <= 3)));
    if (tables.length === 0) byId("tables").append(element("p", "empty", "The folder has no tables."));
  } catch (error) {
    byId("tables").replaceChildren(element("p", "problem", error.message));
  }
}

byId("refresh").addEventListener("click", showTables);
if (matchMedia("(max-width: 760px)").matches) byId("tables-section").open = byId("history-section").open = false;

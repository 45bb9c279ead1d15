// Sorts the whole result, not only the rows that the page holds, by running its query again.
import * as api from "./api.js";
import { statements } from "./sql.js";

const queryVerbs = new Set(["select", "from", "with", "values", "table", "(", "pivot", "unpivot", "describe", "summarize", "show"]);

/** Returns a script's last query in an order. The statements before it are not repeated: the session has what they defined. */
function sortedQuery(script, { column, descending }) {
  const last = statements(script).at(-1);
  if (!queryVerbs.has(last.verb)) {
    throw new api.Problem({ message: `Sorting runs a query again, so it cannot sort the result of ${last.verb.toUpperCase()}.` });
  }
  return `select * from (${last.text}) order by ${column + 1} ${descending ? "desc" : "asc"} nulls last`;
}

/** Returns the result that a click on a header leads to, with its SQL: ascending, then descending, then as it first was. */
export async function sortBy(column, result, sql, options) {
  const unsorted = result.unsorted ?? { result, sql };
  const again = result.order?.column === column;
  if (again && result.order.descending) return unsorted;
  const order = { column, descending: again };
  const query = sortedQuery(unsorted.sql, order);
  const sorted = await api.query(query, options).catch((error) => {
    throw error instanceof api.Problem ? new api.Problem({ message: error.message }) : error; // Its place is not in the editor's text.
  });
  // A subquery renames columns that share a name.
  sorted.columns.forEach((renamed, c) => (renamed.name = result.columns[c]?.name ?? renamed.name));
  return { result: { ...sorted, order, unsorted }, sql: query };
}

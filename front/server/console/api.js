// The server's routes, as the console calls them.
import { byId } from "./dom.js";

/** An error of the server, with its place in the SQL if it has one. */
export class Problem extends Error {
  constructor({ message, line, column }) {
    super(message);
    Object.assign(this, { line, column });
  }
}

const tokenKey = "mrsql.token";

/** A header is bytes, and fetch takes each as a character. */
const asHeader = (text) => String.fromCharCode(...new TextEncoder().encode(text));

function askForToken(again) {
  const dialog = byId("login");
  sessionStorage.removeItem(tokenKey);
  if (!dialog.open) byId("token").value = "";
  byId("wrong-token").hidden = !again;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "ok" && byId("token").value), { once: true });
  });
}

/** A proxy's errors are not in the server's form. */
async function problemOf(response) {
  const body = await response.json().catch(() => null);
  return new Problem(body?.error?.message ? body.error : { message: `The request failed with status ${response.status}.` });
}

async function call(path, options = {}) {
  for (;;) {
    const token = sessionStorage.getItem(tokenKey);
    const response = await fetch(path, { ...options, headers: token ? { Authorization: `Bearer ${asHeader(token)}` } : {} });
    if (response.ok) return response;
    const given = response.status === 401 && (await askForToken(Boolean(token)));
    if (!given) throw await problemOf(response);
    sessionStorage.setItem(tokenKey, given);
  }
}

export const tables = async () => (await (await call("tables")).json()).tables;

export const words = async () => (await call("console/words.json")).json();

/** Sends SQL. A GET never writes, so it serves wherever a query is run a second time. */
function send(sql, parameters, { mayWrite, signal }) {
  if (mayWrite) return call(`query?${new URLSearchParams(parameters)}`, { method: "POST", body: sql, signal });
  return call(`query?${new URLSearchParams({ ...parameters, sql })}`, { signal });
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done; ) {
    const all = (rest + piece.value).split("\n");
    rest = all.pop();
    yield all;
  }
}

/**
 * Runs SQL, and returns the envelope. Its rows stay text until parseRow is called, and onRows sees
 * them as they arrive.
 */
export async function query(sql, { join = "auto", maxRows, onRows, ...options }) {
  const response = await send(sql, { join, nested: true, plan: true, max_rows: maxRows }, options);
  const result = { rows: [] };
  try {
    for await (const arrived of lines(response)) {
      for (const line of arrived) {
        if (line[0] === "[") result.rows.push(line);
        else if (line[0] === "{") result.columns = JSON.parse(`${line}]}`).columns;
        else Object.assign(result, JSON.parse(`{${line.slice(2)}`));
      }
      if (result.columns) onRows?.(result);
    }
  } catch (error) {
    if (options.signal.aborted) throw error;
  }
  if (!result.stats) throw new Problem({ message: "The query failed or timed out after its first rows, so this result is incomplete." });
  return result;
}

/**
 * Returns a row's cells as text, or null. Numbers, lists and objects stay as the server spelled them,
 * since JavaScript would round the numbers and reorder the keys.
 */
export function parseRow(line) {
  const cells = [];
  let depth = 0;
  let start = 1;
  for (const { 0: token, index } of line.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},]/g)) {
    if (depth === 1 && (token === "," || token === "]")) {
      const cell = line.slice(start, index);
      cells.push(cell[0] === '"' || cell === "null" ? JSON.parse(cell) : cell);
      start = index + 1;
    }
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
  }
  return cells;
}

/** Returns the whole result as CSV. The byte order mark makes Excel read it as UTF-8. */
export async function spreadsheet(sql, { join, signal }) {
  const response = await send(sql, { join, format: "csv", escape_formulas: true }, { signal });
  return new Blob(["\ufeff", await response.blob()], { type: "text/csv" });
}

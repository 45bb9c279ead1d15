// The server's routes, as the console calls them.
import { byId } from "./dom.js";

/** An error of the server, with its place in the SQL if it has one, and the writes that were committed before it. */
export class Problem extends Error {
  constructor({ message, line, column, writes }) {
    super(message);
    Object.assign(this, { line, column, writes });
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

/** crypto.randomUUID is missing where the server is not on localhost. */
const newKey = () => Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");

/** The server keeps this tab's definitions under its name. */
const session = sessionStorage.getItem("mrsql.session") ?? newKey();
sessionStorage.setItem("mrsql.session", session);
const definitionsKey = "mrsql.definitions";

/** Parameters without a value are left to the server. */
function address(path, parameters) {
  const given = Object.entries({ ...parameters, session }).filter(([, value]) => value !== undefined && value !== "");
  return `${path}?${new URLSearchParams(given)}`;
}

const problemIn = ({ error, writes }) => new Problem({ ...error, writes });

/** A proxy's errors are not in the server's form. */
async function problemOf(response) {
  const body = await response.json().catch(() => null);
  if (body?.error?.message) return problemIn(body);
  return Object.assign(new Problem({ message: `The request failed with status ${response.status}.` }), { proxyStatus: response.status });
}

/** Whether the server takes this tab's requests. Asking first keeps a 401 out of the browser's log. */
let admitted = false;

async function isAdmitted(headers) {
  const response = await fetch("console/access.json", { headers });
  if (!response.ok) throw await problemOf(response);
  return (await response.json()).admitted;
}

async function call(path, options = {}, onReply = null) {
  for (;;) {
    const token = sessionStorage.getItem(tokenKey);
    const credentials = token ? { Authorization: `Bearer ${asHeader(token)}` } : {};
    admitted ||= await isAdmitted(credentials);
    if (admitted) {
      const response = await fetch(path, { ...options, headers: { ...options.headers, ...credentials } });
      onReply?.(response);
      if (response.ok) return response;
      if (response.status !== 401) throw await problemOf(response);
      admitted = false;
    }
    const given = await askForToken(Boolean(token));
    if (!given) throw new Problem({ message: "This server needs its token." });
    sessionStorage.setItem(tokenKey, given);
  }
}

export const tables = async () => (await (await call(address("tables"))).json()).tables;

export const words = async () => (await call("console/words.json")).json();

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done; ) {
    const all = (rest + piece.value).split("\n");
    rest = all.pop();
    yield all;
  }
}

/** Reads an envelope. Its rows stay text until parseRow is called, and onRows sees them as they arrive. */
async function readEnvelope(response, onRows) {
  const result = { rows: [] };
  for await (const arrived of lines(response)) {
    for (const line of arrived) {
      if (line.startsWith('{"error":')) throw problemIn(JSON.parse(line));
      if (line[0] === "[") result.rows.push(line);
      else if (line[0] === "{") result.columns = JSON.parse(`${line}]}`).columns;
      else Object.assign(result, JSON.parse(`{${line.slice(2)}`));
    }
    if (result.columns) onRows?.(result);
  }
  if (result.error) {
    const message = `${result.error.message}. It failed after its first rows, so this result is incomplete.`;
    throw new Problem({ ...result.error, message, writes: result.writes });
  }
  if (!result.stats) throw new Error("its reply was cut short");
  return result;
}

const envelopeParameters = ({ join, maxRows }) => ({ join, nested: true, plan: true, late_errors: true, quiet_errors: true, max_rows: maxRows });

/** Returns the envelope of SQL. A GET changes no file and no definition, so this serves wherever a query is run a second time. */
export async function query(sql, options) {
  const response = await call(address("query", { ...envelopeParameters(options), sql }), { signal: options.signal });
  return readEnvelope(response, options.onRows);
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const askRun = async (key, method) => (await call(`runs/${key}`, { method })).json();

function describeProgress({ stage, stages, label, done, total }) {
  const share = total > 0 ? `, ${Math.floor((100 * done) / total)}%` : "";
  return `stage ${stage} of ${stages}${share}: ${label}`;
}

/** Tells of a run's progress until the function that it returns is called. */
function watch(key, onProgress) {
  let watching = true;
  (async () => {
    for (await pause(500); watching; await pause(500)) {
      const run = byId("login").open ? null : await askRun(key, "GET").catch(() => null); // the run's own request reports a failure
      if (watching && run?.progress) onProgress(describeProgress(run.progress));
    }
  })();
  return () => (watching = false);
}

/** Ends a run whose reply was lost or abandoned, and returns a Problem that says what it had written. */
async function settle(key) {
  const run = await askRun(key, "DELETE").catch(() => null);
  if (!run) return new Problem({ message: "The server did not answer, so it is not known whether anything was written." });
  const message = run.error ? `The result is incomplete: ${run.error.message}` : "The statements ran, but their result did not arrive.";
  return Object.assign(new Problem({ ...run.error, message, writes: run.writes }), { settled: true });
}

/** Runs the user's statements, which may write and define. The key keeps the browser's own retries from writing again. */
export async function run(sql, { signal, onRows, onProgress, onExpired, ...options }) {
  const key = newKey();
  const stopWatching = watch(key, onProgress);
  try {
    const request = { method: "POST", body: sql, headers: { "Idempotency-Key": key }, signal };
    const response = await call(address("query", envelopeParameters(options)), request, (reply) => checkDefinitions(reply, onExpired));
    const result = await readEnvelope(response, onRows);
    sessionStorage.setItem(definitionsKey, result.definitions ?? 0);
    return result;
  } catch (error) {
    const mayBeRunning = !(error instanceof Problem) || error.proxyStatus >= 500;
    throw mayBeRunning ? await settle(key) : error;
  } finally {
    stopWatching();
  }
}

function checkDefinitions(response, onExpired) {
  const held = response.headers.get("Mrsql-Definitions");
  if (held === null) return;
  if (held === "0" && sessionStorage.getItem(definitionsKey) > 0) onExpired();
  sessionStorage.setItem(definitionsKey, held);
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

/** How long the server keeps a download's ticket. */
const ticketLifetime = 60000;

/** Has the browser save the whole result, by a link that serves once and holds no token. Returns the notices. */
export async function download(sql, parameters, { signal, onProgress }) {
  const { ticket } = await (await call(address("downloads", parameters), { method: "POST", body: sql })).json();
  Object.assign(document.createElement("a"), { href: `downloads/${ticket}`, download: "" }).click();
  for (const asked = Date.now(); ; ) {
    await pause(300);
    const run = await askRun(ticket, signal.aborted ? "DELETE" : "GET");
    if (run.error) throw new Problem(run.error);
    if (run.state === "done") return run.notices ?? [];
    if (run.state === "unknown" && Date.now() - asked > ticketLifetime) throw new Error("the browser did not start the download");
    if (run.progress) onProgress(describeProgress(run.progress));
  }
}

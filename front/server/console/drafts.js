// Keeps what was typed: the draft across reloads, the history, and links that reopen a query.
import { copyText } from "./clipboard.js";
import { button, byId } from "./dom.js";
import * as editor from "./editor.js";

const mostRemembered = 100;
// Every program that was ever served at this address shares the stores.
const historyKey = "mrsql.history";
const draftKey = "mrsql.draft";

const pastQueries = () => JSON.parse(localStorage.getItem(historyKey) ?? "[]");

function keep(store, key, value) {
  try {
    store.setItem(key, value);
  } catch {
    byId("status").textContent = "The browser's storage is full, so this text is not kept";
  }
}

function showHistory() {
  byId("history").replaceChildren(...pastQueries().map((sql) => button("past", sql, () => open(sql), sql)));
}

export function remember(sql) {
  const queries = [sql, ...pastQueries().filter((past) => past !== sql)];
  keep(localStorage, historyKey, JSON.stringify(queries.slice(0, mostRemembered)));
  showHistory();
}

/** Puts a query in the editor. The draft goes to the history, as undo does not outlast a reload. */
export function open(sql) {
  const draft = editor.text();
  if (draft.trim() && !pastQueries().includes(draft)) remember(draft);
  editor.replace(0, draft.length, sql);
}

/** Each tab has its own draft, and a new tab starts from the latest. */
function saveDraft() {
  keep(sessionStorage, draftKey, editor.text());
  keep(localStorage, draftKey, editor.text());
}

/** The query is in the link's fragment, which reaches no server or log. */
function copyLink() {
  const link = new URL(location.href);
  link.hash = new URLSearchParams({ sql: editor.text() });
  copyText(link.href);
  byId("status").textContent = "Copied a link to this query";
}

/** Anyone may have written the link, so its query is only shown. */
function followLink() {
  const sql = new URLSearchParams(location.hash.slice(1)).get("sql");
  if (sql === null) return;
  history.replaceState(null, "", location.pathname); // or a reload would put it over later edits
  open(sql);
  byId("status").textContent = "Opened from a link, and not run";
}

byId("sql").addEventListener("input", saveDraft);
byId("link").addEventListener("click", copyLink);
byId("forget").addEventListener("click", () => {
  localStorage.removeItem(historyKey);
  localStorage.removeItem(draftKey);
  showHistory();
});
window.addEventListener("hashchange", followLink);

showHistory();
editor.load(sessionStorage.getItem(draftKey) ?? localStorage.getItem(draftKey) ?? pastQueries()[0] ?? "");
followLink();

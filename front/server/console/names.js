// The names that may stand at a place in a statement: tables, columns, fields, functions and keywords.
import * as api from "./api.js";
import { isKeyword, isName, isSignificant, nameOf, tokenize } from "./sql.js";

const beforeTable = new Set(["from", "join", "describe", "summarize", "update", "into"]);

let tables = [];
let language = null;
/** The columns of the paths that statements have named, as promises. */
const described = new Map();

export function setTables(listed) {
  tables = listed;
  described.clear();
}

const same = (a, b) => a.toLowerCase() === b.toLowerCase();

async function describe(path) {
  const { rows } = await api.query(`describe from ${path}`, { maxRows: 10000, signal: new AbortController().signal });
  return rows.map(api.parseRow).map(([name, type]) => ({ name, type }));
}

function columnsOfPath(path) {
  if (!described.has(path)) described.set(path, describe(path).catch(() => [])); // What cannot be read is not offered.
  return described.get(path);
}

/** Returns the tables and paths that a statement names, each with its columns and the names it goes by. */
async function sourcesIn(tokens) {
  const sources = [];
  for (const [i, token] of tokens.entries()) {
    const table = isName(token) && tables.find(({ name }) => same(name, nameOf(token)));
    const isPath = token.kind === "string" && beforeTable.has(tokens[i - 1]?.text.toLowerCase());
    if (!table && !isPath) continue;
    const next = tokens[i + 1]?.text.toLowerCase() === "as" ? tokens[i + 2] : tokens[i + 1];
    const alias = isName(next) && !isKeyword(next.text) && nameOf(next);
    sources.push({ names: [table?.name, alias].filter(Boolean), columns: isPath ? await columnsOfPath(token.text) : table.columns });
  }
  return sources.length > 0 ? sources : tables.map(({ name, columns }) => ({ names: [name], columns }));
}

/** Returns the fields of a type such as STRUCT(a BIGINT, "b c" TEXT[]), and none of any other. */
function fieldsOf(type) {
  if (!/^STRUCT\([^]*\)$/.test(type)) return [];
  const fields = [[]];
  let depth = 0;
  for (const token of tokenize(type.slice("STRUCT(".length, -1)).filter(isSignificant)) {
    if (token.text === "(") depth++;
    if (token.text === ")") depth--;
    if (token.text === "," && depth === 0) fields.push([]);
    else fields.at(-1).push(token);
  }
  return fields.map(([name, ...rest]) => ({ name: nameOf(name), type: rest.map((token) => token.text).join(" ").replace(" (", "(") }));
}

/** Returns the names of the a.b. that some tokens end with. */
function qualifiers(tokens) {
  const path = [];
  for (let i = tokens.length - 1; tokens[i]?.text === "." && isName(tokens[i - 1]); i -= 2) path.unshift(nameOf(tokens[i - 1]));
  return path;
}

function membersOf(path, sources) {
  const source = sources.find(({ names }) => names.some((name) => same(name, path[0])));
  let members = source ? source.columns : sources.flatMap(({ columns }) => columns);
  for (const step of source ? path.slice(1) : path) {
    members = members.filter(({ name }) => same(name, step)).flatMap(({ type }) => fieldsOf(type));
  }
  return members;
}

/** Returns what may come between the tokens of a statement, likeliest first. Those that are bare take no quotes. */
export async function namesBetween(before, after) {
  language ??= await api.words();
  const bare = (words, type) => words.map((name) => ({ name, type, bare: true }));
  const tableNames = tables.map(({ name }) => ({ name, type: "table" }));
  if (beforeTable.has(before.at(-1)?.text.toLowerCase())) return [...tableNames, ...bare(language.table_functions, "function")];
  const sources = await sourcesIn([...before, ...after]);
  const path = qualifiers(before);
  if (path.length > 0) return membersOf(path, sources);
  const columns = sources.flatMap((source) => source.columns);
  return [...columns, ...tableNames, ...bare(language.keywords, "keyword"), ...bare(language.functions, "function")];
}

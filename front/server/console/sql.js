// What the console knows of SQL's text: its tokens, its statements, and how to spell a name.

/** The words that are coloured, and that no name may be without quotes. */
const keywords = new Set(`all analyze and anti as asc asof between by case cast copy create cross cube current_date current_time
  current_timestamp delete desc describe distinct else end except exists explain false fetch filter for from full group having ilike in
  inner insert intersect interval into is join lateral left like limit merge natural not null nulls offset on or order outer over partition
  pivot qualify recursive right rollup select semi set show summarize table tablesample then to true union unpivot update using values
  view when where window with`.split(/\s+/));

const patterns = {
  comment: /--[^\n]*|\/\*[^]*?(?:\*\/|$)/,
  string: /[eE]'(?:[^'\\]|\\[^]|'')*'?|(?:'[^']*'?)+|\$(?<tag>[A-Za-z_]*)\$[^]*?(?:\$\k<tag>\$|$)/,
  number: /\d[\d.]*/,
  quoted: /(?:"[^"]*"?)+|`[^`]*`?/,
  word: /[\p{L}_][\p{L}\p{N}_]*/u,
  space: /\s+/,
  sign: /[^]/,
};
const kinds = Object.keys(patterns);
const anyToken = new RegExp(kinds.map((kind) => `(?<${kind}>${patterns[kind].source})`).join("|"), "gu");

export const isKeyword = (word) => keywords.has(word.toLowerCase());

/** Cuts a text into tokens, which together are all of it. */
export function tokenize(sql) {
  return Array.from(sql.matchAll(anyToken), ({ 0: text, index: start, groups }) => {
    const kind = kinds.find((name) => groups[name] !== undefined);
    return { kind, text, start, end: start + text.length };
  });
}

export const isSignificant = (token) => token.kind !== "space" && token.kind !== "comment";

export const isName = (token) => token?.kind === "word" || token?.kind === "quoted";

/** The name that a word or a quoted token stands for. Its closing quote may be yet to come. */
export const nameOf = (token) => (token.kind === "quoted" ? token.text.replace(/^["`]|["`]$/g, "").replaceAll('""', '"') : token.text);

export const quoteName = (name) => `"${name.replaceAll('"', '""')}"`;

/** Quotes a name unless it is a plain word. */
export const spellName = (name) => (/^[a-z_][a-z0-9_]*$/i.test(name) && !isKeyword(name) ? name : quoteName(name));

/** Returns the statements of a script, each with its text and its first token in lower case. */
export function statements(script) {
  const groups = [[]];
  for (const token of tokenize(script).filter(isSignificant)) {
    if (token.text === ";") groups.push([]);
    else groups.at(-1).push(token);
  }
  return groups
    .filter((tokens) => tokens.length > 0)
    .map((tokens) => ({ verb: tokens[0].text.toLowerCase(), text: script.slice(tokens[0].start, tokens.at(-1).end) }));
}

// Shows the whole value of one cell, and a nested one as a tree.
import { copyText } from "./clipboard.js";
import { byId, counted, element } from "./dom.js";

/** How many members of a list or an object are drawn at a time. */
const pageSize = 500;
const levelsOpen = 2;

let shown = "";

const isNested = (type) => /^(STRUCT|MAP|JSON)|\]$/.test(type);

/** Parses JSON into nodes with a text or members. JSON.parse would round the numbers and reorder the keys. */
function parse(json) {
  const open = [{ members: [] }];
  let key = null;
  for (const [, text, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s[\]{},:]+)(\s*:)?/g)) {
    if (colon) {
      key = JSON.parse(text);
    } else if (text === "]" || text === "}") {
      open.pop();
    } else {
      const { members } = open.at(-1);
      const node = { key: key ?? String(members.length + 1), text, members: text === "[" || text === "{" ? [] : null };
      members.push(node);
      if (node.members) open.push(node);
      key = null;
    }
  }
  return open[0].members[0];
}

function leaf(text) {
  if (text[0] === '"') return element("span", "string", JSON.parse(text));
  return text === "null" ? element("span", "null", "NULL") : element("span", "number", text);
}

function drawMembers(parent, members, level) {
  parent.append(...members.slice(0, pageSize).map((member) => drawNode(member, level)));
  if (members.length <= pageSize) return;
  const more = element("button", "quiet", `${(members.length - pageSize).toLocaleString("en")} more`);
  more.addEventListener("click", () => {
    more.remove();
    drawMembers(parent, members.slice(pageSize), level);
  });
  parent.append(more);
}

function drawNode({ key, text, members }, level) {
  const label = level > 0 && element("b", "", `${key}: `);
  if (!members) return element("div", "", label, leaf(text));
  const branch = element("details", "", element("summary", "", label, counted(members.length, text === "[" ? "item" : "field")));
  branch.addEventListener("toggle", () => drawMembers(branch, members, level + 1), { once: true });
  branch.open = level < levelsOpen;
  return branch;
}

function drawValue(type, value) {
  if (value === null) return leaf("null");
  if (!isNested(type)) return value;
  try {
    JSON.parse(value);
  } catch {
    return value; // A JSON column may hold a bare string.
  }
  return drawNode(parse(value), 0);
}

export function view(column, row, value) {
  shown = value ?? "";
  byId("viewer-title").replaceChildren(column.name, element("small", "", ` row ${row + 1} · ${column.type}`));
  byId("viewer-value").replaceChildren(drawValue(column.type, value));
  byId("viewer").showModal();
}

byId("viewer-copy").addEventListener("click", () => copyText(shown));
byId("viewer-close").addEventListener("click", () => byId("viewer").close());
// Escape closes the viewer, and must not also cancel the query.
byId("viewer").addEventListener("keydown", (event) => event.stopPropagation());

// Everything on the page is built with element(), which takes strings as text and never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== null && child !== undefined && child !== false && child !== ""));
  return node;
}

export function button(className, title, action, ...children) {
  const node = element("button", className, ...children);
  node.title = title;
  node.addEventListener("click", action);
  return node;
}

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export function size(bytes) {
  const units = ["B", "KB", "MB", "GB", "TB"];
  let power = 0;
  for (; bytes >= 1024 && power < units.length - 1; power++) bytes /= 1024;
  return `${Number(bytes.toFixed(1))} ${units[power]}`;
}

export const duration = (ms) => (ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${Number(ms.toPrecision(3))} ms`);

export function meter(share) {
  const filled = element("i");
  filled.style.width = `${Math.max(2, 100 * share || 0)}%`;
  return element("div", "meter", filled);
}

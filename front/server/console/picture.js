// SVG made of paths and texts alone, and how it is saved.
import { element } from "./dom.js";

export const font = { family: "sans-serif", size: 12 };

export function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** XML has no way to spell most control characters. */
export const label = (text, x, y, anchor, fill) =>
  shape("text", { x, y, fill, "text-anchor": anchor }, text.toWellFormed().replace(/[\p{Cc}\ufffe\uffff]/gu, " "));

function save(file, name) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

export function saveSVG(svg, name) {
  save(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }), name);
}

function paint(pen, node) {
  const get = (name) => node.getAttribute(name);
  pen.globalAlpha = get("opacity") ?? 1;
  if (node.tagName === "text") {
    pen.fillStyle = get("fill");
    pen.textAlign = get("text-anchor").replace("middle", "center");
    pen.fillText(node.textContent, get("x"), get("y"));
  } else if (get("stroke")) {
    pen.strokeStyle = get("stroke");
    pen.lineWidth = get("stroke-width") ?? 1;
    pen.stroke(new Path2D(get("d")));
  } else {
    pen.fillStyle = get("fill");
    pen.fill(new Path2D(get("d")));
  }
}

/** Paints shape by shape, as the page's Content-Security-Policy lets no image load from a blob. */
export function savePNG(svg, name) {
  const density = 2;
  const canvas = element("canvas");
  canvas.width = density * svg.getAttribute("width");
  canvas.height = density * svg.getAttribute("height");
  const pen = canvas.getContext("2d");
  pen.scale(density, density);
  Object.assign(pen, { font: `${font.size}px ${font.family}`, lineCap: "round", lineJoin: "round" });
  for (const node of svg.children) {
    pen.save();
    for (const { matrix: m } of node.transform.baseVal) pen.transform(m.a, m.b, m.c, m.d, m.e, m.f);
    paint(pen, node);
    pen.restore();
  }
  canvas.toBlob((file) => save(file, name));
}

// Draws what series.js arranged, as SVG that needs no style sheet.
import { nameAxis, numberAxis, timeAxis } from "./axis.js";
import { font, label, shape } from "./picture.js";

/** These stay apart for colour-blind readers, on light and on dark. */
const colours = ["#3d7be0", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a8f99", "#b5a800"];
const characterWidth = 7;
const lineHeight = 18;
const margin = 16;

const isDrawn = (point) => Number.isFinite(point.y);

function shorten(text, room) {
  const most = Math.max(3, Math.floor(room / characterWidth));
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

const along = (axis, from, to) => (value) => Number((from + ((value - axis.low) / (axis.high - axis.low)) * (to - from)).toFixed(1));

function bars(points, { toX, toY, index, count }) {
  const edge = (x, n) => toX(x - 0.4 + (0.8 * n) / count);
  return points.filter(isDrawn).map(({ x, y }) => `M${edge(x, index)} ${toY(0)}V${toY(y)}H${edge(x, index + 1)}V${toY(0)}z`);
}

/** A missing value breaks the line. Each piece starts with a dot, so that one of a single point shows. */
function lines(points, { toX, toY }) {
  return points.toSorted((a, b) => a.x - b.x).map((point, i, sorted) => {
    if (!isDrawn(point)) return "";
    const at = `${toX(point.x)} ${toY(point.y)}`;
    return i > 0 && isDrawn(sorted[i - 1]) ? `L${at}` : `M${at}h.1`;
  });
}

const dots = (points, { toX, toY }) => points.filter(isDrawn).map(({ x, y }) => `M${toX(x)} ${toY(y)}h.1`);

function marks(kind, points, frame) {
  const colour = colours[frame.index];
  if (kind === "bars") return shape("path", { class: kind, d: bars(points, frame).join(""), fill: colour });
  const stroke = { class: kind, fill: "none", stroke: colour };
  if (kind === "lines") return shape("path", { ...stroke, d: lines(points, frame).join(""), "stroke-width": 2 });
  return shape("path", { ...stroke, d: dots(points, frame).join(""), "stroke-width": points.length > 1000 ? 3 : 7, opacity: 0.75 });
}

/** Returns the legend's shapes, in lines from top on, and where its last line stands. */
function legend(series, top, width, ink) {
  let [x, y] = [margin, top];
  const shapes = series.flatMap(({ name }, index) => {
    const text = shorten(name, 170);
    const room = 30 + characterWidth * text.length;
    if (x + room > width) [x, y] = [margin, y + lineHeight];
    const entry = [shape("path", { d: `M${x} ${y}h10v-10h-10z`, fill: colours[index] }), label(text, x + 14, y, "start", ink)];
    x += room;
    return entry;
  });
  return { shapes, bottom: y };
}

function xAxisOf({ scale, names }, points, room) {
  if (scale === "name") return nameAxis(names, Math.floor(room / (font.size + 2)));
  const values = points.map((point) => point.x);
  return (scale === "time" ? timeAxis : numberAxis)(values, Math.max(1, Math.floor(room / (scale === "time" ? 150 : 90))));
}

/** Returns how tall the names are when turned on end, or 0 if they fit side by side. */
function uprightRoom({ names }, width, height) {
  const longest = characterWidth * Math.max(0, ...names.map((name) => name.length));
  const room = Math.min(longest, 20 * characterWidth);
  return names.length * (room + 4) > width - 100 ? Math.min(room, height / 3) : 0;
}

function upright(text, x, y, ink) {
  const node = label(text, 0, 0, "end", ink);
  node.setAttribute("transform", `translate(${x + 4} ${y}) rotate(-90)`);
  return node;
}

/** Returns null if there is no point to draw. */
export function plot(chart, { width, height, ink, paper }) {
  const { kind, series, titles, notes } = chart;
  const points = series.flatMap((one) => one.points).filter(isDrawn);
  if (points.length === 0) return null;

  const key = legend(chart.hasLegend ? series : [], margin + 6, width, ink);
  const titleLine = key.bottom + (chart.hasLegend ? lineHeight + 4 : 0);
  const turned = uprightRoom(chart, width, height);
  const foot = height - lineHeight * (notes.length + 1) - 12;
  const [top, bottom] = [titleLine + lineHeight, foot - (turned || font.size) - 6];
  const heights = points.map((point) => point.y).concat(kind === "bars" ? [0] : []);
  const yAxis = numberAxis(heights, Math.max(2, Math.floor((bottom - top) / 45)));
  const left = margin + 8 + characterWidth * Math.max(...yAxis.ticks.map((tick) => tick.text.length));
  const right = width - (chart.scale === "time" ? 60 : 30);
  const xAxis = xAxisOf(chart, points, right - left);
  const [toX, toY] = [along(xAxis, left, right), along(yAxis, bottom, top)];
  const spell = (tick) => (chart.scale === "name" ? shorten(tick.text, (right - left) / xAxis.ticks.length - 4) : tick.text);
  const xLabel = (tick) =>
    turned ? upright(shorten(tick.text, turned), toX(tick.value), bottom + 6, ink) : label(spell(tick), toX(tick.value), foot, "middle", ink);

  const description = `${kind} of ${titles.y} by ${titles.x}`.replace(/\p{Cc}/gu, " ");
  const canvas = { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description };
  const style = { "font-family": font.family, "font-size": font.size, "stroke-linecap": "round", "stroke-linejoin": "round" };
  return shape("svg", { ...canvas, ...style },
    shape("path", { d: `M0 0H${width}V${height}H0z`, fill: paper }),
    ...key.shapes,
    label(shorten(titles.y, width - margin), margin, titleLine, "start", ink),
    shape("path", { d: yAxis.ticks.map((tick) => `M${left} ${toY(tick.value)}H${right}`).join(""), stroke: ink, opacity: 0.14 }),
    ...yAxis.ticks.map((tick) => label(tick.text, left - 8, toY(tick.value) + 4, "end", ink)),
    ...xAxis.ticks.map(xLabel),
    label(shorten(titles.x, right - left), (left + right) / 2, foot + lineHeight, "middle", ink),
    ...series.map((one, index) => marks(kind, one.points, { toX, toY, index, count: series.length })),
    ...notes.map((note, i) => label(note, margin, foot + (2 + i) * lineHeight, "start", ink)));
}

// Shows a drawing at a size that the user chooses.
import { element } from "./dom.js";

const factor = 1.25;
const [smallest, largest] = [0.05, 2];

/** At first the drawing is shrunk to the width that there is. */
export function zoomable(drawing) {
  const frame = element("div", "frame", drawing);
  const scroller = element("div", "scroller", frame);
  const percent = element("output");
  const fitWidth = () => Math.min(1, scroller.clientWidth / drawing.offsetWidth);
  const fitWhole = () => Math.min(1, scroller.offsetWidth / drawing.offsetWidth, scroller.offsetHeight / drawing.offsetHeight);
  let wanted = fitWidth;
  let scale = 1;

  function resize() {
    if (drawing.offsetWidth === 0) return;
    scale = wanted();
    drawing.style.scale = scale;
    frame.style.width = `${Math.floor(scale * drawing.offsetWidth)}px`;
    frame.style.height = `${Math.floor(scale * drawing.offsetHeight)}px`;
    percent.value = `${Math.round(100 * scale)}%`;
  }

  /** Keeps what is in the middle of the view there. */
  function zoomBy(ratio) {
    const next = Math.min(largest, Math.max(smallest, scale * ratio));
    const moved = (offset, span) => ((offset + span / 2) * next) / scale - span / 2;
    const [left, top] = [moved(scroller.scrollLeft, scroller.clientWidth), moved(scroller.scrollTop, scroller.clientHeight)];
    wanted = () => next;
    resize();
    scroller.scrollTo(left, top);
  }

  function fit() {
    wanted = fitWhole;
    resize();
  }

  function button(className, text, title, action) {
    const node = Object.assign(element("button", className, text), { title, ariaLabel: title });
    node.addEventListener("click", action);
    return node;
  }

  const controls = element("div", "zoom",
    button("zoom-out", "−", "Zoom out", () => zoomBy(1 / factor)),
    percent,
    button("zoom-in", "+", "Zoom in", () => zoomBy(factor)),
    button("fit", "Fit", "Fit the whole plan in view", fit));
  const whole = element("div", "zoomable", controls, scroller);
  new ResizeObserver(resize).observe(whole);
  return whole;
}

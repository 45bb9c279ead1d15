// Draws a plan: each stage is a card, below the stages that it reads, with its exchange at its foot.
import { counted, duration, element, meter, size } from "./dom.js";

const svgSpace = "http://www.w3.org/2000/svg";

const phaseOf = (stage) => ({ Scan: "map", Values: "map", Loop: "loop" })[stage.steps[0].name] ?? "reduce";

function step({ name, detail, reason, rows }, className) {
  return element("li", className,
    element("div", "", element("b", "", name), rows !== undefined && element("span", "count", counted(rows, "row"))),
    detail && element("code", "", detail),
    reason && element("em", "", `because ${reason}`));
}

function card(stage, slowest) {
  const { run, steps } = stage;
  const phase = phaseOf(stage);
  const moved = run && [["scanned", run.scanned], ["shuffled", run.shuffled], ["spilled", run.spilled]].filter(([, bytes]) => bytes > 0);
  const last = steps.length - 1;
  return element("article", `stage ${phase}`,
    element("header", "", element("span", "phase", phase), `Stage ${stage.id}`, run && element("span", "count", duration(run.elapsed_ns / 1e6))),
    run && meter(run.elapsed_ns / slowest),
    element("ol", "", ...steps.map((s, i) => step(s, i === last && i > 0 ? (s.name === "Result" ? "result" : "exchange") : ""))),
    run && element("footer", "", [counted(run.tasks, "task"), ...moved.map(([how, bytes]) => `${size(bytes)} ${how}`), ...(run.notes ?? [])].join(" · ")));
}

/** Puts each stage in the tier just above its first reader. */
function tiers(stages) {
  const height = new Map(stages.map((stage) => [stage.id, 0]));
  for (const stage of stages.toReversed()) {
    for (const input of stage.inputs.filter((id) => id < stage.id)) height.set(input, Math.max(height.get(input), height.get(stage.id) + 1));
  }
  const all = [];
  for (const stage of stages) (all[height.get(stage.id)] ??= []).push(stage);
  return all.reverse();
}

function connect(svg, stages, cards) {
  svg.replaceChildren(...stages.flatMap((stage) => stage.inputs.map((input) => {
    const [from, to] = [cards.get(input), cards.get(stage.id)];
    const [x1, y1] = [from.offsetLeft + from.offsetWidth / 2, from.offsetTop + from.offsetHeight];
    const [x2, y2] = [to.offsetLeft + to.offsetWidth / 2, to.offsetTop];
    const path = document.createElementNS(svgSpace, "path");
    path.setAttribute("d", `M${x1} ${y1}C${x1} ${y1 + 22} ${x2} ${y2 - 28} ${x2} ${y2 - 1}m-5 -7l5 7l5 -7`);
    return path;
  })));
}

export function drawPlan(stages) {
  if (!stages) return element("p", "empty", "This statement has no plan.");
  const slowest = Math.max(...stages.map((stage) => stage.run?.elapsed_ns ?? 0));
  const cards = new Map(stages.map((stage) => [stage.id, card(stage, slowest)]));
  const svg = document.createElementNS(svgSpace, "svg");
  const drawing = element("div", "drawing", svg, ...tiers(stages).map((tier) => element("div", "tier", ...tier.map((stage) => cards.get(stage.id)))));
  new ResizeObserver(() => connect(svg, stages, cards)).observe(drawing);
  return drawing;
}

/** Draws the results of one query under several strategies side by side. */
export function drawComparison(results) {
  const times = Object.values(results).map((result) => result.stats.elapsed_ms);
  const [best, worst] = [Math.min(...times), Math.max(...times)];
  return element("div", "sides", ...Object.entries(results).map(([strategy, { stats, stages, notices }]) =>
    element("section", "side",
      element("h2", "", strategy, stats.elapsed_ms === best && element("span", "best", `${(worst / best).toFixed(2)}× as fast`),
        element("span", "count", duration(stats.elapsed_ms))),
      meter(stats.elapsed_ms / worst),
      element("p", "", `${counted(stats.rows, "row")} · ${size(stats.shuffled_bytes)} shuffled · ${size(stats.spilled_bytes)} spilled · ${size(stats.peak_memory_bytes)} of memory`),
      ...notices.map((notice) => element("p", "notice", notice)),
      element("div", "scroller", drawPlan(stages)))));
}

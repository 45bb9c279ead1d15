// Draws a plan: each stage is a card, below the stages that it reads, with its exchange at its foot.
import { counted, duration, element, meter, size } from "./dom.js";
import { shape } from "./picture.js";
import { zoomable } from "./zoom.js";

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

/** Puts each stage in the tier just above its first reader. Tiers count from the result upwards. */
function heights(stages) {
  const height = new Map(stages.map((stage) => [stage.id, 0]));
  for (const stage of stages.toReversed()) {
    for (const input of earlierInputs(stage)) height.set(input, Math.max(height.get(input), height.get(stage.id) + 1));
  }
  return height;
}

const earlierInputs = (stage) => stage.inputs.filter((id) => id < stage.id);

/**
 * Returns the tiers, and each arrow as the nodes that it passes from the top down. An arrow has a lane
 * of its own in each tier that it crosses. A node stands in the order of what it leads to, which keeps crossings few.
 */
function layOut(stages, cards) {
  const height = heights(stages);
  const arrows = stages.flatMap((stage) => earlierInputs(stage).map((input) => ({ input, nodes: [cards.get(stage.id)] })));
  const tiers = [];
  for (let level = 0; level <= Math.max(...height.values()); level++) {
    const tier = new Set();
    const rising = (tiers[0] ?? []).flatMap((node) => arrows.filter((arrow) => arrow.nodes[0] === node && height.get(arrow.input) >= level));
    for (const { input, nodes } of rising) {
      nodes.unshift(height.get(input) === level ? cards.get(input) : element("div", "lane"));
      tier.add(nodes[0]);
    }
    for (const stage of stages.filter(({ id }) => height.get(id) === level)) tier.add(cards.get(stage.id));
    tiers.unshift([...tier]);
  }
  return { tiers, arrows: arrows.map((arrow) => arrow.nodes) };
}

/** An arrow bends only in the gaps between tiers, where there is no card. */
function drawArrow(nodes, arrows) {
  const middle = (node) => node.offsetLeft + node.offsetWidth / 2;
  const foot = (node) => node.offsetTop + node.offsetHeight;
  const target = nodes.at(-1);
  const arriving = arrows.filter((other) => other.at(-1) === target).sort((a, b) => middle(a.at(-2)) - middle(b.at(-2)));
  const port = target.offsetLeft + (target.offsetWidth * (arriving.indexOf(nodes) + 1)) / (arriving.length + 1);
  const legs = nodes.slice(1).map((node, i) => {
    const [x, top] = [node === target ? port : middle(node), node.parentNode.offsetTop - 8];
    const bend = (foot(nodes[i]) + top) / 2;
    return `C${middle(nodes[i])} ${bend} ${x} ${bend} ${x} ${top}V${node === target ? node.offsetTop - 1 : foot(node)}`;
  });
  return shape("path", { d: `M${middle(nodes[0])} ${foot(nodes[0]) + 1}${legs.join("")}m-5 -7l5 7l5 -7` });
}

export function drawPlan(stages) {
  if (!stages) return element("p", "empty", "This statement has no plan.");
  const slowest = Math.max(...stages.map((stage) => stage.run?.elapsed_ns ?? 0));
  const cards = new Map(stages.map((stage) => [stage.id, card(stage, slowest)]));
  const { tiers, arrows } = layOut(stages, cards);
  const svg = shape("svg", {});
  const drawing = element("div", "drawing", svg, ...tiers.map((tier) => element("div", "tier", ...tier)));
  new ResizeObserver(() => svg.replaceChildren(...arrows.map((nodes) => drawArrow(nodes, arrows)))).observe(drawing);
  return zoomable(drawing);
}

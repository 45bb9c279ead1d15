// Compares the join strategies on one query. api.query sends a GET, so no run can write.
import * as api from "./api.js";
import { Digest } from "./digest.js";
import { byId, counted, duration, element, meter, size } from "./dom.js";
import { drawPlan } from "./plan.js";

const strategies = ["broadcast", "shuffle"];
const rounds = 5;
/** A smaller ratio of the medians is not called a difference. */
const leastRatio = 1.05;

const view = byId("joins");

export const showInstead = (message) => view.replaceChildren(element("p", "empty", message));

const median = (side) => side.times[(rounds - 1) / 2];

const outline = ({ stages = [] }) => JSON.stringify(stages.map((stage) => [stage.inputs, stage.steps.map((step) => [step.name, step.detail])]));

/** The first run fills the caches and is not timed. It alone sends its rows, all of them. */
async function warmUp(sql, options) {
  const digest = new Digest();
  const result = await api.query(sql, { ...options, maxRows: Number.MAX_SAFE_INTEGER, onRows: (arrived) => digest.drain(arrived) });
  return { strategy: options.join, result, digest, times: [] };
}

/** The sides take turns, and turns at going first. */
async function time(sql, sides, options) {
  for (let round = 0; round < rounds; round++) {
    showInstead(`Round ${round + 1} of ${rounds}…`);
    for (const side of round % 2 === 0 ? sides : sides.toReversed()) {
      side.result = await api.query(sql, { ...options, join: side.strategy, maxRows: 0 });
      side.times.push(side.result.stats.elapsed_ms);
    }
  }
  for (const side of sides) side.times.sort((a, b) => a - b);
}

/** Takes sides whose times ascend. One wins only if its slowest run beat the other's fastest. */
export function judge(sides) {
  const [fast, slow] = sides.toSorted((a, b) => median(a) - median(b));
  const ratio = median(slow) / median(fast);
  if (fast.times.at(-1) >= slow.times[0]) return "No difference: the times of the two overlap.";
  if (ratio < leastRatio) return "No difference: the medians are within 5%.";
  return `The ${fast.strategy} plan is ${ratio.toFixed(2)}× as fast.`;
}

function drawSide(side, slowest) {
  const { stats, stages, notices } = side.result;
  const timed = side.times.length > 0;
  const costs = [`${size(stats.shuffled_bytes)} shuffled`, `${size(stats.spilled_bytes)} spilled`, `${size(stats.peak_memory_bytes)} of memory`];
  return element("section", "side",
    element("h2", "", side.strategy, timed && element("span", "count", duration(median(side)))),
    timed && meter(median(side) / slowest),
    timed && element("p", "", `Median of ${rounds} runs, from ${duration(side.times[0])} to ${duration(side.times.at(-1))}`),
    element("p", "", [counted(stats.rows, "row"), ...costs].join(" · ")),
    ...notices.map((notice) => element("p", "notice", notice)),
    drawPlan(stages));
}

function draw(sides, verdict) {
  const slowest = Math.max(...sides.map(median));
  view.replaceChildren(verdict, element("div", "sides", ...sides.map((side) => drawSide(side, slowest))));
}

async function measure(sql, options) {
  showInstead("Warming up, and checking the answers…");
  const sides = [];
  for (const join of strategies) sides.push(await warmUp(sql, { ...options, join }));
  const [first, second] = sides;
  if (!first.digest.agrees(second.digest)) {
    const message = "The answers differ, so nothing was timed. A LIMIT without a total ORDER BY, or random(), can cause that.";
    draw(sides, element("p", "verdict problem", message));
    return "The answers differ";
  }
  if (outline(first.result) === outline(second.result)) {
    draw(sides, element("p", "verdict", element("b", "", "No difference: both strategies give the same plan."), " The answers agree."));
    return "The plans are the same";
  }
  await time(sql, sides, options);
  draw(sides, element("p", "verdict", element("b", "", judge(sides)), " The answers agree."));
  return `A warm-up and ${rounds} runs of each strategy`;
}

/** Fills the Joins tab, and returns the status to show. */
export async function compare(sql, options) {
  try {
    return await measure(sql, options);
  } catch (error) {
    showInstead("No comparison.");
    throw error;
  }
}

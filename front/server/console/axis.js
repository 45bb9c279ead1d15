// A chart's axes. Each has the least and the greatest value that it spans, and ticks with a value and a text.

const minute = 60000;
const hour = 60 * minute;
const day = 24 * hour;
const clockSteps = [1, 10, 100, 1000, 5000, 15000, minute, 5 * minute, 15 * minute, hour, 3 * hour, 6 * hour, day, 2 * day, 7 * day, 14 * day];

/** Returns the least of 1, 2, 5, 10, 20, … that is at least x. */
function roundUp(x) {
  const power = 10 ** Math.floor(Math.log10(x));
  return power * [1, 2, 5, 10].find((digit) => digit * power >= x);
}

/** Returns the multiples of step from the last at or below low to the first at or above high. */
function multiples(low, high, step) {
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

function axisOf(values, spell) {
  return { low: values[0], high: values.at(-1), ticks: values.map((value) => ({ value, text: spell(value) })) };
}

export function numberAxis(values, mostTicks) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const largest = Math.max(-low, high);
  const margin = high - low > largest * 1e-12 ? 0 : largest / 10 || 1;
  const leastStep = values.every(Number.isInteger) ? 1 : 0;
  const step = roundUp(Math.max(leastStep, high / mostTicks - low / mostTicks + margin));
  const notation = largest >= 1e15 || step < 1e-6 ? "scientific" : step >= 1e5 ? "compact" : "standard";
  const format = new Intl.NumberFormat("en", { notation, maximumSignificantDigits: 14, useGrouping: largest >= 1e4 });
  return axisOf(multiples(low - margin, high + margin, step), format.format);
}

/** Takes milliseconds since 1970. */
export function timeAxis(values, mostTicks) {
  const low = Math.min(...values);
  const high = Math.max(...values, low + 1);
  const wanted = Math.max((high - low) / mostTicks, values.every((value) => value % day === 0) ? day : 1);
  const spell = (length) => (value) => new Date(value).toISOString().slice(0, length).replace("T", " ");
  const step = clockSteps.find((candidate) => candidate >= wanted);
  if (step) return axisOf(multiples(low, high, step), spell(step >= day ? 10 : step >= minute ? 16 : step >= 1000 ? 19 : 23));

  const monthOf = (value) => 12 * new Date(value).getUTCFullYear() + new Date(value).getUTCMonth();
  const leastMonths = wanted / (2 * 31 * day); // their texts need half the room
  const months = [1, 3, 6].find((count) => count >= leastMonths) ?? 12 * roundUp(Math.max(1, leastMonths / 12));
  const starts = multiples(monthOf(low), monthOf(high - 1) + 1, months).map((month) => new Date(0).setUTCFullYear(0, month));
  return axisOf(starts, spell(months >= 12 ? 4 : 7));
}

/** The names stand at 0, 1, 2, …, and those that have no room get no tick. */
export function nameAxis(names, mostTicks) {
  const every = Math.ceil(names.length / mostTicks);
  const ticks = names.map((text, value) => ({ value, text })).filter(({ value }) => value % every === 0);
  return { low: -0.5, high: names.length - 0.5, ticks };
}

// A result reduced to what does not depend on the order of its rows.
import { parseRow } from "./api.js";

const tolerance = 1e-9;

/** FNV-1a, with a shift that keeps the sum of several hashes from cancelling out. */
function hash(text) {
  let state = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) {
    state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
    state ^= state >>> 15;
  }
  return state >>> 0;
}

/**
 * Doubles are added up and not hashed, as their last digits depend on the order of an aggregate's rows.
 * Each is weighted by the rest of its row, so that it cannot move to another unnoticed.
 */
export class Digest {
  rows = 0;
  hash = 0;
  sums = [];
  sizes = [];

  /** Takes the rows out of a result that is arriving, so that one of any size can be read. */
  drain({ columns, rows }) {
    for (const cells of rows.splice(0).map(parseRow)) {
      const isInexact = (cell, c) => columns[c].type === "DOUBLE" && cell !== null && Number.isFinite(Number(cell));
      const exact = hash(JSON.stringify(cells.map((cell, c) => (isInexact(cell, c) ? 0 : cell))));
      const weight = 0.5 + exact / 2 ** 33;
      cells.forEach((cell, c) => {
        const value = isInexact(cell, c) ? weight * Number(cell) : 0;
        this.sums[c] = (this.sums[c] ?? 0) + value;
        this.sizes[c] = (this.sizes[c] ?? 0) + Math.abs(value);
      });
      this.hash = (this.hash + exact) >>> 0;
      this.rows++;
    }
  }

  agrees(other) {
    const differs = (sum, c) => Math.abs(sum - other.sums[c]) > tolerance * this.sizes[c];
    return this.rows === other.rows && this.hash === other.hash && !this.sums.some(differs);
  }
}

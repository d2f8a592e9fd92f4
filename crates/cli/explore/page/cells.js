// Finding cells in a scene.

/** @import {Cell, Scene} from "./server.js" */

/** @typedef {{row: number, col: number}} Place Where a cell is among a scene's rows, from 0. */
/** @typedef {{rows: number, cols: number}} Size */

/**
 * @param {Scene} scene
 * @returns {Size}
 */
export function sizeOf({ rows }) {
  return { rows: rows.length, cols: rows.reduce((most, cells) => Math.max(most, cells.length), 0) };
}

/**
 * @param {Scene} scene
 * @param {string | null | undefined} name
 * @returns {Cell | undefined}
 */
export function cellOf(scene, name) {
  return scene.rows.flat().find((cell) => cell.name === name);
}

/**
 * @param {Scene} scene
 * @param {(cell: Cell) => unknown} isWanted
 * @returns {Place[]}
 */
export function placesOf({ rows }, isWanted) {
  return rows.flatMap((cells, row) => cells.flatMap((cell, col) => (isWanted(cell) ? [{ row, col }] : [])));
}

/**
 * @param {Cell} cell
 * @returns {boolean} Whether it has not been eaten.
 */
export function isLeft({ bite, poison }) {
  return bite !== null || poison;
}

/**
 * @param {Scene} scene
 * @param {string | undefined} name
 * @returns {Set<string>} The cells that a bite eats.
 */
export function eatenBy(scene, name) {
  const bitten = cellOf(scene, name);
  if (!bitten) return new Set();
  const [row, col] = bitten.name.split(",").map(Number);
  const above = new Set([bitten.name, ...(bitten.above ?? [])]);
  const reached = scene.is_bar
    ? scene.rows.slice(row - 1).flatMap((cells) => cells.slice(col - 1))
    : scene.rows.flat().filter((cell) => above.has(cell.name));
  return new Set(reached.filter((cell) => cell.bite).map((cell) => cell.name));
}

/**
 * The nearest cell that is left in a direction.
 * @param {Scene} scene
 * @param {Place} from
 * @param {number} down
 * @param {number} right
 * @returns {Place | undefined}
 */
export function nextPlace(scene, from, down, right) {
  const isAhead = (/** @type {Place} */ { row, col }) =>
    down ? (row - from.row) * down > 0 : row === from.row && (col - from.col) * right > 0;
  return nearestFirst(placesOf(scene, isLeft).filter(isAhead), from)[0];
}

/**
 * Sorts places by how many rows away they are, and then by how many columns.
 * @param {Place[]} places
 * @param {Place} from
 * @returns {Place[]}
 */
export function nearestFirst(places, { row, col }) {
  return places.toSorted((a, b) => Math.abs(a.row - row) - Math.abs(b.row - row) || Math.abs(a.col - col) - Math.abs(b.col - col));
}

// The window: the rows and columns of a large bar that are drawn.

import { isLeft, nearestFirst, placesOf } from "./cells.js";

/** @import {Place, Size} from "./cells.js" */
/** @import {Scene} from "./server.js" */

/** @typedef {number[]} Run Rows or columns that follow one another. */
/** @typedef {{rows: Run[], cols: Run[]}} Panes A window, which has several panes if it must show places that are far apart. */

/** A pane needs two cells, and the gap before the next takes the room of one. */
const LEAST_PER_PANE = 3;

/**
 * What a window opens on, the most important first. With no hints, it must give no bite away.
 * @param {Scene} scene
 * @param {string} last The bite that led here.
 * @param {boolean} isHinted
 * @returns {Place[]}
 */
export function placesOfInterest(scene, last, isHinted) {
  const [chosen] = placesOf(scene, ({ name }) => isHinted && name === scene.bite);
  const winning = placesOf(scene, ({ bite }) => isHinted && bite?.wins);
  if (chosen) return [chosen, ...nearestFirst(winning, chosen)];
  if (winning.length > 0) return winning;
  const bitten = placesOf(scene, ({ name }) => name === last && !scene.is_over);
  return [bitten[0] ?? placesOf(scene, isLeft).at(-1) ?? { row: 0, col: 0 }];
}

/**
 * @param {Size} bar
 * @param {Size} shown
 * @param {Place[]} places As many of the first as fit are shown.
 * @returns {Panes}
 */
export function windowOn(bar, shown, places) {
  return {
    rows: runsAround(bar.rows, shown.rows, [...new Set(places.map(({ row }) => row))]),
    cols: runsAround(bar.cols, shown.cols, [...new Set(places.map(({ col }) => col))]),
  };
}

/**
 * @param {number} length Of a side of the bar.
 * @param {number} room
 * @param {number[]} targets
 * @returns {Run[]}
 */
function runsAround(length, room, targets) {
  const [least, most] = [Math.min(...targets), Math.max(...targets)];
  if (most - least < room) {
    const centred = Math.ceil((least + most) / 2) - Math.floor(room / 2);
    return [range(Math.max(0, Math.min(centred, length - room)), room)];
  }
  const panes = Math.max(2, Math.floor((room + 1) / LEAST_PER_PANE));
  if (targets.length > panes) return runsAround(length, room, targets.slice(0, panes));

  const distance = (/** @type {number} */ index) => Math.min(...targets.map((target) => Math.abs(index - target)));
  const nearest = range(0, length).sort((a, b) => distance(a) - distance(b));
  const shown = nearest.slice(0, room - (targets.length - 1)).sort((a, b) => a - b);
  const starts = [...shown.keys()].filter((at) => shown[at] !== shown[at - 1] + 1);
  return starts.map((start, pane) => shown.slice(start, starts[pane + 1]));
}

/**
 * @param {number} first
 * @param {number} length
 * @returns {Run}
 */
function range(first, length) {
  return Array.from({ length }, (_, index) => first + index);
}

/**
 * @param {Panes} panes
 * @returns {Place} The middle of the first pane.
 */
export function middleOf({ rows: [rows], cols: [cols] }) {
  return { row: rows[Math.floor(rows.length / 2)], col: cols[Math.floor(cols.length / 2)] };
}

// The strip: all of a large bar in miniature, with its bites marked, and the window's place on it.

import { isLeft, placesOf, sizeOf } from "./cells.js";
import { append, element } from "./elements.js";

/** @import {Place, Size} from "./cells.js" */
/** @import {Scene} from "./server.js" */
/** @import {Panes} from "./window.js" */

/** A long side is cut into this many parts, and each shows the sum of its cells' shares. */
const PARTS = 150;
const LEAST_VISIBLE_SHARE = 0.002;

export const strip = element("strip", HTMLElement);
const [shape, marks, frames] = ["strip-shape", "strip-marks", "strip-frames"].map((id) => element(id, HTMLElement));

/**
 * @param {Scene} scene
 * @param {boolean} isHinted
 */
export function drawStrip(scene, isHinted) {
  const bar = sizeOf(scene);
  strip.style.setProperty("--rows", `${bar.rows}`);
  strip.style.setProperty("--cols", `${bar.cols}`);
  shape.style.clipPath = outline(scene, bar);
  marks.replaceChildren();
  if (!isHinted) return;
  drawHeat(scene, bar);
  for (const place of placesOf(scene, ({ bite }) => bite?.wins)) cover(marks, "wins", place);
  for (const place of placesOf(scene, ({ name }) => name === scene.bite)) cover(marks, "choice", place);
}

/** @param {Panes} panes */
export function markWindow(panes) {
  frames.replaceChildren();
  for (const rows of panes.rows) {
    for (const cols of panes.cols) cover(frames, "frame", { row: rows[0], col: cols[0] }, { rows: rows.length, cols: cols.length });
  }
}

/**
 * @param {MouseEvent} event
 * @param {Size} bar
 * @returns {Place} Where on the bar it points.
 */
export function placeUnder({ clientX, clientY }, bar) {
  const { left, top, width, height } = strip.getBoundingClientRect();
  return { row: Math.floor((bar.rows * (clientY - top)) / height), col: Math.floor((bar.cols * (clientX - left)) / width) };
}

/**
 * @param {Scene} scene
 * @param {Size} bar
 * @returns {string} The edge of what is left, as a shape of CSS.
 */
function outline(scene, bar) {
  const lengths = scene.rows.map((cells) => cells.filter(isLeft).length);
  /** @type {(length: number | undefined, row: number) => string} */
  const point = (length = 0, row) => `${(100 * length) / bar.cols}% ${(100 * row) / bar.rows}%`;
  const step = (/** @type {number} */ row) =>
    lengths[row] === lengths[row - 1] ? [] : [point(lengths[row - 1], row), point(lengths[row], row)];
  return `polygon(${[...lengths.keys(), bar.rows].flatMap(step)})`;
}

/**
 * @param {Scene} scene
 * @param {Size} bar
 */
function drawHeat(scene, bar) {
  const part = { rows: Math.ceil(bar.rows / PARTS), cols: Math.ceil(bar.cols / PARTS) };
  for (let row = 0; row < bar.rows; row += part.rows) {
    const rows = scene.rows.slice(row, row + part.rows);
    for (let col = 0; col < bar.cols; col += part.cols) {
      const cells = rows.flatMap((cells) => cells.slice(col, col + part.cols));
      const share = cells.reduce((sum, { bite }) => sum + (bite?.share ?? 0), 0);
      if (share < LEAST_VISIBLE_SHARE) continue;
      const size = { rows: rows.length, cols: Math.min(part.cols, bar.cols - col) };
      cover(marks, "heat", { row, col }, size).style.setProperty("--share", `${share}`);
    }
  }
}

/**
 * Lays a box over some of the strip's cells.
 * @param {HTMLElement} layer
 * @param {string} kind
 * @param {Place} corner
 * @param {Size} size
 * @returns {HTMLElement}
 */
function cover(layer, kind, { row, col }, { rows, cols } = { rows: 1, cols: 1 }) {
  const box = Object.assign(append(layer, "div"), { className: `mark ${kind}` });
  for (const [name, value] of Object.entries({ row, col, height: rows, width: cols })) box.style.setProperty(`--${name}`, `${value}`);
  return box;
}

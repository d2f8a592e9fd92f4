// Drawing one board.

import { isLeft } from "./cells.js";
import { append } from "./elements.js";

/** @import {Place} from "./cells.js" */
/** @import {Cell, Scene} from "./server.js" */
/** @import {Panes, Run} from "./window.js" */

/** @typedef {(button: HTMLButtonElement, cell: Cell) => void} Decorator */

/** What stands between two panes, in place of a row or a column. */
const GAP = -1;

/**
 * @param {HTMLElement} bar
 * @param {Scene} scene
 * @param {Panes | undefined} panes The part that is drawn, if the scene is a grid.
 * @param {Decorator} decorate
 */
export function draw(bar, scene, panes, decorate) {
  const hadFocus = bar.contains(document.activeElement);
  bar.replaceChildren();
  bar.className = `bar ${panes ? "grid" : "named"}`;
  bar.classList.toggle("layered", scene.layers.length > 0);
  if (panes) drawGrid(bar, scene, panes, decorate);
  else drawNames(bar, scene, decorate);
  const first = firstButton(bar);
  if (first) first.tabIndex = 0;
  if (hadFocus) first?.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} bar
 * @returns {HTMLButtonElement | null} The first cell drawn that is left.
 */
export function firstButton(bar) {
  return bar.querySelector("button:enabled");
}

/**
 * @param {HTMLElement} bar
 * @param {Place} place
 * @returns {HTMLButtonElement | null}
 */
export function buttonAt(bar, { row, col }) {
  return bar.querySelector(`[data-row="${row}"][data-col="${col}"]`);
}

/**
 * @param {HTMLElement} bar
 * @param {Scene} scene
 * @param {Panes} panes
 * @param {Decorator} decorate
 */
function drawGrid(bar, scene, panes, decorate) {
  const withGaps = (/** @type {Run[]} */ runs) => runs.flatMap((run) => [GAP, ...run]).slice(1);
  const [rows, cols] = [panes.rows, panes.cols].map(withGaps);
  bar.style.setProperty("--shown", `${cols.length}`);
  append(bar, "span");
  for (const col of cols) append(bar, "span", col === GAP ? "⋯" : `${col + 1}`);
  for (const row of rows) {
    append(bar, "span", row === GAP ? "⋮" : `${row + 1}`);
    for (const col of cols) {
      // A heap of Nim may end before the others.
      if (scene.rows[row]?.[col]) drawCell(bar, scene, { row, col }, decorate);
      else append(bar, "span");
    }
  }
}

/**
 * Draws cells with their names, and a frame around each layer of a box.
 * @param {HTMLElement} bar
 * @param {Scene} scene
 * @param {Decorator} decorate
 */
function drawNames(bar, scene, decorate) {
  let layer = bar;
  for (const [row, cells] of scene.rows.entries()) {
    if (`${scene.layers[row]}` !== `${scene.layers[row - 1]}`) {
      layer = append(bar, "fieldset");
      append(layer, "legend", `Layer ${scene.layers[row]}`);
    }
    const line = append(layer, "div");
    for (const [col, cell] of cells.entries()) {
      const button = drawCell(line, scene, { row, col }, decorate);
      if (!cell.poison) append(button, "small", cell.name);
    }
  }
}

/**
 * @param {HTMLElement} parent
 * @param {Scene} scene
 * @param {Place} place
 * @param {Decorator} decorate
 * @returns {HTMLButtonElement}
 */
function drawCell(parent, scene, { row, col }, decorate) {
  const [cell, button] = [scene.rows[row][col], append(parent, "button")];
  Object.assign(button.dataset, { bite: cell.name, row, col });
  Object.assign(button, { ariaLabel: `bite ${cell.name}`, disabled: !isLeft(cell), tabIndex: -1 });
  if (cell.poison) Object.assign(button, { className: "poison", textContent: "☠" });
  decorate(button, cell);
  return button;
}

/**
 * @param {HTMLButtonElement} button
 * @param {Cell} cell
 * @param {Scene} scene
 */
export function showPolicy(button, { name, bite }, scene) {
  button.classList.toggle("chosen", name === scene.bite);
  // A player with no policy puts all on its choice.
  const share = bite?.share ?? Number(name === scene.bite);
  button.style.setProperty("--share", `${share}`);
  button.classList.toggle("hot", share > 0.2);
  if (typeof bite?.share !== "number") return;
  const percent = Math.round(100 * share);
  button.textContent = `${percent || ""}`;
  button.ariaLabel += `, ${percent} percent`;
}

/** @type {Decorator} */
export function showTruth(button, { name, bite }) {
  if (bite?.wins) Object.assign(button, { className: "winning", textContent: "✓", ariaLabel: `bite ${name}, wins` });
  if (bite?.wins === null) Object.assign(button, { textContent: "?", ariaLabel: `bite ${name}, not solved` });
}

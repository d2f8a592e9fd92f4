// Drawing a scene, and moving about in it.

/** @import {Cell, Scene} from "./server.js" */

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} text
 */
function label(parent, tag, text) {
  parent.appendChild(document.createElement(tag)).textContent = text;
}

/**
 * What the next row is drawn in: in a box, a frame for its layer.
 * @param {HTMLElement} bar
 * @param {Scene} scene
 * @param {number} row
 * @returns {HTMLElement}
 */
function layerFor(bar, { layers }, row) {
  if (layers.length === 0) return bar;
  if (`${layers[row]}` !== `${layers[row - 1]}`) {
    label(bar.appendChild(document.createElement("fieldset")), "legend", `Layer ${layers[row]}`);
  }
  return /** @type {HTMLElement} */ (bar.lastElementChild);
}

/**
 * @param {HTMLElement} bar
 * @param {Scene} scene
 * @param {string} last The bite that led here.
 * @param {(button: HTMLButtonElement, cell: Cell) => void} decorate
 */
export function draw(bar, scene, last, decorate) {
  const hadFocus = bar.contains(document.activeElement);
  const newRow = (/** @type {HTMLElement} */ parent) => parent.appendChild(document.createElement("div"));
  bar.replaceChildren();
  bar.classList.toggle("grid", scene.is_bar);
  bar.classList.toggle("layered", scene.layers.length > 0);
  if (scene.is_bar) {
    bar.style.setProperty("--cols", `${scene.rows[0].length}`);
    const labels = newRow(bar);
    for (let col = 0; col <= scene.rows[0].length; col++) label(labels, "span", `${col || ""}`);
  }
  for (const [row, cells] of scene.rows.entries()) {
    const line = newRow(layerFor(bar, scene, row));
    if (scene.is_bar) label(line, "span", `${row + 1}`);
    for (const [col, cell] of cells.entries()) {
      const button = line.appendChild(document.createElement("button"));
      Object.assign(button.dataset, { bite: cell.name, row, col });
      Object.assign(button, { ariaLabel: `bite ${cell.name}`, disabled: !cell.bite && !cell.poison, tabIndex: -1 });
      button.classList.toggle("last", button.disabled && cell.name === last);
      if (cell.poison) Object.assign(button, { className: "poison", textContent: "☠" });
      if (cell.bite) decorate(button, cell);
      if (!scene.is_bar && !cell.poison) label(button, "small", cell.name);
    }
  }
  const first = bar.querySelector("button:enabled");
  if (!(first instanceof HTMLElement)) return;
  first.tabIndex = 0;
  if (hadFocus) first.focus({ preventScroll: true });
}

/**
 * @param {HTMLButtonElement} button
 * @param {Cell} cell
 * @param {Scene} scene
 */
export function showPolicy(button, { name, bite }, scene) {
  button.classList.toggle("chosen", name === scene.bite);
  if (typeof bite?.share !== "number") return;
  const percent = Math.round(100 * bite.share);
  // The root makes small shares visible.
  button.style.setProperty("--heat", `${Math.sqrt(bite.share)}`);
  button.textContent = `${percent || ""}`;
  button.ariaLabel += `, ${percent} percent`;
  button.classList.toggle("hot", bite.share > 0.2);
}

/**
 * @param {HTMLButtonElement} button
 * @param {Cell} cell
 */
export function showTruth(button, { name, bite }) {
  if (bite?.wins) Object.assign(button, { className: "winning", textContent: "✓", ariaLabel: `bite ${name}, wins` });
  if (bite?.wins === null) Object.assign(button, { textContent: "?", ariaLabel: `bite ${name}, not solved` });
}

/**
 * @param {Scene} scene
 * @param {string | undefined} name
 * @returns {Cell | undefined}
 */
export function cellOf(scene, name) {
  return scene.rows.flat().find((cell) => cell.name === name);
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
 * Shades what a bite eats, and what its answer eats of the rest.
 * @param {Scene} scene
 * @param {string} [bite]
 * @param {string} [answer]
 */
export function shade(scene, bite, answer) {
  const [bitten, answered] = [eatenBy(scene, bite), eatenBy(scene, answer)];
  for (const button of document.querySelectorAll(".bar button")) {
    const name = button.getAttribute("data-bite") ?? "";
    button.classList.toggle("pointed", name === bite);
    button.classList.toggle("bitten", bitten.has(name));
    button.classList.toggle("answer", name === answer);
    button.classList.toggle("answered", answered.has(name) && !bitten.has(name));
  }
}

/**
 * Moves the focus to the nearest cell that is left in a direction.
 * @param {HTMLElement} usual The bar to move in, if neither has the focus.
 * @param {number} down
 * @param {number} right
 */
export function moveFocus(usual, down, right) {
  const focused = document.activeElement instanceof HTMLElement ? document.activeElement : undefined;
  const [row, col] = [focused?.dataset.row, focused?.dataset.col].map((index) => Number(index ?? 0));
  const buttons = [...(focused?.closest(".bar") ?? usual).querySelectorAll("button")].filter((button) => !button.disabled);
  const ways = buttons.map((button) => ({ button, rows: Number(button.dataset.row) - row, cols: Number(button.dataset.col) - col }));
  const ahead = ways.filter(({ rows, cols }) => (down ? rows * down > 0 : rows === 0 && cols * right > 0));
  ahead.sort((a, b) => Math.abs(a.rows) - Math.abs(b.rows) || Math.abs(a.cols) - Math.abs(b.cols));
  ahead[0]?.button.focus();
}

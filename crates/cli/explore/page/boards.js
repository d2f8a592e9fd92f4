// The player's board and the solver's, which share a window and a pointer.

import { buttonAt, draw, firstButton, showPolicy, showTruth } from "./board.js";
import { eatenBy, nextPlace, sizeOf } from "./cells.js";
import { element, say } from "./elements.js";
import { layOut } from "./layout.js";
import { drawStrip, markWindow, placeUnder } from "./strip.js";
import { middleOf, placesOfInterest, windowOn } from "./window.js";

/** @import {Decorator} from "./board.js" */
/** @import {Place} from "./cells.js" */
/** @import {Layout, Room} from "./layout.js" */
/** @import {Scene} from "./server.js" */

export const [policyBar, exactBar] = ["policy", "exact"].map((id) => element(id, HTMLElement));
const [area, status, why] = ["boards", "status", "why"].map((id) => element(id, HTMLElement));

/** @returns {Room} What the screen has between the status and the explanation, which both stay in sight. */
function room() {
  const taken = status.offsetHeight + Number.parseFloat(getComputedStyle(why).minHeight);
  return { width: area.clientWidth, height: document.documentElement.clientHeight - taken };
}

/** The drawing of one scene. */
export class Boards {
  /** The bite that is pointed at, and its answer. @type {(string | undefined)[]} */
  #pointed = [];

  /**
   * @param {Scene} scene
   * @param {string} last The bite that led here.
   * @param {boolean} isHinted
   */
  constructor(scene, last, isHinted) {
    this.scene = scene;
    this.last = last;
    this.isHinted = isHinted;
    this.bar = sizeOf(scene);
    /** What the window is on. */
    this.places = placesOfInterest(scene, last, isHinted);
    this.layout = this.#arrange();
    say("window-title", `A window on ${scene.board}`);
    drawStrip(scene, isHinted);
    this.#draw();
  }

  /** Fits the boards to a screen whose size has changed. */
  resize() {
    this.layout = this.#arrange();
    this.#draw();
  }

  /** @returns {boolean} Whether the window can move sideways. */
  hidesColumns() {
    return this.scene.is_grid && this.layout.shown.cols < this.bar.cols;
  }

  /** Puts the window back where it opened. */
  goToBites() {
    this.#goTo(placesOfInterest(this.scene, this.last, this.isHinted));
  }

  /** @param {MouseEvent} event On the strip. */
  goToPointer(event) {
    this.#goTo([placeUnder(event, this.bar)]);
  }

  /**
   * Moves the window by its own size.
   * @param {number} down
   * @param {number} right
   */
  turnPage(down, right) {
    const [{ row, col }, { rows, cols }] = [middleOf(this.#panes()), this.layout.shown];
    this.#goTo([{ row: row + down * rows, col: col + right * cols }]);
  }

  /**
   * Moves the focus to the nearest cell that is left in a direction, and the window after it.
   * @param {number} down
   * @param {number} right
   */
  moveFocus(down, right) {
    const bar = exactBar.contains(document.activeElement) ? exactBar : policyBar;
    const button = /** @type {HTMLElement | null} */ (bar.querySelector(":focus")) ?? firstButton(bar);
    // A window that shows nothing but eaten cells is left from its middle.
    const from = button ? { row: Number(button.dataset.row), col: Number(button.dataset.col) } : middleOf(this.#panes());
    const place = nextPlace(this.scene, from, down, right);
    if (place && !buttonAt(bar, place)) this.#goTo([place]);
    (place ? buttonAt(bar, place) : button)?.focus();
  }

  /**
   * Shades what a bite eats, and what its answer eats of the rest.
   * @param {string} [bite]
   * @param {string} [answer]
   */
  shade(bite, answer) {
    this.#pointed = [bite, answer];
    const [bitten, answered] = this.#pointed.map((name) => eatenBy(this.scene, name));
    for (const button of area.querySelectorAll(".bar button")) {
      const name = button.getAttribute("data-bite") ?? "";
      button.classList.toggle("pointed", name === bite);
      button.classList.toggle("bitten", bitten.has(name));
      button.classList.toggle("answer", name === answer);
      button.classList.toggle("answered", answered.has(name) && !bitten.has(name));
    }
  }

  /** @returns {Layout} */
  #arrange() {
    const layout = layOut(this.bar, room(), this.isHinted ? 2 : 1);
    const { isBeside, pitch, margin, strip, shown } = layout;
    const isGrid = this.scene.is_grid;
    Object.assign(area.dataset, { order: isGrid ? (isBeside ? "beside" : "stacked") : "free", strip: isGrid ? strip : "none" });
    area.style.setProperty("--pitch", `${pitch}px`);
    area.style.setProperty("--margin", `${margin}px`);
    area.classList.toggle("all-rows", shown.rows === this.bar.rows);
    area.classList.toggle("all-cols", shown.cols === this.bar.cols);
    return layout;
  }

  #panes() {
    return windowOn(this.bar, this.layout.shown, this.places);
  }

  /** @param {Place[]} places */
  #goTo(places) {
    if (area.dataset.strip === "none") return;
    this.places = places;
    this.#draw();
  }

  #draw() {
    const { scene, last, isHinted } = this;
    const panes = scene.is_grid ? this.#panes() : undefined;
    /** @type {(decorate: Decorator) => Decorator} */
    const withLast = (decorate) => (button, cell) => {
      if (cell.bite && isHinted) decorate(button, cell);
      button.classList.toggle("last", button.disabled && cell.name === last);
    };
    draw(policyBar, scene, panes, withLast((button, cell) => showPolicy(button, cell, scene)));
    draw(exactBar, scene, panes, withLast(showTruth));
    if (panes) markWindow(panes);
    this.shade(...this.#pointed);
  }
}

// The keyboard, the pointer and the controls, each turned into an action.

import { exactBar, policyBar } from "./boards.js";
import { boardBox, hintBox, playerList, positionBox, sideList, slider } from "./controls.js";
import { element } from "./elements.js";
import { boards } from "./scene.js";
import { strip } from "./strip.js";

/**
 * @typedef {object} Actions
 * @property {(name: string | undefined) => void} point
 * @property {(name: string | undefined) => void} bite
 * @property {() => void} followPlayer
 * @property {() => void} nextMistake
 * @property {() => void} startAgain
 * @property {(text: string) => void} enterBoard
 * @property {(text: string) => void} enterPosition
 * @property {(side: string) => void} chooseSide
 * @property {(index: number) => void} choosePlayer
 * @property {(index: number) => void} chooseCheckpoint
 * @property {(isOn: boolean) => void} chooseHints
 */

/** Keys that are no shortcut, and go on with a position or a board. */
const TYPED = /^([\d,x^]|Backspace)$/;

/** Each way, as rows down and columns to the right. */
const WAYS = /** @type {const} */ ({ up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1] });
/** The pixels for which a finger must slide to move the window. */
const LEAST_SWIPE = 40;

/** @param {Actions} actions */
export function listen(actions) {
  boardBox.onEnter(actions.enterBoard);
  positionBox.onEnter(actions.enterPosition);
  sideList.onchange = () => actions.chooseSide(sideList.value);
  playerList.onchange = () => actions.choosePlayer(playerList.selectedIndex);
  slider.oninput = () => actions.chooseCheckpoint(slider.valueAsNumber);
  hintBox.onchange = () => actions.chooseHints(hintBox.checked);
  for (const bar of [policyBar, exactBar]) {
    listenToBar(bar, actions);
    listenToSwipes(bar);
  }
  listenToStrip();
  addEventListener("resize", () => boards?.resize());

  /** @type {(id: string, action: () => void) => () => void} */
  const button = (id, action) => {
    const found = element(id, HTMLButtonElement);
    found.onclick = action;
    return () => found.click();
  };
  const arrows = Object.entries(WAYS).flatMap(([way, [down, right]]) => [
    [`arrow${way}`, () => boards?.moveFocus(down, right)],
    [`shift+arrow${way}`, button(`window-${way}`, () => boards?.turnPage(down, right))],
  ]);
  listenToKeys({
    b: button("back", () => history.back()),
    f: button("forward", () => history.forward()),
    n: button("follow", actions.followPlayer),
    m: button("mistake", actions.nextMistake),
    r: button("restart", actions.startAgain),
    "[": () => actions.chooseCheckpoint(slider.valueAsNumber - 1),
    "]": () => actions.chooseCheckpoint(slider.valueAsNumber + 1),
    w: button("window-home", () => boards?.goToBites()),
    ...Object.fromEntries(arrows),
  });
}

/** @param {Record<string, () => void>} shortcuts By their keys' names, in lower case. */
function listenToKeys(shortcuts) {
  // A slider or a menu keeps the arrow keys only for someone who came to it by Tab.
  let hasTabbed = false;
  let lastBox = positionBox;
  addEventListener("pointerdown", () => {
    hasTabbed = false;
  });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    hasTabbed ||= key === "Tab";
    const box = [boardBox, positionBox].find(({ input }) => input === target);
    if (key === "Escape") {
      element("stop", HTMLButtonElement).click();
      box?.revert();
    }
    lastBox = box ?? lastBox;
    if (box || event.ctrlKey || event.metaKey || event.altKey) return;
    if (TYPED.test(key)) lastBox.input.focus();

    const isInControl = target === slider || target instanceof HTMLSelectElement;
    const name = key.toLowerCase();
    const shortcut = (event.shiftKey && shortcuts[`shift+${name}`]) || shortcuts[name];
    if (!shortcut || (hasTabbed && isInControl && key.startsWith("Arrow"))) return;
    event.preventDefault();
    shortcut();
  });
}

/**
 * @param {HTMLElement} bar
 * @param {Actions} actions
 */
function listenToBar(bar, { point, bite }) {
  const cellAt = (/** @type {Event} */ { target }) => (target instanceof Element ? target.closest("button") : null);
  let isFirstTap = false;
  bar.onpointerover = (event) => event.pointerType === "touch" || point(cellAt(event)?.dataset.bite);
  bar.onpointerleave = (event) => event.pointerType === "touch" || point(undefined);
  bar.addEventListener("focusin", (event) => cellAt(event)?.matches(":focus-visible") && point(cellAt(event)?.dataset.bite));
  bar.onpointerdown = (event) => {
    isFirstTap = event.pointerType === "touch" && !cellAt(event)?.matches(".pointed, .poison");
  };
  bar.onclick = (event) => {
    (isFirstTap ? point : bite)(cellAt(event)?.dataset.bite);
    isFirstTap = false;
  };
}

/**
 * Touches are claimed by their events. Under `touch-action` alone, a swipe ends in an unseen fling, which swallows the next tap.
 * @param {HTMLElement} bar
 */
function listenToSwipes(bar) {
  let start = { clientX: 0, clientY: 0 };
  bar.addEventListener("pointerdown", (event) => {
    start = event;
  });
  bar.addEventListener("touchmove", (event) => {
    const { clientX, clientY } = event.touches[0];
    const isSideways = event.touches.length === 1 && Math.abs(clientX - start.clientX) > Math.abs(clientY - start.clientY);
    if (isSideways && event.cancelable && boards?.hidesColumns()) event.preventDefault();
  });
  bar.onpointerup = ({ pointerType, clientX }) => {
    const distance = start.clientX - clientX;
    if (pointerType === "touch" && Math.abs(distance) >= LEAST_SWIPE) boards?.turnPage(0, Math.sign(distance));
  };
}

function listenToStrip() {
  strip.addEventListener("touchstart", (event) => event.preventDefault());
  strip.onpointerdown = (event) => {
    strip.setPointerCapture(event.pointerId);
    boards?.goToPointer(event);
  };
  strip.onpointermove = (event) => strip.hasPointerCapture(event.pointerId) && boards?.goToPointer(event);
}

// The history is the browser's own, and its steps are games. A step's view serves only its bookmark.

import { address, here } from "./address.js";

/** @import {Game} from "./game.js" */
/** @import {View} from "./view.js" */

/** How many steps the page's own history has behind this one, and how many in all. */
let depth = Number(history.state ?? 0);
let deepest = history.state === null ? 0 : Math.max(depth, Number(sessionStorage.getItem("deepest")));

/**
 * Adds a step, unless the game is the same.
 * @param {Game} game
 * @param {View} view
 */
export function addStep(game, view) {
  if (address(game, view) === address(here().game, view)) return;
  depth += 1;
  deepest = depth;
  history.pushState(depth, "", address(game, view));
}

/**
 * @param {Game} game
 * @param {View} view
 */
export function amendStep(game, view) {
  history.replaceState(depth, "", address(game, view));
  sessionStorage.setItem("deepest", `${deepest}`);
}

/** @returns {{back: boolean, forward: boolean}} Whether there is a step each way. */
export function ways() {
  return { back: depth > 0, forward: depth < deepest };
}

/** @param {(game: Game) => void} arrive It is given the game that Back or Forward has led to. */
export function onTravel(arrive) {
  addEventListener("popstate", () => {
    depth = Number(history.state ?? 0);
    deepest = Math.max(deepest, depth);
    arrive(here().game);
  });
}

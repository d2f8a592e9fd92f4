// An address holds a game and a view, so that a bookmark opens the same scene again.

/** @import {Game} from "./game.js" */
/** @import {View} from "./view.js" */

const KEYS = /** @type {const} */ ([
  "player",
  "name",
  "weights",
  "board",
  "home",
  "you",
  "against",
  "hints",
  "mistake",
  "of",
  "turn",
  "last",
  "iteration",
  "position",
]);

/** @returns {{game: Game, view: View}} */
export function here() {
  const query = new URLSearchParams(location.search);
  const { player, name, weights, iteration, hints, ...game } = /** @type {Game & View} */ (
    Object.fromEntries(KEYS.map((key) => [key, query.get(key) ?? ""]))
  );
  return { game, view: { player, name, weights, iteration, hints } };
}

/**
 * @param {Game} game
 * @param {View} view
 * @returns {string}
 */
export function address(game, view) {
  const values = { ...game, ...view, turn: game.turn === "first" ? "" : game.turn };
  const query = new URLSearchParams(KEYS.filter((key) => values[key]).map((key) => [key, values[key]]));
  return `?${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/");
}

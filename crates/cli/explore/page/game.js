// The game: where it stands, and which side is yours. It knows nothing of who is shown now.

import { Refusal } from "./server.js";

/** @import {Scene} from "./server.js" */

/**
 * What is not known yet, or does not apply, is empty.
 * @typedef {object} Game
 * @property {string} board The board that is drawn.
 * @property {string} home The board for the next game, if this one began at a position too large for it.
 * @property {string} position Empty for the whole board.
 * @property {string} turn The side to move. Empty is first.
 * @property {string} last The bite that led here.
 * @property {string} you Your side. Empty is both.
 * @property {string} against The player that last answered you, or else the one that you began against.
 * @property {string} mistake The number of the mistake at which it began.
 * @property {string} of Whose mistake that is.
 */

const SIDES = ["", "first", "second"];

/** @param {Game} game */
export function check({ you, turn }) {
  if (!SIDES.includes(you) || !SIDES.includes(turn)) {
    throw new Refusal("In an address, you and turn are first or second.");
  }
}

/**
 * @param {Game} game
 * @returns {string} The side to move.
 */
export function mover(game) {
  return game.turn || "first";
}

/**
 * @param {string} side
 * @returns {string}
 */
export function other(side) {
  return side === "first" ? "second" : "first";
}

/**
 * @param {Game} game
 * @returns {boolean}
 */
export function isPlayersTurn(game) {
  return game.you !== "" && game.you !== mover(game);
}

/**
 * The next game keeps your side and your board.
 * @param {Game} game
 * @param {Partial<Game>} [start]
 * @returns {Game}
 */
export function newGame({ board, home, you }, start) {
  const kept = { board: home || board, you: SIDES.includes(you) ? you : "" };
  return { ...kept, home: "", position: "", turn: "", last: "", against: "", mistake: "", of: "", ...start };
}

/**
 * @param {Game} game
 * @param {string} bite
 * @param {string} leaves
 * @param {string} player The one that is shown.
 * @returns {Game}
 */
export function after(game, bite, leaves, player) {
  const isNewOpponent = game.you && (isPlayersTurn(game) || !game.against);
  return { ...game, position: leaves, last: bite, turn: other(mover(game)), against: isNewOpponent ? player : game.against };
}

/**
 * The game as the server writes it, with nothing left to a default that might change.
 * @param {Game} game
 * @param {Scene} scene
 * @returns {Game}
 */
export function spelledOut(game, scene) {
  const home = game.home || (scene.grown_from ?? "");
  return { ...game, board: scene.board_key, home, position: game.position && scene.position };
}

/**
 * @param {Game} game
 * @param {string} owner
 * @returns {number} How many of that owner's mistakes have been shown.
 */
export function mistakesSeen({ mistake, of }, owner) {
  return of === owner && /^\d+$/.test(mistake) ? Number(mistake) : 0;
}

// What the page says.

import { mover, other } from "./address.js";

/** @import {Place} from "./address.js" */
/** @import {Mistakes, Scene, Step} from "./server.js" */

/**
 * Whose turn it is, or who has won.
 * @param {Place} place
 * @param {Scene} scene
 * @returns {string}
 */
export function turn(place, scene) {
  const side = mover(place);
  const last = place.last ? `The last bite was ${place.last}. ` : "";
  if (!scene.is_over) {
    if (!place.you) return `${last}The ${side} player is to move.`;
    return last + (side === place.you ? "Your turn." : `${place.name} is to move.`);
  }
  const fate = scene.rows[0]?.[0].poison ? "only the poison left" : "no move left";
  if (!place.you) return `${last}The ${other(side)} player wins: the ${side} has ${fate}.`;
  return last + (side === place.you ? `You lose: you have ${fate}.` : `You win! ${place.name} has ${fate}.`);
}

/**
 * The truth, and the player's choice beside it.
 * @param {Scene} scene
 * @returns {string}
 */
export function verdict({ outcome, is_over: isOver, bite, rows }) {
  if (isOver) return "";
  const winning = rows.flat().filter((cell) => cell.bite?.wins);
  const where = winning.length > 0 ? `, at ${winning.map(({ name }) => name).join(" or ")}` : "";
  const truth = {
    win: `Won for the side to move${where}.`,
    loss: "Lost for the side to move: every bite has an answer.",
  }[outcome ?? ""];
  const wins = rows.flat().find(({ name }) => name === bite)?.bite?.wins;
  let choice = `The player tries ${bite}.`;
  if (bite === null) choice = "The player would need longer than this page waits, so bite for it.";
  else if (outcome === "win" && wins !== null) choice = `The player's ${bite} is ${wins ? "right" : "a mistake"}.`;
  return `${truth ?? "Too large to solve here."} ${choice}`;
}

/**
 * @param {Scene} scene
 * @param {string} name
 * @param {Step} step
 * @param {number} eaten
 * @returns {string}
 */
export function meal(scene, name, step, eaten) {
  return `${name} eats ${eaten} ${scene.is_bar ? "cell" : "element"}${eaten === 1 ? "" : "s"} and leaves ${step.leaves}.`;
}

/**
 * @param {Step} step
 * @returns {string}
 */
export function consequence({ wins, answer }) {
  if (wins) return "It wins, since that is lost for the other side.";
  if (answer) return `It loses to the answer ${answer.bite}, which leaves ${answer.leaves}.`;
  return wins === null ? "That is too large to solve here." : "It loses, but the answer is too large to find here.";
}

/**
 * @param {Mistakes} mistakes
 * @param {number} index
 * @param {boolean} hasWrapped
 * @returns {string}
 */
export function mistake({ board, count, won_positions: won, written }, index, hasWrapped) {
  if (count === 0) return `No mistake in the ${won} won positions of ${board}.`;
  const listed = written.length < count ? ` Only the ${written.length} smallest are listed.` : "";
  const wrapped = hasWrapped ? " That was the end of the list, and this is its start again." : "";
  return `Mistake ${index + 1} of ${count} on ${board}, the smallest first.${listed}${wrapped}`;
}

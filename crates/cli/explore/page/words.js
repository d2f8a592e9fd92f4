// What the page says.

import { mover, other } from "./game.js";

/** @import {Game} from "./game.js" */
/** @import {Mistakes, Progress, Scene, Step} from "./server.js" */
/** @import {View} from "./view.js" */

export const POISON = "That is the poison: whoever eats it loses.";
export const NO_BITE = "The player would need longer than this page waits, so bite for it.";

/**
 * @param {Scene} scene
 * @returns {string}
 */
export function rules(scene) {
  return `Two players take turns. ${scene.rules.replace(/\bX\b/, "☠")}`;
}

/**
 * @param {View} view
 * @returns {string} Its player, and for a network the checkpoint.
 */
export function player({ name, iteration, weights }) {
  return weights ? `${name} at iteration ${iteration}` : name;
}

/**
 * Whose turn it is, or who has won.
 * @param {Scene} scene
 * @param {Game} game
 * @param {View} view
 * @returns {string}
 */
export function turn(scene, game, { name }) {
  const side = mover(game);
  const last = game.last ? `The last bite was ${game.last}. ` : "";
  if (!scene.is_over) {
    if (!game.you) return `${last}The ${side} player is to move.`;
    if (side === game.you) return `${last}Your turn.`;
    return `${last}${name} is to move${scene.bite === null ? ", but cannot solve this in time. Bite for it" : ""}.`;
  }
  const fate = scene.rows[0]?.[0].poison ? "only the poison left" : "no move left";
  if (!game.you) return `${last}The ${other(side)} player wins: the ${side} has ${fate}.`;
  return last + (side === game.you ? `You lose: you have ${fate}.` : `You win! ${game.against || "The other side"} has ${fate}.`);
}

/**
 * @param {Scene} scene
 * @returns {boolean}
 */
function hasUnsolvedBite({ rows }) {
  return rows.flat().some((cell) => cell.bite?.wins === null);
}

/**
 * What the marks on the boards mean.
 * @param {Scene} scene
 * @param {boolean} hasPolicy
 * @returns {string}
 */
export function key(scene, hasPolicy) {
  const numbers = hasPolicy ? "A number is the player's percent for that bite. " : "";
  const unsolved = hasUnsolvedBite(scene) ? ", and ? one that is too large to solve here" : "";
  return `${numbers}The player's choice has a ring. ✓ marks a bite that wins${unsolved}.`;
}

/**
 * The truth, and the player's choice beside it.
 * @param {Scene} scene
 * @returns {string}
 */
export function verdict(scene) {
  const { outcome, is_over: isOver, bite, rows } = scene;
  if (isOver) return "";
  const winning = rows.flat().filter((cell) => cell.bite?.wins);
  const more = hasUnsolvedBite(scene) ? " and perhaps elsewhere" : "";
  const where = winning.length > 0 ? `, at ${winning.map(({ name }) => name).join(" or ")}${more}` : "";
  const truth = {
    win: `Won for the side to move${where}.`,
    loss: "Lost for the side to move: every bite has an answer.",
  }[outcome ?? ""];
  const wins = rows.flat().find(({ name }) => name === bite)?.bite?.wins;
  let choice = `The player tries ${bite}.`;
  if (bite === null) choice = NO_BITE;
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
 * What is said while no bite is pointed at.
 * @param {Scene} scene
 * @param {boolean} isHinted
 * @returns {string}
 */
export function advice(scene, isHinted) {
  if (scene.is_over) return "The game is over. New game starts another.";
  return `Point at a bite to see what it eats${isHinted ? ", and why it wins or loses" : ""}. Click it, or tap it twice, to bite.`;
}

/**
 * @param {View} view
 * @returns {string}
 */
export function renumbered({ name, iteration }) {
  return `This older address names its player by number. It now opens ${name}, at iteration ${iteration}.`;
}

/**
 * @param {Game} game
 * @returns {string}
 */
export function boardGivenUp({ board }) {
  return `The board ${board} could not be played, so this game is on another.`;
}

/**
 * @param {Progress} steps
 * @returns {string} The last has a bar of its own, and so needs no percent.
 */
export function work(steps) {
  const outer = steps.slice(0, -1).map(({ name, share }) => `${name} (${Math.floor(100 * (share ?? 0))}%), `);
  return steps.length > 0 ? `Working: ${outer.join("")}${steps[steps.length - 1].name}…` : "Working…";
}

/**
 * It names the checkpoint, and so stays true when another is shown.
 * @param {Mistakes} mistakes
 * @param {View} view
 * @param {number} index
 * @param {boolean} hasWrapped
 * @returns {string}
 */
export function mistake({ board, count, won_positions: won, written }, view, index, hasWrapped) {
  if (count === 0) return `${player(view)} makes no mistake in the ${won} won positions of ${board}.`;
  const listed = written.length < count ? ` Only the ${written.length} smallest are listed.` : "";
  const wrapped = hasWrapped ? " That was the end of the list, and this is its start again." : "";
  return `Mistake ${index + 1} of ${count} by ${player(view)} on ${board}, the smallest first.${listed}${wrapped}`;
}

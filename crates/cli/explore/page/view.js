// The view: which player is shown, at which checkpoint, and whether with hints.

/** @import {Player, Scene} from "./server.js" */

/**
 * What is not known yet is empty.
 * @typedef {object} View
 * @property {string} name
 * @property {string} player Older addresses have a number, and no name.
 * @property {string} iteration
 * @property {string} weights The network's fingerprint.
 * @property {string} hints Empty, or off.
 */

/** A view that cannot be honoured, and the nearest that can. */
export class Unhonoured extends Error {
  /**
   * @param {string} cause
   * @param {string} offer
   * @param {View} instead
   */
  constructor(cause, offer, instead) {
    super(cause);
    this.offer = offer;
    this.instead = instead;
  }
}

/** The checkpoint at which each player was last seen. @type {Map<string, string>} */
const lastSeen = new Map();

/**
 * @param {View} view
 * @param {Player[]} players
 * @returns {Player | undefined}
 */
export function playerOf(view, players) {
  return players.find(({ name }) => name === view.name);
}

/**
 * @param {Player | undefined} player
 * @returns {string[]}
 */
export function iterationsOf(player) {
  return player?.checkpoints.map(({ iteration }) => `${iteration}`) ?? [];
}

/**
 * Spells out the player and the checkpoint. It throws rather than open any other.
 * @param {View} view
 * @param {Player[]} players
 * @returns {View}
 */
export function resolve(view, players) {
  const player = view.name ? playerOf(view, players) : players[Number(view.player)];
  if (!player) {
    const names = players.map(({ name }) => name);
    const cause = `This address is of the player ${view.name || view.player}, but the server has only ${names.join(", ")}.`;
    throw new Unhonoured(cause, `Open ${names[0]}`, withPlayer(view, players[0]));
  }
  const iterations = iterationsOf(player);
  if (iterations.length === 0) throw new Error(`The checkpoints of ${player.name} are no longer there.`);
  const meansLatest = !view.iteration || (!view.name && view.iteration === "0");
  const iteration = meansLatest ? iterations[iterations.length - 1] : view.iteration;
  if (!iterations.includes(iteration)) {
    const cause = `${player.name} has no checkpoint of iteration ${iteration}. A run deletes some of them as it trains.`;
    throw new Unhonoured(cause, "Open the latest", atIteration(view, ""));
  }
  lastSeen.set(player.name, iteration);
  return { ...view, player: "", name: player.name, iteration };
}

/**
 * Adds the scene's weights. It throws if the view was of others.
 * @param {View} view
 * @param {Scene} scene
 * @returns {View}
 */
export function withWeights(view, { weights }) {
  if (!view.weights || view.weights === weights) return { ...view, weights: weights ?? "" };
  const cause = `This address is of other weights than ${view.name} now has at iteration ${view.iteration}.`;
  throw new Unhonoured(cause, "Open the present ones", { ...view, weights: "" });
}

/**
 * Another player: where it was last seen, or else at the same iteration, or else at its latest.
 * @param {View} view
 * @param {Player} player
 * @returns {View}
 */
export function withPlayer(view, player) {
  const wanted = [lastSeen.get(player.name) ?? "", view.iteration];
  const iteration = wanted.find((iteration) => iterationsOf(player).includes(iteration)) ?? "";
  return { ...atIteration(view, iteration), player: "", name: player.name };
}

/**
 * @param {View} view
 * @param {string} iteration
 * @returns {View}
 */
export function atIteration(view, iteration) {
  return { ...view, iteration, weights: "" };
}

/**
 * @param {View} view
 * @returns {string} A name for its checkpoint.
 */
export function checkpointOf({ name, iteration }) {
  return `${name}/${iteration}`;
}

/**
 * @param {View} view
 * @returns {boolean}
 */
export function hasHints(view) {
  return view.hints !== "off";
}

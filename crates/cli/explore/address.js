// The page is a function of its address, so a bookmark or a step of the history is the whole state.

/** @import {Player} from "./server.js" */

/**
 * A key that the address lacks is empty. Older addresses have a `player`'s number, and no `name`.
 * @typedef {Record<typeof KEYS[number], string>} Place
 */
const KEYS = /** @type {const} */ ([
  "player",
  "name",
  "weights",
  "board",
  "you",
  "hints",
  "mistake",
  "turn",
  "last",
  "iteration",
  "position",
]);

/** An address that cannot be honoured, and the nearest that can. */
export class Unhonoured extends Error {
  /**
   * @param {string} cause
   * @param {string} offer
   * @param {Place} instead
   */
  constructor(cause, offer, instead) {
    super(cause);
    this.offer = offer;
    this.instead = instead;
  }
}

/** @returns {Place} */
export function here() {
  const asked = new URLSearchParams(location.search);
  return /** @type {Place} */ (Object.fromEntries(KEYS.map((key) => [key, asked.get(key) ?? ""])));
}

/**
 * @param {Place} place
 * @returns {string}
 */
export function address(place) {
  const keys = KEYS.filter((key) => place[key] && !(key === "turn" && place.turn === "first"));
  const query = new URLSearchParams(keys.map((key) => [key, place[key]]));
  return `?${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/");
}

/**
 * Spells out the player and the checkpoint of an address. It throws rather than open any other.
 * @param {Place} place
 * @param {Player[]} players
 * @returns {[Place, Player]}
 */
export function resolve(place, players) {
  const player = place.name ? players.find(({ name }) => name === place.name) : players[Number(place.player)];
  if (!player) {
    const names = players.map(({ name }) => name).join(", ");
    throw new Error(`This address is of the player ${place.name || place.player}, but the server has only ${names}.`);
  }
  const iterations = player.checkpoints.map(({ iteration }) => `${iteration}`);
  const meansLatest = !place.iteration || (!place.name && place.iteration === "0");
  const iteration = meansLatest ? iterations[iterations.length - 1] : place.iteration;
  if (!iterations.includes(iteration)) {
    const cause = `This address is of iteration ${iteration}, and the server has no such checkpoint of ${player.name}.`;
    throw new Unhonoured(cause, "Open the latest", { ...place, iteration: "", weights: "" });
  }
  if (![place.you, place.turn].every((side) => ["", "first", "second"].includes(side))) {
    throw new Error("In an address, you and turn are first or second.");
  }
  return [{ ...place, player: "", name: player.name, iteration }, player];
}

/**
 * @param {Place} place
 * @returns {string} The side to move.
 */
export function mover(place) {
  return place.turn || "first";
}

/**
 * @param {string} side
 * @returns {string}
 */
export function other(side) {
  return side === "first" ? "second" : "first";
}

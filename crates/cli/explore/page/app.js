// The page shows one game through one view. Each action changes one of the two, and only a change
// of the game is a step of the history.

import { here } from "./address.js";
import { cellOf } from "./cells.js";
import { boardBox, positionBox, showControls, showWays } from "./controls.js";
import { say } from "./elements.js";
import { after, check, isPlayersTurn, mistakesSeen, newGame, spelledOut } from "./game.js";
import { addStep, amendStep, onTravel, ways } from "./history.js";
import { listen } from "./input.js";
import { askWithProgress } from "./progress.js";
import { explain, showRefusal, showScene, showWaiting } from "./scene.js";
import { ask, messageOf, Refusal } from "./server.js";
import { atIteration, checkpointOf, iterationsOf, playerOf, resolve, Unhonoured, withPlayer, withWeights } from "./view.js";
import * as words from "./words.js";

/** @import {Game} from "./game.js" */
/** @import {Mistakes, Player, Scene} from "./server.js" */
/** @import {View} from "./view.js" */

/**
 * @typedef {object} Manner How a game is opened.
 * @property {string} [remark] What to say beside it.
 * @property {boolean} [isRenewedIfOver]
 * @property {string[]} [otherBoards] Those to try in turn, if its own is refused.
 */

/** Milliseconds for which a bite is shown before the player answers it. */
const PAUSE = 600;

let { game, view } = here();
/** @type {Player[]} */
let players = [];
/** The scene of this game and view: nothing while it is on its way, or if it was refused. @type {Scene | undefined} */
let scene;
/** It ends the work for a game and a view, once either is left. */
let visit = new AbortController();
let isSearching = false;
let lastGoodBoard = "";
/** What is said beside this game, through any view. */
let gameRemark = "";

/**
 * Changes the game, in a step that Back undoes.
 * @param {Game} next
 * @param {Manner} [manner]
 */
function play(next, manner) {
  addStep(next, view);
  open(next, view, manner);
}

/**
 * Changes the view, and leaves the game and the history as they are.
 * @param {View} next
 */
function look(next) {
  open(game, next, { remark: gameRemark });
}

/**
 * @param {Game} nextGame
 * @param {View} nextView
 * @param {Manner} [manner]
 */
async function open(nextGame, nextView, { remark = "", isRenewedIfOver = false, otherBoards = [] } = {}) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  showWaiting(nextGame === game ? remark : "");
  [game, view, scene, gameRemark] = [nextGame, nextView, undefined, remark];
  show();
  try {
    const found = await load(signal);
    if (isRenewedIfOver && found.is_over) return void open(newGame(game), view);
    [view, game, scene] = [withWeights(view, found), spelledOut(game, found), found];
    lastGoodBoard = game.home || game.board;
    say("notice", nextView.player && !nextView.name ? words.renumbered(view) : remark);
    if (isPlayersTurn(game)) setTimeout(() => signal.aborted || answer(found), PAUSE);
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Refusal && otherBoards.length > 0) {
      const [board, ...rest] = otherBoards;
      return void open({ ...game, board }, view, { remark: remark || words.boardGivenUp(game), otherBoards: rest });
    }
    refuse(error);
  }
  show();
  for (const box of [boardBox, positionBox]) box.answered();
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Scene>}
 */
async function load(signal) {
  // The server may have been started again, with other players.
  players = await ask("players", {}, signal);
  view = resolve(view, players);
  check(game);
  if (!game.board) game = { ...game, board: playerOf(view, players)?.board_key ?? "" };
  // An older address does not say whose mistake it is at.
  if (game.mistake && !game.of) game = { ...game, of: checkpointOf(view) };
  show();
  const { name, iteration } = view;
  return askWithProgress("scene", { name, iteration, board: game.board, position: game.position }, signal);
}

/** Brings the address and the page up to date. */
function show() {
  amendStep(game, view);
  showWays(ways());
  showControls({ ...game, position: scene?.position ?? game.position }, view, players);
  if (scene) showScene(scene, game, view);
}

/** @param {unknown} error */
function refuse(error) {
  if (error instanceof Unhonoured) showRefusal(error.message, error.offer, () => look(error.instead));
  else if (error instanceof Refusal) showRefusal(error.message, "Start again", startAgain);
  else showRefusal(messageOf(error), "Try again", () => look(view));
}

/**
 * The player's answer belongs to the same step of the history as your bite.
 * @param {Scene} scene
 */
function answer(scene) {
  const cell = cellOf(scene, scene.bite);
  if (cell?.bite) open(after(game, cell.name, cell.bite.leaves, words.player(view)), view);
}

/** @param {string | undefined} name */
function bite(name) {
  // You bite for a player that has found no bite.
  if (!scene || (isPlayersTurn(game) && scene.bite !== null)) return;
  const cell = cellOf(scene, name);
  if (cell?.poison) say("notice", words.POISON);
  if (cell?.bite) play(after(game, cell.name, cell.bite.leaves, words.player(view)));
}

function followPlayer() {
  if (scene?.bite === null && !scene.is_over) say("notice", words.NO_BITE);
  else bite(scene?.bite ?? undefined);
}

function startAgain() {
  const next = newGame(game);
  // With no board, a player is on its own.
  const [, ...otherBoards] = new Set([next.board, lastGoodBoard, ""]);
  play(next, { otherBoards });
}

async function nextMistake() {
  if (!scene || isSearching) return;
  const { signal } = visit;
  const { name, iteration } = view;
  isSearching = true;
  try {
    /** @type {Mistakes} */
    const mistakes = await askWithProgress("mistakes", { name, iteration, board: newGame(game).board }, signal);
    const seen = mistakesSeen(game, checkpointOf(view));
    const index = seen % mistakes.written.length;
    const remark = words.mistake(mistakes, view, index, seen > index);
    const start = { position: mistakes.written[index], turn: game.you, mistake: `${index + 1}`, of: checkpointOf(view) };
    if (mistakes.count === 0) say("notice", remark);
    else play(newGame(game, start), { remark });
  } catch (error) {
    if (!signal.aborted) say("notice", messageOf(error));
  } finally {
    isSearching = false;
  }
}

listen({
  bite,
  followPlayer,
  nextMistake,
  startAgain,
  point: (name) => scene && explain(scene, view, name),
  enterBoard: (board) => play(newGame(game, { board })),
  enterPosition: (position) => (position === scene?.position ? positionBox.answered() : play(newGame(game, { position }))),
  // A game that is over keeps its winner.
  chooseSide: (you) => play({ ...game, you }, { isRenewedIfOver: you !== "" }),
  choosePlayer: (index) => look(withPlayer(view, players[index])),
  chooseCheckpoint: (index) => {
    const iteration = iterationsOf(playerOf(view, players))[index];
    if (iteration) look(atIteration(view, iteration));
  },
  chooseHints: (isOn) => {
    view = { ...view, hints: isOn ? "" : "off" };
    show();
  },
});
onTravel((visited) => open(visited, view));
open(game, view);

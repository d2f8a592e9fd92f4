// Showing a scene, or why there is none.

import { Boards } from "./boards.js";
import { cellOf, eatenBy } from "./cells.js";
import { element, say } from "./elements.js";
import { ask } from "./server.js";
import { hasHints } from "./view.js";
import * as words from "./words.js";

/** @import {Game} from "./game.js" */
/** @import {Scene} from "./server.js" */
/** @import {View} from "./view.js" */

const [area, why] = ["scene", "why"].map((id) => element(id, HTMLElement));
const wayOut = element("way-out", HTMLButtonElement);

/** It ends the question about a cell, once that is no longer pointed at. */
let pointing = new AbortController();
/** What is drawn, unless the scene was refused. @type {Boards | undefined} */
export let boards;

/** @param {string} remark What still holds meanwhile. */
export function showWaiting(remark) {
  pointing.abort();
  area.ariaBusy = "true";
  wayOut.hidden = true;
  say("notice", remark);
}

/**
 * @param {string} cause
 * @param {string} offer
 * @param {() => void} accept
 */
export function showRefusal(cause, offer, accept) {
  Object.assign(area, { hidden: true, ariaBusy: "false" });
  boards = undefined;
  for (const id of ["turn", "verdict", "why", "policy", "exact"]) say(id, "");
  say("notice", cause);
  Object.assign(wayOut, { textContent: offer, onclick: accept, hidden: false });
}

/**
 * @param {Scene} scene
 * @param {Game} game
 * @param {View} view
 */
export function showScene(scene, game, view) {
  const isHinted = hasHints(view);
  const hasPolicy = scene.rows.flat().some((cell) => typeof cell.bite?.share === "number");
  Object.assign(area, { hidden: false, ariaBusy: "false", className: isHinted ? "" : "unhinted" });
  say("rules", words.rules(scene));
  say("notation", scene.notation);
  say("turn", words.turn(scene, game, view));
  say("verdict", words.verdict(scene));
  say("policy-title", hasPolicy ? "The player's policy" : "The player's choice");
  say("key", words.key(scene, hasPolicy));
  element("misshapen", HTMLElement).hidden = !scene.has_misshapen_scores;
  boards = new Boards(scene, game.last, isHinted);
  explain(scene, view, undefined);
}

/**
 * Explains a bite or, with none, the position.
 * @param {Scene} scene
 * @param {View} view
 * @param {string | undefined} name
 */
export async function explain(scene, view, name) {
  pointing.abort();
  pointing = new AbortController();
  const isHinted = hasHints(view);
  const step = cellOf(scene, name)?.bite;
  const answer = isHinted ? step?.answer : undefined;
  boards?.shade(step ? name : undefined, answer?.bite);
  let lost = scene.outcome === "loss" && !scene.is_over ? scene.position : undefined;
  if (name && step) {
    say("why", words.meal(scene, name, step, eatenBy(scene, name).size));
    if (isHinted) add(words.consequence(step));
    lost = step.wins ? step.leaves : answer?.leaves;
  } else {
    say("why", words.advice(scene, isHinted));
  }
  if (!lost || !scene.is_bar || !isHinted) return;
  /** @type {string | null} */
  const family = await ask("family", { position: lost }, pointing.signal).catch(() => null);
  if (family) add(`${step ? "That" : "This position"} is ${family}.`);
}

/** @param {string} sentence More of the explanation. */
function add(sentence) {
  say("why", `${why.textContent} ${sentence}`);
}

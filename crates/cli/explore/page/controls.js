// Showing a game and a view in the controls, without spoiling what is being typed.

import { element, say } from "./elements.js";
import { hasHints, iterationsOf, playerOf } from "./view.js";

/** @import {Game} from "./game.js" */
/** @import {Player} from "./server.js" */
/** @import {View} from "./view.js" */

export const [playerList, sideList] = ["player", "you"].map((id) => element(id, HTMLSelectElement));
export const [slider, hintBox] = ["stage", "hints"].map((id) => element(id, HTMLInputElement));

/** A box whose text belongs to the typist until it is entered or left, and then to the game. */
class TextBox {
  /** The game's text. */
  text = "";
  isEdited = false;
  isAwaitingAnswer = false;

  /** @param {string} id */
  constructor(id) {
    this.input = element(id, HTMLInputElement);
    this.input.oninput = () => {
      this.isEdited = true;
    };
  }

  /** @param {(text: string) => void} action */
  onEnter(action) {
    const enter = (/** @type {boolean} */ isAwaitingAnswer) => {
      Object.assign(this, { isEdited: false, isAwaitingAnswer });
      action(this.input.value.trim());
    };
    this.input.form?.addEventListener("submit", (event) => {
      event.preventDefault();
      enter(true);
    });
    this.input.onblur = () => {
      // A box is still the active element while the typist is in another window.
      if (this.isEdited && document.activeElement !== this.input) enter(false);
    };
  }

  /** @param {string} text */
  show(text) {
    const { input } = this;
    this.text = text;
    if (this.isEdited || input.value === text) return;
    // Whoever has just come here by Tab is about to type over it all.
    const isSelected = document.activeElement === input && input.selectionStart === 0 && input.selectionEnd === input.value.length;
    input.value = text;
    if (isSelected) input.select();
  }

  /** Drops what has been typed. */
  revert() {
    this.isEdited = false;
    this.show(this.text);
  }

  /** Gives the keyboard back to the game, unless the typist has gone on. */
  answered() {
    if (this.isAwaitingAnswer && !this.isEdited) this.input.blur();
    this.isAwaitingAnswer = false;
  }
}

export const [boardBox, positionBox] = ["board", "position"].map((id) => new TextBox(id));

/**
 * @param {Game} game
 * @param {View} view
 * @param {Player[]} players
 */
export function showControls(game, view, players) {
  const option = (/** @type {Player} */ { name, board, network, supervised }) =>
    new Option(`${name}${network ? `, ${board}` : ""}${supervised ? " (supervised)" : ""}`, name);
  playerList.replaceChildren(...players.map(option));
  playerList.value = view.name;

  const player = playerOf(view, players);
  const iterations = iterationsOf(player);
  element("stages", HTMLElement).hidden = !player?.network || !iterations.includes(view.iteration);
  Object.assign(slider, { max: iterations.length - 1, disabled: iterations.length === 1 });
  slider.value = `${iterations.indexOf(view.iteration)}`;
  say("iteration", view.iteration);
  hintBox.checked = hasHints(view);

  boardBox.show(game.board);
  positionBox.show(game.position);
  sideList.value = game.you;
}

/** @param {{back: boolean, forward: boolean}} ways */
export function showWays(ways) {
  for (const [id, isOpen] of Object.entries(ways)) element(id, HTMLButtonElement).disabled = !isOpen;
}

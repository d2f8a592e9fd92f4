// The address holds the player, the checkpoint and the position, so the browser's history is the game's.

/** @typedef {[number, number]} Bite */
/** @typedef {{name: string, rows: number, cols: number, supervised: boolean, checkpoints: {iteration: number}[]}} Player */
/** @typedef {{position: number[], outcome: string, winning_bites: Bite[], bite: Bite, policy: [Bite, number][]}} View */
/** @typedef {{count: number, won_positions: number, smallest: number[][]}} Mistakes */
/** @typedef {{player: number, iteration: number, position: string}} Place */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

const playerList = element("player", HTMLSelectElement);
const stageSlider = element("stage", HTMLInputElement);
const positionBox = element("position", HTMLInputElement);
const notice = element("notice", HTMLElement);

/** @type {Player[]} */
const players = await (await fetch("api/players")).json();
/** @type {View | undefined} */
let shown;
/** How many steps the page's own history has behind this one, and how many in all. */
let depth = Number(history.state ?? 0);
let deepest = depth;

/**
 * @param {Place} place
 * @returns {string}
 */
function address({ player, iteration, position }) {
  return `?player=${player}&iteration=${iteration}&position=${encodeURIComponent(position).replaceAll("%2C", ",")}`;
}

/** @returns {Place} */
function here() {
  const asked = new URLSearchParams(location.search);
  const player = Math.max(0, players.indexOf(players[Number(asked.get("player"))]));
  const { rows, cols, checkpoints } = players[player];
  const stage = checkpoints.find((stage) => `${stage.iteration}` === asked.get("iteration"));
  const { iteration } = stage ?? checkpoints[checkpoints.length - 1];
  return { player, iteration, position: asked.get("position") || `${rows}x${cols}` };
}

/**
 * @template T
 * @param {string} question
 * @returns {Promise<T | undefined>} Nothing if it failed, or if the page has moved on since.
 */
async function ask(question) {
  const asked = address(here());
  try {
    const response = await fetch(`api/${question}${asked}`);
    if (!response.ok) throw new Error(await response.text());
    const answer = await response.json();
    return asked === address(here()) ? answer : undefined;
  } catch (error) {
    notice.textContent = error instanceof Error ? error.message : `${error}`;
    return undefined;
  }
}

/**
 * @param {Partial<Place>} change
 * @returns {Promise<void>}
 */
function go(change) {
  const target = address({ ...here(), ...change });
  if (change.position === undefined) {
    history.replaceState(depth, "", target);
  } else {
    depth += 1;
    deepest = depth;
    history.pushState(depth, "", target);
  }
  return refresh();
}

/** @param {Bite} bite */
function take([row, col]) {
  if (!shown) return;
  const left = shown.position.map((length, index) => (index + 1 < row ? length : Math.min(length, col - 1)));
  if (left[0] === 0) notice.textContent = "That is the poison: whoever eats it loses.";
  else go({ position: left.filter((length) => length > 0).join(",") });
}

/**
 * @param {string} id
 * @param {View} view
 * @param {(cell: HTMLButtonElement, name: string) => void} decorate
 */
function drawBar(id, view, decorate) {
  const bar = element(id, HTMLElement);
  const { rows, cols } = players[here().player];
  const hadFocus = bar.contains(document.activeElement);
  bar.style.setProperty("--cols", `${cols}`);
  bar.replaceChildren();
  for (let row = 0; row <= rows; row++) {
    for (let col = 0; col <= cols; col++) {
      if (row === 0 || col === 0) {
        bar.appendChild(document.createElement("span")).textContent = `${row + col || ""}`;
        continue;
      }
      const cell = bar.appendChild(document.createElement("button"));
      const name = `${row},${col}`;
      cell.dataset.bite = name;
      cell.ariaLabel = `bite ${name}`;
      cell.disabled = col > (view.position[row - 1] ?? 0);
      cell.tabIndex = name === "1,1" ? 0 : -1;
      cell.onclick = () => take([row, col]);
      if (name === "1,1") Object.assign(cell, { className: "poison", textContent: "☠" });
      else if (!cell.disabled) decorate(cell, name);
    }
  }
  if (hadFocus) bar.querySelector("button")?.focus();
}

/**
 * @param {View} view
 * @returns {string}
 */
function verdict({ outcome, bite, winning_bites: winning }) {
  if (`${bite}` === "1,1") return "Only the poison is left: the player to move has lost.";
  if (outcome === "loss") return `Lost for the player to move. The player tries ${bite}.`;
  if (winning.map(String).includes(`${bite}`)) return `Won for the player to move. The player's ${bite} is right.`;
  return `Won for the player to move, at ${winning.join(" or ")}. The player's ${bite} is a mistake.`;
}

async function refresh() {
  const { player, iteration, position } = here();
  const stages = players[player].checkpoints.map((stage) => stage.iteration);
  playerList.selectedIndex = player;
  Object.assign(stageSlider, { max: stages.length - 1, disabled: stages.length === 1 });
  stageSlider.value = `${stages.indexOf(iteration)}`;
  element("iteration", HTMLElement).textContent = `${iteration}`;
  element("back", HTMLButtonElement).disabled = depth === 0;
  element("forward", HTMLButtonElement).disabled = depth === deepest;
  positionBox.value = position;
  notice.textContent = "";

  /** @type {View | undefined} */
  const view = await ask("view");
  if (!view) return;
  shown = view;
  const policy = new Map(view.policy.map(([bite, share]) => [`${bite}`, share]));
  drawBar("policy", view, (cell, name) => {
    const share = policy.get(name) ?? 0;
    // The root makes small shares visible.
    cell.style.setProperty("--heat", `${Math.sqrt(share)}`);
    cell.textContent = `${Math.round(100 * share) || ""}`;
    cell.ariaLabel += `, ${Math.round(100 * share)} percent`;
    cell.classList.toggle("hot", share > 0.2);
    cell.classList.toggle("chosen", name === `${view.bite}`);
  });
  drawBar("exact", view, (cell, name) => {
    if (!view.winning_bites.map(String).includes(name)) return;
    Object.assign(cell, { className: "winning", textContent: "✓", ariaLabel: `bite ${name}, wins` });
  });
  element("verdict", HTMLElement).textContent = verdict(view);
}

async function nextMistake() {
  notice.textContent = "Looking at every position…";
  /** @type {Mistakes | undefined} */
  const mistakes = await ask("mistakes");
  if (!mistakes) return;
  const { count, won_positions: won, smallest } = mistakes;
  const next = (smallest.map(String).indexOf(`${shown?.position}`) + 1) % smallest.length;
  if (count > 0) await go({ position: `${smallest[next]}` });
  notice.textContent =
    count > 0 ? `Mistake ${next + 1} of ${count}, the smallest first.` : `No mistake in ${won} won positions.`;
}

/** @param {number} index */
function showStage(index) {
  const stage = players[here().player].checkpoints[index];
  if (stage) go({ iteration: stage.iteration });
}

/** @param {Bite} step */
function moveFocus([down, right]) {
  const focused = document.activeElement instanceof HTMLElement ? document.activeElement : undefined;
  const bar = focused?.closest(".bar") ?? element("policy", HTMLElement);
  const [row, col] = (focused?.dataset.bite ?? "1,1").split(",").map(Number);
  const cell = bar.querySelector(`[data-bite="${row + down},${col + right}"]`);
  if (cell instanceof HTMLElement) cell.focus();
}

/** @type {Record<string, () => unknown>} */
const keys = {
  ArrowUp: () => moveFocus([-1, 0]),
  ArrowDown: () => moveFocus([1, 0]),
  ArrowLeft: () => moveFocus([0, -1]),
  ArrowRight: () => moveFocus([0, 1]),
  "[": () => showStage(stageSlider.valueAsNumber - 1),
  "]": () => showStage(stageSlider.valueAsNumber + 1),
};
/** @type {[string, string, () => unknown][]} */
const buttons = [
  ["back", "b", () => history.back()],
  ["forward", "f", () => history.forward()],
  ["follow", "n", () => shown && take(shown.bite)],
  ["mistake", "m", nextMistake],
  ["restart", "r", () => go({ position: "" })],
];
for (const [id, key, action] of buttons) {
  const button = element(id, HTMLButtonElement);
  button.onclick = action;
  keys[key] = () => button.click();
}

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("popstate", () => {
  depth = Number(history.state ?? 0);
  deepest = Math.max(deepest, depth);
  refresh();
});
element("jump", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  go({ position: positionBox.value });
};
stageSlider.oninput = () => showStage(stageSlider.valueAsNumber);
playerList.onchange = () => {
  const { rows, cols } = players[playerList.selectedIndex];
  const fits = shown && shown.position.length <= rows && shown.position[0] <= cols;
  go({ player: playerList.selectedIndex, iteration: 0, position: fits ? `${shown?.position}` : "" });
};
for (const { name, rows, cols, supervised } of players) {
  playerList.add(new Option(`${name}, ${rows}x${cols}${supervised ? " (supervised)" : ""}`));
}
await refresh();

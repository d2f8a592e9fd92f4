// What the server knows, and how it is asked.

/** @typedef {{name: string, board: string, board_key: string, rows: number | null, cols: number | null, supervised: boolean, network: boolean, checkpoints: {iteration: number}[]}} Player */
/** @typedef {{leaves: string, share: number | null, wins: boolean | null, answer: {bite: string, leaves: string} | null}} Step */
/** @typedef {{name: string, poison: boolean, above?: string[], bite: Step | null}} Cell */
/** @typedef {{board: string, board_key: string, grown_from: string | null, is_bar: boolean, is_grid: boolean, rules: string, notation: string, weights: string | null, position: string, outcome: string | null, is_over: boolean, bite: string | null, has_misshapen_scores: boolean, rows: Cell[][], layers: number[][]}} Scene */
/** @typedef {{board: string, count: number, won_positions: number, written: string[]}} Mistakes */
/** @typedef {{name: string, share: number | null}[]} Progress The steps that are under way, from the outermost in. */

/** The question cannot be answered as it stands. Any other failure may pass. */
export class Refusal extends Error {}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : `${error}`;
}

/**
 * @template T
 * @param {string} route
 * @param {Record<string, string>} question
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export async function ask(route, question, signal) {
  const query = new URLSearchParams(Object.entries(question).filter(([, value]) => value));
  const response = await fetch(`api/${route}?${query}`, { signal }).catch(() => {
    signal.throwIfAborted();
    throw new Error("The server does not answer. Start chomp explore again.");
  });
  if (response.status >= 500) throw new Error((await response.text()) || "The server failed.");
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

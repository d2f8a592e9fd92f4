// What the server knows, and how it is asked.

/** @typedef {{name: string, board: string, rows: number | null, cols: number | null, supervised: boolean, network: boolean, checkpoints: {iteration: number}[]}} Player */
/** @typedef {{leaves: string, share: number | null, wins: boolean | null, answer: {bite: string, leaves: string} | null}} Step */
/** @typedef {{name: string, poison: boolean, above?: string[], bite: Step | null}} Cell */
/** @typedef {{board: string, is_bar: boolean, rules: string, weights: string | null, position: string, outcome: string | null, is_over: boolean, bite: string | null, rows: Cell[][]}} Scene */
/** @typedef {{board: string, count: number, won_positions: number, written: string[]}} Mistakes */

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
    throw new Error("The server does not answer. Start chomp explore again, and reload this page.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// A question that takes long shows how far the server has come, and can be stopped.

import { element, say } from "./elements.js";
import { ask } from "./server.js";
import * as words from "./words.js";

/** @import {Progress} from "./server.js" */

/** Milliseconds before the first look at the server's progress, and between looks. */
const INTERVAL = 300;

const panel = element("work", HTMLElement);
const meter = element("work-done", HTMLProgressElement);

/**
 * The server drops the work when the page stops waiting for it.
 * @template T
 * @param {"scene" | "mistakes"} route
 * @param {Record<string, string>} question
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export async function askWithProgress(route, question, signal) {
  const waiting = new AbortController();
  const either = AbortSignal.any([signal, waiting.signal]);
  element("stop", HTMLButtonElement).onclick = () => waiting.abort(new Error("The work was stopped."));
  follow(route, either);
  try {
    return await ask(route, question, either);
  } finally {
    waiting.abort();
    panel.hidden = true;
  }
}

/**
 * @param {"scene" | "mistakes"} route
 * @param {AbortSignal} signal
 */
async function follow(route, signal) {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, INTERVAL));
    /** @type {Record<string, Progress | null>} */
    const all = await ask("progress", {}, signal).catch(() => ({}));
    if (signal.aborted) return;
    const steps = all[route] ?? [];
    const share = steps.at(-1)?.share ?? null;
    say("work-step", words.work(steps));
    if (share === null) meter.removeAttribute("value");
    else meter.value = share;
    panel.hidden = false;
  }
}

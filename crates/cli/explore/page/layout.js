// How the boards share the screen: how large a cell is, and how many are shown. Lengths are in pixels.

/** @import {Size} from "./cells.js" */

/** @typedef {{width: number, height: number}} Room */

/**
 * @typedef {object} Layout
 * @property {boolean} isBeside Whether two boards stand side by side.
 * @property {Size} shown The rows and columns of each.
 * @property {number} pitch The distance from one cell to the next.
 * @property {number} margin The width of the row numbers.
 * @property {"none" | "across" | "upright"} strip
 */

/** The least pitch holds "100". A window's cells are never small, since it can show fewer instead. */
const PITCH = { least: 28, usual: 32, most: 52 };
/** With no more rows than this, a bar is shown whole even if the page must scroll. */
const FEW_ROWS = 12;
/** The fewest rows or columns of a window. */
const LEAST_SHOWN = 3;

// These follow boards.css.
const DIGIT = 7;
const BETWEEN_BOARDS = 16;
/** A board's title and column numbers. */
const HEADING = 56;
const WINDOW_BUTTONS = 40;
const STRIP = { across: 60, upright: 52 };

/**
 * Shows the whole bar if it can, and otherwise as many cells as keep every board in view.
 * @param {Size} bar
 * @param {Room} room
 * @param {number} boards One, or two.
 * @returns {Layout}
 */
export function layOut(bar, room, boards) {
  const margin = widthOf(bar.rows);
  /** @type {(room: Room, isBeside: boolean) => Room} */
  const forCells = ({ width, height }, isBeside) => ({
    width: (isBeside ? (width - BETWEEN_BOARDS) / 2 : width) - margin,
    height: (isBeside ? height : height / boards) - HEADING,
  });
  const ways = boards === 2 ? [true, false] : [false];

  for (const isBeside of ways) {
    const { width, height } = forCells(room, isBeside);
    const tallest = Math.max(height / bar.rows, bar.rows <= FEW_ROWS ? PITCH.usual : 0);
    const pitch = Math.floor(Math.min(width / bar.cols, tallest, PITCH.most));
    if (pitch >= PITCH.least) return { isBeside, shown: bar, pitch, margin, strip: "none" };
  }

  const strip = bar.rows > bar.cols ? "upright" : "across";
  const rest = {
    width: room.width - (strip === "upright" ? STRIP.upright : 0),
    height: room.height - WINDOW_BUTTONS - (strip === "across" ? STRIP.across : 0),
  };
  const pitch = Math.max(PITCH.usual, widthOf(bar.cols));
  // Too few rows are made up to the least, which pushes a board out of view.
  const inView = (/** @type {Size} */ { rows, cols }) => (rows < Math.min(bar.rows, LEAST_SHOWN) ? 0 : rows * cols);
  const [best] = ways
    .map((isBeside) => {
      const { width, height } = forCells(rest, isBeside);
      return { isBeside, rows: Math.min(bar.rows, height / pitch), cols: Math.min(bar.cols, width / pitch) };
    })
    .sort((a, b) => inView(b) - inView(a));
  const count = (/** @type {keyof Size} */ side) => Math.min(bar[side], Math.max(LEAST_SHOWN, Math.floor(best[side])));
  return { isBeside: best.isBeside, shown: { rows: count("rows"), cols: count("cols") }, pitch, margin, strip };
}

/**
 * @param {number} label
 * @returns {number} Its width, with room to tell it from the next.
 */
function widthOf(label) {
  return (`${label}`.length + 1) * DIGIT;
}

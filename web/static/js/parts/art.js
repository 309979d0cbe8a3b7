// The drawings in /static/art, as views. All are hidden from screen readers: whoever uses one supplies the words.

import { h } from '../core/dom.js';

const SHEETS = ['dice', 'flags', 'icons', 'scene'];
const RETRY_MS = 1000;
const SHORT_NAME = 11;

export const FLAG_COUNT = 20;

const flown = new WeakMap();

/** Copy the sheets into `holder`. Safari draws gradients only from the page's own document. */
export function loadArt(holder) {
  return Promise.all(SHEETS.map(async (name) => {
    const sheet = new DOMParser().parseFromString(await download(`/static/art/${name}.svg`), 'image/svg+xml');
    holder.appendChild(document.importNode(sheet.documentElement, true));
  }));
}

async function download(path) {
  for (;;) {
    const text = await fetch(path).then((response) => response.ok && response.text()).catch(() => null);
    if (text) return text;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

export function use(id, attributes) {
  return h('use', Object.assign({ 'xlink:href': `#${id}` }, attributes));
}

export function icon(name) {
  return h('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': true }, use(`icon-${name}`));
}

export function die(face, attributes) {
  return h('svg.die', Object.assign({ viewBox: '0 0 100 100', 'aria-hidden': true, 'data-face': face }, attributes),
    use('die-body'), use(`pips-${face}`));
}

/** The place for a die that has not come yet, with the face it waits for if there is one. */
export function emptyDie(face) {
  return h('svg.die.wanted', { viewBox: '0 0 100 100', 'aria-hidden': true },
    h('rect', { x: 4, y: 4, width: 92, height: 90, rx: 20 }), face && use(`pips-${face}`, { y: 3 }));
}

export function flag(number, attributes) {
  return h('svg.flag', Object.assign({ viewBox: '0 0 40 30', 'aria-hidden': true }, attributes),
    use(`flag-${number % FLAG_COUNT}`), h('rect', { width: 40, height: 30 }));
}

/** A player's flag and name. The name is isolated, so that a right-to-left one cannot reorder its neighbours. */
export function player(game, name) {
  const flying = flagOf(game, name);
  return h('span.player', flying >= 0 && flag(flying), nameView(name));
}

/** A name is never cut short: a long one is set smaller, so that it can take two lines. */
export function nameView(name) {
  return h('bdi', { class: { long: Array.from(name).length > SHORT_NAME } }, name);
}

/** Which flag a player of this game flies, or -1 for a stranger. */
export function flagOf(game, name) {
  if (!flown.has(game.flags)) flown.set(game.flags, distinctFlags(game.flags));
  const seat = game.players.findIndex((other) => other.name === name);
  return seat < 0 ? -1 : flown.get(game.flags)[seat];
}

/** There are more players than flags. Where two at a table have the same, the newer borrows a free one. */
export function distinctFlags(numbers) {
  const own = numbers.map((number) => number % FLAG_COUNT);
  const free = Array.from({ length: FLAG_COUNT }, (_, at) => at).filter((at) => !own.includes(at));
  const borrows = (seat) => numbers.some((other, at) => own[at] === own[seat] && other < numbers[seat]);
  return own.map((number, seat) => (borrows(seat) && free.length > 0 ? free.shift() : number));
}

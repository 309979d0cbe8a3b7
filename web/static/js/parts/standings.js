// Who is winning: each player's total, and how far along they are.

import { h } from '../core/dom.js';
import { absence, goalUnder, roundTitle } from '../words/phrases.js';
import { flag, icon, flagOf, nameView } from './art.js';

const MOST_IN_A_COLUMN = 8;
const MOST_COUNTERS = 12; // More tokens or chips than this cannot be taken in at a glance, and become a bar.

/** In seat order while playing, so that nobody's row moves; by total once the game is over. */
export function standings(state) {
  const over = state.phase === 'over';
  const players = over ? ranked(state) : state.players;
  const ahead = over ? state.winners : leaders(state.players);
  const size = players.length <= 3 ? 'few' : players.length <= 5 ? 'some' : players.length <= MOST_IN_A_COLUMN ? 'many' : 'many.crowd';
  return h(`section.card.standings.${size}`,
    h('header', h('h2', over ? 'Final scores' : roundTitle(state)),
      h('p', state.rules.scoring === 'chips' && !over ? h('strong.pot', `Pot: ${state.pot}`) : aim(state))),
    h('ol', { 'aria-label': 'Standings' }, players.map((entry) => row(state, entry, ahead.includes(entry.name)))));
}

// In play the heading counts the rounds, which leaves no room to say the limit again.
function aim(state) {
  const reached = [null, 'target', 'last_in', 'best_score'].includes(state.ending);
  return reached ? goalUnder(Object.assign({}, state.rules, { round_limit: 0 })) : '';
}

/** Winners first, then by total, and last those who left. */
export function ranked(game) {
  const won = (entry) => Number(game.winners.includes(entry.name));
  return game.players.slice().sort((a, b) => won(b) - won(a) || a.left - b.left || b.total - a.total);
}

export function leaders(players) {
  const present = players.filter((entry) => !entry.left);
  const best = present.filter((entry) => present.every((other) => other.total <= entry.total));
  return best.length < present.length ? best.map((entry) => entry.name) : [];
}

function row(state, entry, ahead) {
  const seat = flagOf(state, entry.name);
  const current = state.turn !== null && state.turn.player === entry.name;
  const gone = absence(state, entry);
  return h(`li.standing.seat-${seat}`, { key: entry.name, class: { gone: entry.left || entry.out, absent: gone }, 'aria-current': current || null },
    flag(seat),
    h('div.runner',
      h('div.name', nameView(entry.name), gone && h('small', gone),
        ahead && h('span.crown', { role: 'img', 'aria-label': state.phase === 'over' ? 'winner' : 'leading' }, icon('crown'))),
      progress(state, entry.total)),
    h('strong.total', { key: entry.total }, entry.total));
}

function progress(state, total) {
  const most = Math.max(1, ...state.players.map((entry) => entry.total));
  if (state.rules.scoring === 'rounds' && state.target <= MOST_COUNTERS) return counters('token', total, state.target);
  if (state.rules.scoring === 'chips' && most <= MOST_COUNTERS) return counters('chip', total, total);
  const share = Math.min(1, total / (state.target || most));
  return h('svg.bar', { 'aria-hidden': true }, h('rect', { width: `${share * 100}%`, height: '100%', rx: 4 }));
}

function counters(kind, held, places) {
  return h('div.counters', Array.from({ length: places }, (_, at) => h(`span.${kind}`, { class: { held: at < held } })));
}

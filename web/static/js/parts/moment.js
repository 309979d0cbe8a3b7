// Big moments: a short banner and a chime. Neither takes a tap or holds anything up, and the next move replaces them.

import { h } from '../core/dom.js';
import { redraw } from '../core/store.js';
import { amount, listed, ROLES } from '../words/phrases.js';
import { chime } from './chimes.js';
import { leaders } from './standings.js';

const SHOWN_MS = 2200;
const BEST_CARGO = 12;

let moment = null;
let timer = null;

export function followMoments(state, previous) {
  if (previous && previous.version === state.version) return;
  clearTimeout(timer);
  moment = previous && state.change.kind === 'move' && biggest(state, previous);
  if (!moment) return;
  moment.key = state.version;
  chime(moment.kind);
  timer = setTimeout(() => {
    moment = null;
    redraw();
  }, SHOWN_MS);
}

export function momentView() {
  return moment && moment.title && h('div.moment', { key: moment.key, 'data-kind': moment.kind, 'aria-hidden': true },
    h('strong', moment.title), h('bdi', moment.line));
}

function biggest(state, previous) {
  if (state.phase === 'over') return state.winners.length > 0 && { kind: 'won' };
  const happened = (type) => state.change.events.find((event) => event.type === type);
  const ended = happened('turn_over');
  return lastThrow(state) || pot(state, happened('round_over')) || twelve(state, happened('throw'), ended) ||
    (state.last_round && !previous.last_round && { kind: 'last', title: 'Last round!' }) ||
    (ended && (lead(state, previous, ended) || bust(ended)));
}

// The round's last player has one throw left, in a round that ends the game.
function lastThrow(state) {
  const { turn, rules } = state;
  const final = state.last_round || rules.scoring === 'single_round' ||
    (rules.scoring === 'target' && state.players.some((entry) => !entry.left && entry.total >= state.target));
  if (!final || state.phase !== 'playing' || turn.rolls_allowed - turn.rolls_used !== 1) return null;
  const done = state.sheet[state.sheet.length - 1].turns.map((each) => each.player).concat(state.away, state.waiting);
  const nobodyAfter = state.players.every((entry) => entry.left || entry.out || done.includes(entry.name));
  return nobodyAfter && { kind: 'last', title: 'Last throw!', line: turn.player };
}

function pot(state, over) {
  const round = over && state.rules.scoring === 'chips' && state.sheet.find((each) => each.round === over.round);
  if (!round || round.awards.length === 0) return null;
  return { kind: 'pot', title: 'The pot!', line: `${amount(round.awards[0].amount, 'chips')} to ${listed(over.winners)}` };
}

function twelve(state, thrown, ended) {
  const turn = ended && ended.ending === 'thrown_out' ? ended : state.turn;
  const best = thrown && turn.cargo.reduce((sum, face) => sum + face, 0) === BEST_CARGO;
  return best && { kind: 'twelve', title: 'Twelve!', line: turn.player };
}

function lead(state, previous, ended) {
  const [before, now] = [previous, state].map((each) => leaders(each.players));
  const taken = now.length === 1 && before.length > 0 && String(before) !== String(now);
  return taken && ended.ending !== 'skipped' && { kind: 'lead', title: 'New leader!', line: now[0] };
}

function bust(ended) {
  return ended.ending === 'thrown_out' && ended.score === 0 && { kind: 'bust', title: 'Bust!', line: `No ${ROLES[ended.crew.length]} for ${ended.player}` };
}

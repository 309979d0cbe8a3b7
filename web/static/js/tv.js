// The scoreboard for a television: the turn and everybody's standing on one screen, and no controls.

import { h, render } from './core/dom.js';
import { stayLive } from './core/live.js';
import { Remote } from './core/remote.js';
import { onState, redraw, setPainter, store } from './core/store.js';
import { die, emptyDie, flag, icon, loadArt, player, flagOf } from './parts/art.js';
import { followMoments, momentView } from './parts/moment.js';
import { vessel } from './parts/scene.js';
import { leaders, ranked } from './parts/standings.js';
import { instruction, roundResult } from './words/instruction.js';
import { STAND_WAITS, absence, count, goal, outcome, roundTitle, victory } from './words/phrases.js';

const DICE = 5;
const MOST_ROWS = 10;
const SHORT_NAME = 8;

const address = new Remote();

function screen(state) {
  if (!state) return h('main.television', h('h1', 'Looking for the tray…'));
  // Those who left make room, so that however long the evening there are at most twenty.
  const players = ranked(state).filter((entry) => !entry.left);
  const size = players.length > MOST_ROWS ? 'crowd' : players.length > MOST_ROWS / 2 ? 'many' : 'few';
  return h(`main.television.${size}`, { 'data-screen': 'tv', 'data-version': state.version },
    h('section.now', state.turn ? turnView(state) : restView(state), momentView(), footer(state)),
    players.length > 0 && h('section.table',
      h('h2', state.turn ? roundTitle(state) : 'Final scores', state.turn && state.rules.scoring === 'chips' && h('span', `Pot: ${state.pot}`)),
      h('ol', players.map(row(state)))));
}

function turnView(state) {
  const { turn, roles } = state;
  const { order, reason } = instruction(state);
  const faces = turn.crew.concat(turn.cargo);
  return h('div',
    h('h1', { class: { long: turn.player.length > SHORT_NAME } }, player(state, turn.player)),
    h('p.order', order),
    state.phase === 'playing' && h('div.dice',
      Array.from({ length: DICE }, (_, at) => (faces[at] ? die(faces[at]) : emptyDie(roles[at]))),
      h('p', count(turn.rolls_allowed - turn.rolls_used, 'throw'), ' left')),
    h('p.reason', (state.tray.stand_waits && STAND_WAITS) || state.tray.hint || roundResult(state) || reason));
}

function restView(state) {
  const ship = vessel({ key: 'rest', crew: state.roles, cargo: [] });
  if (state.phase === 'over') return h('div.rest', h('h1.result', `${victory(state.winners)}!`), ship);
  return h('div.rest.idle', h('h1.result', 'Ship, Captain and Crew'), h('p.reason', 'Start a game on a phone or tablet.'), ship);
}

function footer(state) {
  const places = address.get('/api/address');
  const last = state.last_turn;
  return h('footer',
    places && !places.local_only && h('img', { src: '/api/address.svg', alt: `QR code for ${places.urls[0]}` }),
    store.link === 'lost' ? h('p.problem', 'Out of date. Trying to reach the tray…') : state.game !== null && !momentView() && h('div',
      last && h('p', h('bdi', last.player), `: ${outcome(last).toLowerCase()}`), h('p', goal(state))));
}

function row(state) {
  const ahead = state.turn ? leaders(state.players) : state.winners;
  return (entry) => h(`li.standing.seat-${flagOf(state, entry.name)}`,
    { key: entry.name, 'aria-current': (state.turn && state.turn.player === entry.name) || null },
    flag(flagOf(state, entry.name)), h('bdi', { class: { long: entry.name.length > SHORT_NAME } }, entry.name), h('small', absence(state, entry)),
    ahead.includes(entry.name) && icon('crown'), h('strong.total', { key: entry.total }, entry.total));
}

onState(followMoments);
stayLive();
loadArt(document.getElementById('art')).then(() => {
  setPainter(() => render(document.getElementById('app'), screen(store.state)));
  redraw();
});

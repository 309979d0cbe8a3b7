// The scoreboard for a television: all that the room needs on one screen. Its only control turns the sound on.
import { caller, followGame, toggleSound } from './caller.js';
import { stayAwake } from './core/awake.js';
import { h, render } from './core/dom.js';
import { stayLive } from './core/live.js';
import { Remote } from './core/remote.js';
import { onState, redraw, setPainter, store } from './core/store.js';
import { die, emptyDie, flag, flagOf, icon, loadArt, nameView, player } from './parts/art.js';
import { leagueTable } from './parts/league.js';
import { followMoments, momentView } from './parts/moment.js';
import { vessel } from './parts/scene.js';
import { leaders, ranked } from './parts/standings.js';
import { howItWasWon } from './words/ending.js';
import { instruction, roundResult } from './words/instruction.js';
import { STAND_WAITS, absence, count, goal, outcome, roundTitle, victory } from './words/phrases.js';

const DICE = 5;
const MOST_ROWS = 10;
const MOST_IN_A_TABLE = 20;
const MOST_TIE_THROWS = 4;
const SHRINK = 0.94;
const SMALLEST = 0.3;

const address = new Remote();
const league = new Remote();

function screen(state) {
  if (!state) return h('main.television', h('h1', 'Looking for the tray…'));
  // Those who left make room, so that however long the evening there are at most twenty.
  const players = ranked(state).filter((entry) => !entry.left);
  const attributes = { 'data-screen': 'tv', 'data-version': state.version };
  if (!state.turn) return h('main.television.between', attributes, betweenGames(state, players));
  const size = players.length > MOST_ROWS ? 'crowd' : players.length > MOST_ROWS / 2 ? 'many' : 'few';
  return h(`main.television.${size}`, attributes,
    h('section.now', h('div.fit', turnView(state)), momentView(), footer(state)),
    h('section.table',
      h('h2', roundTitle(state), state.rules.scoring === 'chips' && h('span', `Pot: ${state.pot}`)),
      h('ol', players.map(row(state)))));
}

function turnView(state) {
  const { turn, roles, tray } = state;
  const { order, reason } = instruction(state);
  const faces = turn.crew.concat(turn.cargo);
  const best = state.rules.scoring !== 'target' && state.to_beat;
  return [
    h('h1', player(state, turn.player)),
    h('p.order', order),
    state.phase === 'playing'
      ? h('div.dice', Array.from({ length: DICE }, (_, at) => (faces[at] ? die(faces[at]) : emptyDie(roles[at]))),
        h('p', count(turn.rolls_allowed - turn.rolls_used, 'throw'), ' left'))
      : tieThrows(state),
    best && h('p.to-beat', h('strong', best.score), ' to beat, by ', h('bdi', best.player)),
    h('p.reason', (tray.stand_waits && STAND_WAITS) || tray.hint || (!tray.question && !state.paused && roundResult(state)) || reason),
  ];
}

function tieThrows(state) {
  const round = state.sheet[state.sheet.length - 1];
  const throws = state.phase === 'first_player' ? round.high_die : state.phase === 'roll_off' ? round.roll_offs : [];
  const sum = (thrown) => thrown.faces.reduce((total, face) => total + face);
  // Everyone throws for the start, so the best throws matter more than the latest.
  const shown = state.phase === 'first_player' && new Set(throws.map((thrown) => thrown.player)).size === throws.length
    ? throws.slice().sort((a, b) => sum(b) - sum(a)).slice(0, MOST_TIE_THROWS) : throws.slice(-MOST_TIE_THROWS);
  return h('ul.tie-throws', shown.map((thrown) => h('li', { key: thrown.id }, thrown.faces.map((face) => die(face)), h('bdi', thrown.player), `: ${sum(thrown)}`)));
}

function betweenGames(state, players) {
  const { seasons, tonight } = league.get('/api/seasons', `${state.version} ${state.logbook_edits}`) || { seasons: [], tonight: [] };
  const over = state.phase === 'over';
  const tables = [['Tonight', tonight], ...seasons.slice(0, 1).map((season) => [season.current ? season.name : `${season.name}: final table`, season.table])].filter(([, rows]) => rows.length > 0);
  return [
    h('header.fit', h('h1.result', over ? `${victory(state.winners)}!` : 'Ship, Captain and Crew'),
      h('p.reason', over ? state.tray.hint || howItWasWon(state) : 'Start a game on a phone or tablet.')),
    h('div.tables',
      tables.length === 0 && vessel({ key: 'rest', crew: state.roles, cargo: [] }),
      over && h('section.fit', h('h2', 'Final scores'), h('ol', players.map(row(state)))),
      tables.map(([title, rows]) => h('section.fit', h('h2', h('bdi', title)), leagueTable(rows.slice(0, MOST_IN_A_TABLE), title),
        rows.length > MOST_IN_A_TABLE && h('p', `and ${rows.length - MOST_IN_A_TABLE} more`)))),
    footer(state),
  ];
}

function footer(state) {
  const places = address.get('/api/address');
  const last = state.turn && state.last_turn;
  const picture = state.turn && lastPicture(state);
  return h('footer',
    picture ? h('img.seen', { src: picture, alt: 'What the camera saw of the last throw' })
      : places && !places.local_only && h('img', { src: '/api/address.svg', alt: `QR code for ${places.urls[0]}` }),
    h('div',
      store.link === 'lost' ? h('p.problem', 'Out of date. Trying to reach the tray…') : !momentView() && [
        last && h('p', h('bdi', last.player), `: ${outcome(last).toLowerCase()}`),
        state.turn && h('p', goal(state)),
        state.tray.camera === 'virtual' && h('p', 'Practice with virtual dice'),
      ],
      caller.available && !caller.on && h('button.sound', { type: 'button', onclick: toggleSound }, icon('mute'), 'Press OK for sound')));
}

function lastPicture(state) {
  const { question } = state.tray;
  if (question) return question.pictured && `/api/question/picture?question=${state.boot}-${question.id}-${question.faces.join('')}`;
  const throws = [].concat(...state.sheet.map((round) => round.high_die.concat(round.roll_offs, ...round.turns.map((turn) => turn.throws))));
  return throws.length > 0 && throws.reduce((a, b) => (b.id > a.id ? b : a)).picture;
}

function row(state) {
  const ahead = state.turn ? leaders(state.players) : state.winners;
  return (entry) => h(`li.standing.seat-${flagOf(state, entry.name)}`,
    { key: entry.name, 'aria-current': (state.turn && state.turn.player === entry.name) || null },
    flag(flagOf(state, entry.name)), h('span.name.fit', nameView(entry.name), absence(state, entry) && h('small', ` ${absence(state, entry)}`)),
    ahead.includes(entry.name) && icon('crown'), h('strong.total', { key: entry.total }, entry.total));
}

/** Whatever is marked to fit is set smaller until all of it shows. Outer boxes come first. */
function fit() {
  for (const box of document.querySelectorAll('.fit')) {
    const circumstances = () => `${box.clientWidth} ${box.clientHeight} ${box.textContent}`;
    if (box.fittedTo === circumstances()) continue;
    box.style.fontSize = '';
    for (let size = SHRINK; size > SMALLEST && (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1); size *= SHRINK) {
      box.style.fontSize = `${size}em`;
    }
    box.fittedTo = circumstances();
  }
}

// A remote control has no pointer, so its OK works wherever the focus is.
document.addEventListener('keydown', (event) => {
  if (caller.available && ['Enter', ' '].includes(event.key) && event.target.tagName !== 'BUTTON') toggleSound();
});
window.addEventListener('resize', fit);
[followGame, followMoments].forEach(onState);
stayLive();
stayAwake();
loadArt(document.getElementById('art')).then(() => {
  setPainter(() => {
    render(document.getElementById('app'), screen(store.state));
    fit();
  });
  redraw();
});

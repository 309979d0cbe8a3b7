// Past games, how each player has fared, and whether the dice are fair.

import { ask, download } from '../commands.js';
import { h } from '../core/dom.js';
import { Remote } from '../core/remote.js';
import { redraw } from '../core/store.js';
import { icon } from '../parts/art.js';
import { button, card, choice, waiting } from '../parts/controls.js';
import { ranked } from '../parts/standings.js';
import { count, victory, when } from '../words/phrases.js';
import { resumeGame } from './record.js';
import { seasonCards } from './seasons.js';
import { fairnessCard, playersCard } from './statistics.js';

const PERIODS = [{ value: 'tonight', label: 'Tonight' }, { value: 'month', label: 'This month' }, { value: 'all', label: 'All time' }];
const MOST_NAMED = 6;
const RECOUNT_MS = 1500;

const logbook = new Remote();
const known = new Remote();
let place = start();
let earlier = null;
let recount = null;

function start() {
  return { period: 'all', player: '', scroll: 0, recounts: 0 };
}

/** A look at one of its games keeps the place. */
export function leaveLogbook() {
  if (location.hash.startsWith('#/logbook')) return;
  logbook.forget();
  known.forget();
  place = start();
  earlier = null;
}

function look(values) {
  Object.assign(place, values);
  redraw();
}

// The tray adds games up in the background, and no new state says when it has finished.
function recountSoon() {
  recount = recount || setTimeout(() => {
    recount = null;
    look({ recounts: place.recounts + 1 });
  }, RECOUNT_MS);
}

function playerQuery() {
  return `player=${encodeURIComponent(place.player)}`;
}

export function logbookScreen(state) {
  const book = logbook.get(`/api/logbook?period=${place.period}&${playerQuery()}`, `${state.version} ${state.logbook_edits} ${place.recounts}`, true);
  const memory = known.get('/api/remembered', `${state.game} ${state.logbook_edits}`);
  if (!book) return waiting(logbook);
  const hasCamera = !['none', 'virtual'].includes(state.tray.camera);
  const edition = `${state.logbook_edits} ${place.player}`;
  const periods = choice('Period', PERIODS, place.period, (option) => look({ period: option.value }));
  if (earlier && earlier.edition !== edition) earlier = null;
  if (book.uncounted > 0) recountSoon();
  return h('div.sheet-of-cards', { mounted: () => window.scrollTo(0, place.scroll) },
    h('header.heading',
      h('div', h('h1', 'Logbook'), h('p.remark', count(book.count, 'game'),
        book.uncounted > 0 && `, of which ${book.uncounted} are not in the figures yet`)),
      h('div.tools',
        button('Export CSV', () => download('/api/export.csv'), { icon: 'download', key: 'csv' }),
        button('Export JSON', () => download('/api/export.json'), { icon: 'download', key: 'json' }))),
    h('div.columns.logbook',
      h('div', seasonCards(state), playersCard(book.players, periods, memory && place.period === 'all' && book.uncounted === 0 ? memory.names : [], follow),
        hasCamera && fairnessCard(book.fairness)),
      gamesCard(book, memory ? memory.names : [], edition)));
}

/** The list goes on showing a player's games under their new name, or everybody's if they were deleted. */
function follow(name, to) {
  if (place.player === name) look({ player: to });
}

function search(names) {
  const offered = Array.from(new Set(names.concat(place.player || []))).sort((a, b) => a.localeCompare(b));
  const onchange = (event) => look({ player: event.target.value });
  return h('select.search', { 'aria-label': 'Whose games', onchange },
    h('option', { value: '' }, 'Everybody’s games'), offered.map((name) => h('option', { key: name, value: name, selected: name === place.player }, name)));
}

function gamesCard(book, names, edition) {
  const latest = book.games.map((game) => game.id);
  const games = book.games.concat(earlier ? earlier.games.filter((game) => !latest.includes(game.id)) : []);
  const showEarlier = async () => {
    const page = await ask(`/api/games?before=${games[games.length - 1].id}&${playerQuery()}`);
    if (page) earlier = { games: games.concat(page.games), more: page.more, edition };
    redraw();
  };
  return card('Games', 'games',
    names.length > 0 && search(names),
    games.length === 0 && h('p.remark', 'Every game you play is written down here.'),
    h('ol', games.map(gameRow)),
    (earlier || book).more && button('Earlier games', showEarlier, { icon: 'down' }));
}

function gameRow(game) {
  const named = ranked(game).filter((entry, place) => place < MOST_NAMED || entry.left);
  const unnamed = game.players.length - named.length;
  const title = game.finished ? victory(game.winners) : game.current ? 'Being played' : 'Unfinished';
  return h('li', { key: game.id },
    h('a', { href: `#/logbook/${game.id}`, onclick: () => look({ scroll: window.pageYOffset }) },
      icon(game.finished ? 'crown' : game.current ? 'die' : 'pause'),
      h('span.explained',
        h('strong', title),
        h('span', named.map((entry, place) => [place > 0 && ' · ', h('bdi', entry.name), `\u00a0${entry.total}`, entry.left && '\u00a0(left)']),
          unnamed > 0 && ` · and ${unnamed} more`),
        h('small', `${when(game.started)} · ${count(game.rounds, 'round')}`, game.practice && ' · Practice with virtual dice'))),
    !game.finished && !game.current && button('Resume', () => resumeGame(game)));
}

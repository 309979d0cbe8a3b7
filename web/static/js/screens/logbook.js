// Past games, how each player has fared, and whether the dice are fair.

import { ask } from '../commands.js';
import { h } from '../core/dom.js';
import { Remote } from '../core/remote.js';
import { redraw } from '../core/store.js';
import { icon } from '../parts/art.js';
import { button, card, link, waiting } from '../parts/controls.js';
import { ranked } from '../parts/standings.js';
import { count, victory, when } from '../words/phrases.js';
import { resumeGame } from './record.js';
import { fairnessCard, playersCard } from './statistics.js';

const logbook = new Remote();
let earlier = null;

export function leaveLogbook() {
  logbook.forget();
  earlier = null;
}

export function logbookScreen(state) {
  const book = logbook.get('/api/logbook', state.version);
  if (!book) return waiting(logbook);
  const hasCamera = !['none', 'virtual'].includes(state.tray.camera);
  if (earlier && earlier.count !== book.count) earlier = null;
  return h('div.sheet-of-cards',
    h('header.heading',
      h('div', h('h1', 'Logbook'), h('p.remark', count(book.count, 'game'),
        book.uncounted > 0 && `, of which ${book.uncounted} are not in the figures yet`)),
      h('div.tools',
        link('Export CSV', '/api/export.csv', { icon: 'download', download: true }),
        link('Export JSON', '/api/export.json', { icon: 'download', download: true }))),
    h('div.columns.logbook', h('div', playersCard(book.players, fetchAgain), hasCamera && fairnessCard(book.fairness)), gamesCard(book)));
}

function fetchAgain() {
  leaveLogbook();
  redraw();
}

function gamesCard(book) {
  const latest = book.games.map((game) => game.id);
  const games = book.games.concat(earlier ? earlier.games.filter((game) => !latest.includes(game.id)) : []);
  const showEarlier = async () => {
    const page = await ask(`/api/games?before=${games[games.length - 1].id}`);
    if (page) earlier = { games: games.concat(page.games), more: page.more, count: book.count };
    redraw();
  };
  return card('Games', 'games',
    games.length === 0 && h('p.remark', 'Every game you play is written down here.'),
    h('ol', games.map(gameRow)),
    (earlier || book).more && button('Earlier games', showEarlier, { icon: 'down' }));
}

function gameRow(game) {
  const title = game.finished ? victory(game.winners) : game.current ? 'Being played' : 'Unfinished';
  return h('li', { key: game.id },
    h('a', { href: `#/logbook/${game.id}` },
      icon(game.finished ? 'crown' : game.current ? 'die' : 'pause'),
      h('span.explained',
        h('strong', title),
        h('span', ranked(game).map((entry, place) => [place > 0 && ' · ', h('bdi', entry.name), `\u00a0${entry.total}`])),
        h('small', `${when(game.started)} · ${count(game.rounds, 'round')}`))),
    !game.finished && !game.current && button('Resume', () => resumeGame(game)));
}

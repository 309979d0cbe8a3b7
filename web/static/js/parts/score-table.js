// The pencil-and-paper sheet: a row for each round, the latest first, and a column for each player.

import { h } from '../core/dom.js';
import { flag, flagOf, nameView } from './art.js';

const MOST_SQUEEZED = 8; // More columns than this scroll sideways.
const MOST_NAMED = 3; // With more columns than this there is room for flags only.

export function scoreTable(game, mostRounds = Infinity) {
  const named = game.players.length <= MOST_NAMED;
  const rounds = game.sheet.slice(-mostRounds).reverse();
  return h('div.score-scroll', { tabindex: 0, role: 'group', 'aria-label': 'Scores by round' },
    h('table.score-table', { class: { crowd: game.players.length > MOST_SQUEEZED } },
      h('thead', h('tr',
        h('th', { scope: 'col' }, h('span', { class: { unseen: !named } }, 'Round')),
        game.players.map((entry) => h('th', { scope: 'col' },
          h('span.player', flag(flagOf(game, entry.name)), named ? nameView(entry.name) : h('bdi.unseen', entry.name)))))),
      h('tbody', rounds.map((round) => h('tr', { key: round.round },
        h('th', { scope: 'row' }, round.round),
        game.players.map((entry) => cell(round, entry.name)))))));
}

function cell(round, name) {
  const turn = round.turns.find((candidate) => candidate.player === name);
  if (!turn || turn.score === null) return h('td');
  const won = round.winners.includes(name);
  const unconfirmed = turn.unseen || turn.throws.some((thrown) => thrown.unconfirmed);
  return h('td', { class: { nought: turn.score === 0 } },
    h('span', { class: { won } }, turn.score, unconfirmed && h('sup', { 'aria-hidden': true }, '?')),
    won && h('span.unseen', ', best'), unconfirmed && h('span.unseen', ', unconfirmed'));
}

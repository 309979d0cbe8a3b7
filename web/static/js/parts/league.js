// A league table: a season's, or tonight's.
import { h } from '../core/dom.js';
import { count, halves } from '../words/phrases.js';
import { nameView } from './art.js';

export function leagueTable(rows, label) {
  const moves = rows.some((row) => row.moved !== null);
  const heading = (text) => h('th', { scope: 'col' }, text);
  return h('table.league', { 'aria-label': label },
    h('thead', h('tr', heading(h('span.unseen', 'Place')), heading('Player'), heading('Points'), heading('Games'), heading('Wins'),
      moves && heading(h('span.unseen', 'Since last time')))),
    h('tbody', rows.map((row) => h('tr', { key: row.name },
      h('td', row.place), h('th', { scope: 'row' }, nameView(row.name)), h('td', h('strong', halves(row.points))), h('td', row.games), h('td', row.wins),
      moves && movement(row.moved)))));
}

function movement(moved) {
  if (moved === null) return h('td.moved', 'new');
  const words = moved === 0 ? 'no change' : `${moved > 0 ? 'up' : 'down'} ${count(Math.abs(moved), 'place')}`;
  return h('td.moved', { class: { up: moved > 0, down: moved < 0 } },
    h('span', { role: 'img', 'aria-label': words }, moved === 0 ? '–' : `${moved > 0 ? '▲' : '▼'}${Math.abs(moved)}`));
}

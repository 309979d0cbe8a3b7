// The logbook's figures: each player's record, and how often each face has come up.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { confirm } from '../dialogs/dialog.js';
import { openRename } from '../dialogs/rename.js';
import { die } from '../parts/art.js';
import { card, iconButton } from '../parts/controls.js';

const COLUMNS = ['Player', 'Wins', 'Mean cargo', 'Luck'];

/** Those of the `known` names that have no figures are listed too, so that they can be renamed or deleted. */
export function playersCard(players, periods, known) {
  const others = known.filter((name) => !players.some((entry) => entry.name === name));
  return card('Players', 'players', periods,
    players.length > 0 ? figures(players) : h('p.remark', 'Finish a game with real dice to see wins, mean cargo and luck.'),
    others.length > 0 && h('h3', 'No games that count'),
    h('ul', others.map((name) => h('li.setting', { key: name }, h('span.explained', h('bdi', name)), edits(name)))));
}

function figures(players) {
  return [
    h('table',
      h('thead', h('tr', COLUMNS.map((name) => h('th', { scope: 'col' }, name)), h('th', { scope: 'col' }, h('span.unseen', 'Rename or delete')))),
      h('tbody', players.map(playerRow))),
    h('p.remark', 'Luck is the points a turn that the dice gave beyond the exact odds.'),
  ];
}

function edits(name) {
  return [iconButton('pencil', `Rename ${name}`, () => openRename(name)), iconButton('bin', `Delete ${name}`, () => deletePlayer(name))];
}

function playerRow(entry) {
  return h('tr', { key: entry.name },
    h('th', { scope: 'row' }, h('bdi', entry.name)),
    h('td', h('strong', entry.wins), h('small', ` of ${entry.finished}`)),
    h('td', entry.mean_cargo === null ? '–' : entry.mean_cargo.toFixed(1)),
    h('td', signed(entry.luck)),
    h('td.edits', edits(entry.name)));
}

function signed(value) {
  if (value === null) return '–';
  const size = Math.abs(value).toFixed(1);
  return Number(size) === 0 ? '0' : `${value > 0 ? '+' : '−'}${size}`;
}

async function deletePlayer(name) {
  const body = () => h('p', 'The figures of ', h('bdi', name), ' go for good, with any games they played alone. In other games they become “Former player”.');
  if (await confirm('Delete this player?', body, 'Delete the player')) send('/api/players/delete', { player: name });
}

export function fairnessCard(fairness) {
  const most = Math.max(...fairness.counts);
  return card('Are the dice fair?', 'fairness',
    h('ol', fairness.counts.map((times, index) => h('li',
      h('span.unseen', `Face ${index + 1}: `),
      most > 0 && h('svg.column', { 'aria-hidden': true }, h('rect', { y: `${100 - 100 * times / most}%`, width: '100%', height: '110%', rx: 4 })),
      die(index + 1),
      h('strong', times)))),
    h('p.verdict', fairness.text),
    h('p.remark', 'Only real dice read by the camera are counted.'));
}

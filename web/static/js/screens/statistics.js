// The logbook's figures: each player's record, and how often each face has come up.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { confirm } from '../dialogs/dialog.js';
import { openRename } from '../dialogs/rename.js';
import { die, nameView } from '../parts/art.js';
import { card, iconButton } from '../parts/controls.js';

const NOTICEABLE_LUCK = 0.3; // Points a turn.
const COLUMNS = ['Player', 'Wins', 'Average cargo', 'The dice were'];

/** Those of the `known` names that have no figures are listed too, so that they can be renamed or deleted. */
export function playersCard(players, periods, known, follow) {
  const edits = (name) => [
    iconButton('pencil', `Rename ${name}`, () => openRename(name, (to) => follow(name, to))),
    iconButton('bin', `Delete ${name}`, async () => (await deletePlayer(name)) && follow(name, '')),
  ];
  const others = known.filter((name) => !players.some((entry) => entry.name === name));
  return card('Players', 'players', periods,
    players.length > 0 ? figures(players, edits) : h('p.remark', 'Finish a game with real dice to see who wins, and who is lucky.'),
    others.length > 0 && h('h3', 'No games that count'),
    h('ul', others.map((name) => h('li.setting', { key: name }, h('span.explained', h('bdi', name)), edits(name)))));
}

function figures(players, edits) {
  return [
    h('table',
      h('thead', h('tr', COLUMNS.map((name) => h('th', { scope: 'col' }, name)), h('th', { scope: 'col' }, h('span.unseen', 'Rename or delete')))),
      h('tbody', players.map((entry) => playerRow(entry, edits)))),
    h('p.remark', 'Kind dice gave more points than the odds promise, and cruel dice gave fewer.'),
  ];
}

function playerRow(entry, edits) {
  return h('tr', { key: entry.name },
    h('th', { scope: 'row' }, nameView(entry.name)),
    h('td', h('strong', entry.wins), h('small', ` of ${entry.finished}`)),
    h('td', entry.mean_cargo === null ? '–' : entry.mean_cargo.toFixed(1)),
    h('td', luck(entry.luck)),
    h('td.edits', edits(entry.name)));
}

function luck(points) {
  if (points === null) return '–';
  if (Math.abs(points) < NOTICEABLE_LUCK) return 'fair';
  return [points > 0 ? 'kind' : 'cruel', h('small.by', ` by ${Math.abs(points).toFixed(1)} a turn`)];
}

async function deletePlayer(name) {
  const body = () => h('p', 'The figures of ', h('bdi', name), ' go for good, with any games they played alone. In other games they become “Former player”.');
  return (await confirm('Delete this player?', body, 'Delete the player')) && send('/api/players/delete', { player: name });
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

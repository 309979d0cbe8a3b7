// One game, throw by throw: the sheet of the game being played, or a page of the logbook.

import { send, showGame } from '../commands.js';
import { h } from '../core/dom.js';
import { Remote } from '../core/remote.js';
import { redraw } from '../core/store.js';
import { confirm } from '../dialogs/dialog.js';
import { openCorrection } from '../dialogs/correction.js';
import { mayLeaveGame } from '../dialogs/leaving.js';
import { icon, player } from '../parts/art.js';
import { button, card, link, waiting } from '../parts/controls.js';
import { scoreTable } from '../parts/score-table.js';
import { ranked } from '../parts/standings.js';
import { throwView } from '../parts/throws.js';
import { redoButton, undoButton } from '../play/actions.js';
import { twists } from '../words/house-rules.js';
import { goal, listed, outcome, victory, when } from '../words/phrases.js';

const ROUNDS_AT_A_TIME = 10; // A long game has thousands of dice, more than an old tablet draws quickly.

const record = new Remote();
let roundsShown = ROUNDS_AT_A_TIME;

export function recordScreen(state, id) {
  if (id === null) return h('div.empty', h('h1', 'No game yet'), link('Start one', '#/new', { kind: 'primary' }));
  const game = record.get(`/api/games/${id}`, `${state.version} ${state.logbook_edits}`);
  if (!game) {
    roundsShown = ROUNDS_AT_A_TIME;
    return waiting(record);
  }
  return h('div.sheet-of-cards', heading(state, game),
    h('div.columns.record',
      throwByThrow(game),
      h('div', card('Totals', 'totals', totals(game)), card('Scores', 'scores', scoreTable(game)))));
}

function heading(state, game) {
  const title = game.finished ? victory(game.winners) : game.current ? 'This game' : 'Unfinished game';
  return h('header.heading',
    h('div', h('h1', title), h('p.remark', [when(game.started), goal(game)].concat(twists(game.rules), game.practice ? 'Practice with virtual dice' : []).join(' · '))),
    !location.hash.startsWith('#/logbook') ? h('div.tools', undoButton(state), redoButton(state)) : h('div.tools',
      link('Logbook', '#/logbook', { icon: 'back' }),
      button('Delete', () => deleteGame(game), { icon: 'bin' }),
      game.finished && !game.current && button('Reopen to correct', () => reopenGame(game), { icon: 'pencil' }),
      !game.finished && !game.current && button('Resume', () => resumeGame(game), { kind: 'primary', icon: 'play' })));
}

export async function resumeGame(game) {
  if (await mayLeaveGame('Resume the other') && await send('/api/games/resume', { game: game.id })) showGame();
}

async function reopenGame(game) {
  if (await mayLeaveGame('Reopen the other') && await send('/api/games/reopen', { game: game.id })) location.hash = '#/sheet';
}

async function deleteGame(game) {
  const body = () => h('p', game.current ? 'This is the game on the table. ' : '', 'It leaves the logbook and the statistics for good.');
  if (await confirm('Delete this game?', body, 'Delete the game') && await send('/api/games/delete', { game: game.id })) {
    location.hash = '#/logbook';
  }
}

function totals(game) {
  return h('ol', ranked(game).map((entry) => h('li', player(game, entry.name), entry.left && h('small', 'left'), h('strong', entry.total))),
    game.pot > 0 && h('li', h('span', game.finished ? 'Unwon in the pot' : 'In the pot'), h('strong', game.pot)));
}

function throwByThrow(game) {
  const rounds = game.sheet.filter((round) => round.turns.length + round.high_die.length + round.rebuys.length > 0).reverse();
  const showMore = () => {
    roundsShown += ROUNDS_AT_A_TIME;
    redraw();
  };
  return card('Throw by throw', 'rounds',
    h('p.remark.legend', game.current && 'Tap any die to change it. ',
      h('span', icon('question'), ' unconfirmed guess'), h('span', icon('pencil'), ' corrected')),
    rounds.slice(0, roundsShown).map((round) => roundView(game, round)),
    rounds.length > roundsShown && button('Earlier rounds', showMore, { icon: 'down' }));
}

function roundView(game, round) {
  const single = (label) => (thrown) => line(game, thrown.player, [thrown], label);
  return h('section.round', { key: round.round },
    h('h3', `Round ${round.round}`, round.winners.length > 0 && h('small', ' Best: ', h('bdi', listed(round.winners)))),
    h('ol',
      round.high_die.map(single('High die')),
      round.turns.map((turn) => line(game, turn.player, turn.throws, outcome(turn), turn.score > 0)),
      round.roll_offs.map(single('Roll-off')),
      round.rebuys.map((name) => line(game, name, [], 'Bought back in'))));
}

function line(game, name, throws, result, scored) {
  const correct = (index) => game.current && ((at) => openCorrection(throws, index, at));
  return h('li.turn',
    player(game, name),
    h('div.throws', throws.map((thrown, index) => throwView(thrown, `${name}, throw ${index + 1}`, correct(index)))),
    h('strong.outcome', { class: { scored } }, result));
}

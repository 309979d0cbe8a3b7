// The end of a game: the winner's ship dressed with flags, the race that led there, and a rematch.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { redraw } from '../core/store.js';
import { FLAG_COUNT, flag, player } from '../parts/art.js';
import { button, card, link } from '../parts/controls.js';
import { raceChart } from '../parts/race-chart.js';
import { scene } from '../parts/scene.js';
import { redoButton, undoButton } from '../play/actions.js';
import { lastTurn } from '../play/last-turn.js';
import { callout } from '../play/stage.js';
import { withWholeSheet } from '../play/whole-sheet.js';
import { howItWasWon } from '../words/ending.js';
import { victory } from '../words/phrases.js';
import { scoreSide } from './playing.js';

const BUNTING_FLAGS = 2 * FLAG_COUNT;
const SETTLE_MS = 1000;

let settling = false;

/** Rematch takes the place of Stand, so it waits a moment: a second tap on Stand must not sweep the finish away. */
export function settleFinish(state, previous) {
  if (state.phase !== 'over' || !previous || previous.phase === 'over') return;
  settling = true;
  setTimeout(() => {
    settling = false;
    redraw();
  }, SETTLE_MS);
}

export function finishScreen(state) {
  const game = withWholeSheet(state);
  return [
    h('div.board.finish',
      h('div.main-side',
        celebration(state),
        card('The race', 'race-card', game.sheet.length === state.round ? raceChart(game) : h('div.race')),
        state.last_turn && lastTurn(state)),
      scoreSide(state)),
    h('section.actions', { 'aria-label': 'What next' },
      h('div.side-buttons', undoButton(state), redoButton(state),
        state.tray.has_stand_button && h('p.remark.roomy', 'For a rematch, you can also hold Stand on the tray.')),
      !settling && h('div.moves.late',
        link('New game', '#/new', { kind: 'strong' }),
        button('Rematch', () => send('/api/rematch', {}, { stale: () => {} }), { kind: 'primary', icon: 'again' }))),
  ];
}

function celebration(state) {
  const winners = state.players.filter((entry) => state.winners.includes(entry.name));
  const title = winners.length === 1 ? [player(state, winners[0].name), ' wins!'] : victory(state.winners);
  return h('section.stage', h('div.sky',
    h('div.bunting', Array.from({ length: BUNTING_FLAGS }, (_, seat) => flag(seat))),
    h('div.orders',
      h('h1', title),
      state.tray.hint ? callout('warning', state.tray.hint) : h('p.reason', howItWasWon(state))),
    scene({ key: 'winner', crew: state.roles, cargo: winningCargo(state) })));
}

function winningCargo(state) {
  const turns = [].concat(...state.sheet.map((round) => round.turns));
  const last = turns.filter((turn) => state.winners.includes(turn.player) && turn.score > 0).pop();
  return last ? last.cargo : [];
}

// The end of a game: the winner's ship dressed with flags, the race that led there, and a rematch.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { FLAG_COUNT, flag, player } from '../parts/art.js';
import { button, card, link } from '../parts/controls.js';
import { raceChart } from '../parts/race-chart.js';
import { scene } from '../parts/scene.js';
import { undoButton } from '../play/actions.js';
import { lastTurn } from '../play/last-turn.js';
import { withWholeSheet } from '../play/whole-sheet.js';
import { amount, victory } from '../words/phrases.js';
import { scoreSide } from './playing.js';

const BUNTING_FLAGS = 2 * FLAG_COUNT;
const ENDINGS = {
  roll_off: 'Settled by a roll-off.',
  last_in: 'Nobody else has a chip.',
  others_left: 'Everyone else has left.',
  ended_early: 'The game was ended early.',
};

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
      h('div.mending', undoButton(state)),
      h('div.moves',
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
      winners.length > 0 && h('p.reason', `${amount(winners[0].total, state.rules.scoring)} in round ${state.round}. `, ENDINGS[state.ending])),
    scene({ key: 'winner', crew: state.roles, cargo: [] })));
}

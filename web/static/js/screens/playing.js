// The playing screen, which fits a tablet without scrolling.

import { h } from '../core/dom.js';
import { scoreTable } from '../parts/score-table.js';
import { standings } from '../parts/standings.js';
import { actions } from '../play/actions.js';
import { coach } from '../play/coach.js';
import { keypadIsOpen } from '../play/keypad.js';
import { lastTurn } from '../play/last-turn.js';
import { stage } from '../play/stage.js';
import { virtualTray } from '../play/virtual-tray.js';
import { withWholeSheet } from '../play/whole-sheet.js';

const RECENT_ROUNDS = 20;
const RECENT_TURNS = 160;

export function playingScreen(state) {
  const coached = state.coach && state.phase === 'playing';
  return [
    h('div.board', { class: { crowded: coached || keypadIsOpen(state) } },
      h('div.main-side', stage(state), coached && coach(state.advice), lastTurn(state)),
      scoreSide(state)),
    actions(state),
  ];
}

export function scoreSide(state) {
  const virtual = state.tray.camera === 'virtual';
  const rounds = Math.min(RECENT_ROUNDS, Math.ceil(RECENT_TURNS / state.players.length));
  return h('div.score-side', { class: { virtual } },
    standings(state),
    virtual ? virtualTray(state) : h('section.card.recent', h('h2.unseen', 'Latest rounds'), scoreTable(withWholeSheet(state), rounds)));
}

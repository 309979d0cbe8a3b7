// The playing screen, which fits a tablet without scrolling.

import { h } from '../core/dom.js';
import { scoreTable } from '../parts/score-table.js';
import { standings } from '../parts/standings.js';
import { actions } from '../play/actions.js';
import { lastTurn } from '../play/last-turn.js';
import { stage } from '../play/stage.js';
import { virtualTray } from '../play/virtual-tray.js';

export function playingScreen(state) {
  return [h('div.board', h('div.main-side', stage(state), lastTurn(state)), scoreSide(state)), actions(state)];
}

export function scoreSide(state) {
  const virtual = state.tray.camera === 'virtual';
  return h('div.score-side', { class: { virtual } },
    standings(state),
    virtual ? virtualTray(state) : h('section.card.recent', h('h2.unseen', 'Latest rounds'), scoreTable(state)));
}

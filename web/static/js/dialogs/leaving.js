// The question before a game is taken off the table.

import { h } from '../core/dom.js';
import { store } from '../core/store.js';
import { listed } from '../words/phrases.js';
import { confirm } from './dialog.js';

/** Resolves to whether the game on the table, if there is one, may make way. A new game `replaces` one with no move. */
export async function mayLeaveGame(action, replaces = false) {
  const state = store.state;
  if (state.game === null) return true;
  const body = () => h('p', 'The game of ', h('bdi', listed(state.players.map((entry) => entry.name))), ` ${fate(state, replaces)}`);
  return confirm('Take this game off the table?', body, action, (later) => later.game !== state.game);
}

function fate(state, replaces) {
  if (state.had_finished) return 'had finished, and goes back to the logbook as it finished.';
  if (!state.turn) return 'goes to the logbook, where only the host can correct it.';
  return replaces && !state.can_undo ? 'has not begun, and will not be kept.' : 'will wait in the logbook, where the host can resume it.';
}

// Which screen the address names.

import { redraw, store } from './core/store.js';
import { closeDialogs } from './dialogs/dialog.js';
import { careScreen, leaveCare } from './screens/care.js';
import { finishScreen } from './screens/finish.js';
import { leaveLogbook, logbookScreen } from './screens/logbook.js';
import { leaveNewGame, newGameScreen } from './screens/new-game.js';
import { playingScreen } from './screens/playing.js';
import { recordScreen } from './screens/record.js';
import { tableCardScreen } from './screens/table-card.js';
import { leaveTraySetup, traySetupScreen } from './screens/tray-setup.js';

/** The screen to show: its `name`, the `tab` it is under, and its `view(state)`. */
export function currentScreen() {
  const [place, id] = location.hash.slice(2).split('/');
  const phase = store.state ? store.state.phase : 'idle';
  if (place === 'card') return { name: 'card', tab: 'card', view: tableCardScreen };
  if (place === 'care') return { name: 'care', tab: 'care', view: careScreen };
  if (place === 'tray') return { name: 'tray', tab: 'tray', view: traySetupScreen };
  if (place === 'logbook' && /^\d+$/.test(id)) {
    return { name: 'record', tab: 'logbook', view: (state) => recordScreen(state, Number(id)) };
  }
  if (place === 'logbook') return { name: 'logbook', tab: 'logbook', view: logbookScreen };
  if (place === 'sheet') return { name: 'sheet', tab: 'sheet', view: (state) => recordScreen(state, state.game) };
  if (place === 'new' || phase === 'idle') return { name: 'new', tab: 'new', view: newGameScreen };
  if (phase === 'over') return { name: 'finish', tab: 'game', view: finishScreen };
  return { name: 'playing', tab: 'game', view: playingScreen };
}

export function followAddress() {
  window.addEventListener('hashchange', () => {
    [closeDialogs, leaveCare, leaveLogbook, leaveNewGame, leaveTraySetup].forEach((leave) => leave());
    redraw();
  });
}

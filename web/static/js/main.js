// Starts the page: loads the art, joins the game, and draws whenever anything changes.

import { followGame } from './caller.js';
import { stayAwake } from './core/awake.js';
import { render } from './core/dom.js';
import { ignoreDoubleTaps } from './core/double-tap.js';
import { stayLive } from './core/live.js';
import { onState, redraw, setPainter } from './core/store.js';
import { dialogIsOpen, dialogKey, dropOutdatedDialogs } from './dialogs/dialog.js';
import { askNewQuestion } from './dialogs/question.js';
import { frame } from './frame.js';
import { loadArt } from './parts/art.js';
import { followMoments } from './parts/moment.js';
import { shortcut } from './play/actions.js';
import { fitOrders } from './play/fit.js';
import { forgetOutdatedEntry } from './play/keypad.js';
import { currentScreen, followAddress } from './routes.js';
import { settleFinish } from './screens/finish.js';
import { followTheme } from './theme.js';

function paint() {
  render(document.getElementById('app'), frame());
  fitOrders();
}

function onKey(event) {
  document.documentElement.classList.remove('pointing');
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (dialogIsOpen()) dialogKey(event);
  else if (currentScreen().tab === 'game' && event.target.tagName !== 'INPUT') shortcut(event);
}

// Safari 12 cannot tell by itself that a focus ring is only wanted for the keyboard.
function onPoint() {
  document.documentElement.classList.add('pointing');
}

followTheme();
followAddress();
ignoreDoubleTaps();
[dropOutdatedDialogs, askNewQuestion, forgetOutdatedEntry, settleFinish, followGame, followMoments].forEach(onState);
document.addEventListener('keydown', onKey);
document.addEventListener('mousedown', onPoint);
document.addEventListener('touchstart', onPoint);
window.addEventListener('resize', fitOrders);
stayLive();
stayAwake();
loadArt(document.getElementById('art')).then(() => {
  setPainter(paint);
  redraw();
});

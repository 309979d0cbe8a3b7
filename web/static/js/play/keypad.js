// Typing a throw in: a tap for each die, and the last one sends it.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { redraw, store } from '../core/store.js';
import { die, emptyDie } from '../parts/art.js';
import { button, repeatButton } from '../parts/controls.js';
import { faceKeys } from '../parts/dice-editor.js';

let typed = [];
let wanted = false;
let sending = false;

export function keypadIsOpen(state) {
  return wanted || typed.length > 0 || state.tray.state === 'no_camera';
}

export function showKeypad(show) {
  wanted = show;
  typed = [];
  redraw();
}

export function canThrow(state) {
  return state.turn !== null && state.turn.to_throw > 0 && !state.paused;
}

export function typeFace(face) {
  if (!canThrow(store.state)) return;
  typed.push(face);
  redraw();
  sendIfComplete();
}

export function eraseFace() {
  typed.pop();
  redraw();
}

/** Half a throw means nothing once somebody else has moved the game on. */
export function forgetOutdatedEntry(state, previous) {
  if (!sending && !(previous && previous.version === state.version)) typed = [];
}

export function keypad(state) {
  const places = Array.from({ length: state.turn.to_throw }, (_, at) => (typed[at] ? die(typed[at]) : emptyDie()));
  return h('div.keypad', { role: 'group', 'aria-label': 'Type the throw' },
    h('div.typed', h('small', places.length > 0 && 'Tap each die thrown'),
      h('div', { role: 'img', 'aria-label': `Typed so far: ${typed.join(' ') || 'nothing'}` }, places)),
    h('div.face-keys', faceKeys(typeFace, canThrow(state))),
    repeatButton('erase', 'Rub out the last die', eraseFace, typed.length > 0));
}

/** Under Shifting Cargo one die is a whole throw, once the player says which was kept. Null at any other time. */
export function keepButtons(state) {
  if (typed.length !== 1 || state.turn.keep_choices.length === 0) return null;
  return state.turn.keep_choices.map((keep) =>
    button(`Keep ${keep}`, () => sendTyped(1, keep), { kind: 'primary', key: `keep ${keep}` }));
}

function sendIfComplete() {
  const state = store.state;
  if (!canThrow(state)) typed = [];
  else if (typed.length >= state.turn.to_throw) sendTyped(state.turn.to_throw, null);
}

// Dice typed while the answer is on its way belong to the next throw, so that a quick typist loses none.
async function sendTyped(count, keep) {
  if (sending) return;
  sending = true;
  const played = await send('/api/throw', { faces: typed.splice(0, count), keep });
  sending = false;
  if (played) sendIfComplete();
  else typed = [];
  redraw();
}

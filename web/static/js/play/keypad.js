// Typing a throw in: a tap for each die, and the last one sends it.
// Cargo waits to be confirmed, since it may be the start of the next player's five dice.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { redraw, store } from '../core/store.js';
import { die, emptyDie } from '../parts/art.js';
import { button, repeatButton } from '../parts/controls.js';
import { faceKeys } from '../parts/dice-editor.js';
import { toast } from '../parts/toast.js';

const ALL_DICE = 5;

let typed = [];
let wanted = false;
let sending = null;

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
  const places = Array.from({ length: isNextPlayers(state) ? ALL_DICE : state.turn.to_throw }, (_, at) => (typed[at] ? die(typed[at]) : emptyDie()));
  return h('div.keypad', { role: 'group', 'aria-label': 'Type the throw' },
    h('div.typed', h('small', places.length > 0 && prompt(state)),
      h('div', { role: 'img', 'aria-label': `Typed so far: ${typed.join(' ') || 'nothing'}` }, places)),
    h('div.face-keys', faceKeys(typeFace, canThrow(state))),
    repeatButton('erase', 'Erase the last die', eraseFace, typed.length > 0));
}

function isNextPlayers(state) {
  return state.turn.can_stand && typed.length > state.turn.to_throw;
}

function prompt(state) {
  if (isNextPlayers(state)) return 'The next player’s dice';
  if (cargoIsTyped(state)) return 'Confirm, or tap all five';
  return typed.length === 1 && state.turn.keep_choices.length > 0 ? 'Threw one? Say which you kept' : 'Tap each die thrown';
}

export function cargoIsTyped(state) {
  return state.turn !== null && state.turn.can_stand && typed.length === state.turn.to_throw;
}

export function sendCargo() {
  sendTyped(typed.length, null);
}

/** Sends any typed cargo. Resolves to whether all that was typed is now in the game. */
export async function finishTyping() {
  if (cargoIsTyped(store.state)) sendCargo();
  const played = sending ? await sending : true;
  if (typed.length > 0) toast('Finish typing those dice, or erase them, and then stand.');
  return played && typed.length === 0;
}

/** What confirms typed cargo: all of it, or one die and the one kept under Shifting Cargo. Null at any other time. */
export function cargoButtons(state) {
  if (cargoIsTyped(state)) return button('New cargo', sendCargo, { kind: 'primary', icon: 'check' });
  if (typed.length !== 1 || state.turn.keep_choices.length === 0) return null;
  return state.turn.keep_choices.map((keep) =>
    button(`Keep ${keep}`, () => sendTyped(1, keep), { kind: 'primary', key: `keep ${keep}` }));
}

function sendIfComplete() {
  const state = store.state;
  const wantedDice = state.turn && (state.turn.can_stand ? ALL_DICE : state.turn.to_throw);
  if (!canThrow(state)) typed = [];
  else if (!sending && typed.length >= wantedDice) sendTyped(wantedDice, null, state.turn.can_stand);
}

// Dice typed while the answer is on its way belong to the next throw, so that a quick typist loses none.
// A cargo confirmed in that time waits its turn.
async function sendTyped(count, keep, standFirst = false) {
  const body = { faces: typed.splice(0, count), keep, stand_first: standFirst };
  const answer = Promise.resolve(sending || true).then((played) => played && send('/api/throw', body));
  sending = answer;
  const played = await answer;
  if (sending !== answer) return;
  sending = null;
  if (played) sendIfComplete();
  else typed = [];
  redraw();
}

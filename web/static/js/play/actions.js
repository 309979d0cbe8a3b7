// The buttons along the bottom of the playing screen, and their keys.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { store } from '../core/store.js';
import { openQuestion } from '../dialogs/question.js';
import { button, iconButton } from '../parts/controls.js';
import { faceOfKey } from '../parts/dice-editor.js';
import { standWins } from '../words/instruction.js';
import { canThrow, cargoButtons, cargoIsTyped, eraseFace, finishTyping, keypad, keypadIsOpen, sendCargo, showKeypad, typeFace } from './keypad.js';

const STAND_PATIENCE_MS = 20000; // the tray waits up to 15 s for dice that are landing

export function actions(state) {
  const typing = keypadIsOpen(state) && !state.paused;
  const hasCamera = state.tray.state !== 'no_camera';
  return h('section.actions', { 'aria-label': 'Moves', class: { typing } },
    h('div.side-buttons',
      undoButton(state),
      !typing && redoButton(state),
      typing && hasCamera && iconButton('close', 'Put the keys away', () => showKeypad(false)),
      !typing && button('Type a throw', () => showKeypad(true), { icon: 'pencil', enabled: canThrow(state) }),
      !typing && state.tray.can_reread && button('Read the dice again', () => send('/api/reread'), { icon: 'again' })),
    typing && keypad(state),
    h('div.moves', moves(state, typing)));
}

export function undoButton(state) {
  return button('Undo', undo, { icon: 'undo', enabled: state.can_undo });
}

export function redoButton(state) {
  return state.can_redo && button('Redo', redo, { icon: 'redo' });
}

export function shortcut(event) {
  const state = store.state;
  const key = event.key.toLowerCase();
  if (event.repeat) return;
  if (faceOfKey(event)) typeFace(faceOfKey(event));
  else if (key === 'backspace') eraseFace();
  else if (key === 'enter' && cargoIsTyped(state)) sendCargo();
  else if (key === 's' && canStand(state)) stand();
  else if (key === 'u' && state.can_undo) undo();
  else if (key === 'r' && state.can_redo) redo();
  else if (key === 't' && canThrowVirtual(state)) throwVirtual(null);
  else return;
  event.preventDefault();
}

function moves(state, typing) {
  if (state.paused) return button('Carry on', () => send('/api/pause', { paused: false }), { kind: 'primary', icon: 'play' });
  const throwing = state.tray.camera === 'virtual' && !typing;
  const standLeads = !throwing || standWins(state.turn) || state.tray.question;
  return cargoButtons(state) || [
    state.tray.question
      ? button('Answer', () => openQuestion(state), { kind: 'primary', icon: 'question' })
      : button(state.tray.stand_waits ? 'Standing…' : 'Stand', stand, { kind: standLeads ? 'primary' : 'strong', icon: 'anchor', enabled: canStand(state) }),
    throwing && button('Throw', () => throwVirtual(null), { kind: standLeads ? 'strong' : 'primary', icon: 'die', enabled: canThrowVirtual(state) }),
  ];
}

export function throwVirtual(keep) {
  send('/api/virtual/throw', keep === null ? {} : { keep });
}

function canThrowVirtual(state) {
  return state.tray.camera === 'virtual' && state.tray.state !== 'rolling' && !state.tray.question && canThrow(state);
}

// While the tray has a question, the cargo on show may no longer be the one on the table.
function canStand(state) {
  return state.turn !== null && state.turn.can_stand && !state.paused && !state.tray.question && !state.tray.stand_waits;
}

// When two people tap Stand together, the slower tap has had its wish and needs no error.
async function stand() {
  const { round, turn } = store.state;
  const isSameTurn = (state) => canStand(state) && state.round === round && state.turn.player === turn.player;
  if (await finishTyping() && isSameTurn(store.state)) send('/api/stand', {}, { stale: () => {} }, STAND_PATIENCE_MS);
}

function undo() {
  send('/api/undo');
}

function redo() {
  send('/api/redo');
}

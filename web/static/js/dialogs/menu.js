// Everything that is not needed every turn: mending the course of the game, and this device's own settings.

import { caller, chooseVoice, toggleSound } from '../caller.js';
import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { preferences } from '../core/preferences.js';
import { button, choice, toggle } from '../parts/controls.js';
import { chooseTheme } from '../theme.js';
import { twists } from '../words/house-rules.js';
import { goal } from '../words/phrases.js';
import { closeDialogs, confirm, openDialog } from './dialog.js';
import { openHandTurn, openSeats } from './seats.js';

const VOICES = [{ value: 'plain', label: 'Plain' }, { value: 'pirate', label: 'Pirate' }];
const THEMES = [{ value: 'auto', label: 'Automatic' }, { value: 'light', label: 'Day' }, { value: 'dark', label: 'Night' }];

export function openMenu() {
  openDialog({ title: 'Menu', wide: true, view: (state) => h('div.beside', gamePart(state), devicePart()) });
}

function gamePart(state) {
  return h('section', h('h3', 'This game'),
    state.game !== null && h('p.remark', [goal(state)].concat(twists(state.rules)).join(' · ')),
    h('div.menu-list',
      state.turn && turnItems(state),
      item('New game', 'plus', () => { location.hash = '#/new'; })),
    state.turn && toggle('Coach', 'Shows the exact odds and the best move.', state.coach, (on) => send('/api/coach', { on })));
}

function turnItems(state) {
  return [
    item(state.paused ? 'Carry on' : 'Pause', state.paused ? 'play' : 'pause', () => send('/api/pause', { paused: !state.paused })),
    item('Skip this turn', 'skip', () => send('/api/skip'), state.phase === 'playing' && !state.paused),
    item('Someone else threw', 'swap', openHandTurn, state.hand_turn !== null),
    item('Join or leave', 'people', openSeats),
    item('End the game now', 'flag', endEarly),
  ];
}

function item(label, icon, action, enabled = true) {
  return button(label, () => {
    closeDialogs();
    action();
  }, { icon, enabled });
}

async function endEarly() {
  const body = () => h('p', 'The round being played will not count, and whoever leads wins.');
  if (await confirm('End the game now?', body, 'End the game')) send('/api/end');
}

function devicePart() {
  return h('section', h('h3', 'This device'),
    caller.available && [
      toggle('Sound', 'Calls out names, throws and results.', caller.on, toggleSound),
      choice('Caller', VOICES, preferences.voice, (option) => chooseVoice(option.value)),
    ],
    choice('Colours', THEMES, preferences.theme, (option) => chooseTheme(option.value)),
    h('p.remark.footnote', 'To keep this screen lit, set the device’s Auto-Lock or screen timeout to Never.'),
    h('p.remark.roomy', 'Keys: ', h('kbd', '1'), ' to ', h('kbd', '6'), ' type a throw, ', h('kbd', 'S'), ' stands, ', h('kbd', 'U'), ' undoes.'));
}

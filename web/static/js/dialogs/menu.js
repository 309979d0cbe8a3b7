// Everything that is not needed every turn: correcting the course of the game, and this device's own settings.

import { caller, chooseVoice, toggleSound } from '../caller.js';
import { ask, send } from '../commands.js';
import { canStayAwake } from '../core/awake.js';
import { h } from '../core/dom.js';
import { preferences } from '../core/preferences.js';
import { store } from '../core/store.js';
import { button, choice, link, toggle } from '../parts/controls.js';
import { warningGuide } from '../parts/warning.js';
import { chooseTheme } from '../theme.js';
import { twists } from '../words/house-rules.js';
import { goal } from '../words/phrases.js';
import { closeDialogs, confirm, openDialog } from './dialog.js';
import { openHandTurn, openSeats } from './seats.js';

const VOICES = [{ value: 'plain', label: 'Plain' }, { value: 'pirate', label: 'Pirate' }];
const THEMES = [{ value: 'auto', label: 'Automatic' }, { value: 'light', label: 'Day' }, { value: 'dark', label: 'Night' }];

export function openMenu() {
  const opened = turnKey(store.state);
  openDialog({ title: 'Menu', wide: true, view: (state) => h('div.beside', gamePart(state, opened), devicePart()) });
}

function turnKey(state) {
  return state.turn && `${state.game} ${state.round} ${state.phase} ${state.turn.player}`;
}

function gamePart(state, opened) {
  return h('section', h('h3', 'This game'),
    state.game !== null && h('p.remark', [goal(state)].concat(twists(state.rules)).join(' · ')),
    h('div.menu-list',
      state.can_redo && item('Redo what was undone', 'redo', () => send('/api/redo')),
      state.turn && turnItems(state, turnKey(state) === opened),
      item('New game', 'plus', () => { location.hash = '#/new'; })),
    state.turn && toggle('Coach', 'Shows the exact odds and the best move.', state.coach, (on) => send('/api/coach', { on })));
}

function turnItems(state, sameTurn) {
  return [
    item(state.paused ? 'Carry on' : 'Pause', state.paused ? 'play' : 'pause', () => send('/api/pause', { paused: !state.paused })),
    item('Skip this turn', 'skip', skip, sameTurn && state.phase !== 'choosing' && !state.paused),
    item('Someone else threw', 'swap', openHandTurn, state.hand_turn !== null),
    item('Join or leave', 'people', openSeats),
    item('Call the last round', 'sheet', () => send('/api/last-round'), state.can_call_last_round),
    item('End the game now', 'flag', endEarly),
  ];
}

function item(label, icon, action, enabled = true) {
  return button(label, () => {
    closeDialogs();
    action();
  }, { icon, enabled });
}

async function skip() {
  const { turn, version } = store.state;
  const body = () => h('p', h('bdi', turn.player), ` could stand on ${turn.score}. A skipped turn scores 0.`);
  if (!turn.can_stand || await confirm('Skip this turn?', body, 'Skip it', (state) => state.version !== version)) send('/api/skip');
}

async function endEarly() {
  const asked = turnKey(store.state);
  const first = !store.state.sheet.some((round) => round.finished);
  const body = () => h('p', `The round being played will not count, and ${first ? 'nobody' : 'whoever leads'} wins.`);
  if (await confirm('End the game now?', body, 'End the game', (state) => turnKey(state) !== asked)) send('/api/end');
}

async function offerSecureAddress() {
  const [first] = ((await ask('/api/address')) || { secure_urls: [] }).secure_urls;
  const url = first && String(Object.assign(new URL(first), { hostname: location.hostname }));
  openDialog({
    title: 'Keep this screen lit',
    view: () => (url ? [warningGuide(), h('footer', link('Open the secure address', url, { kind: 'primary' }))] : h('p', 'The tray has no secure address just now.')),
  });
}

function devicePart() {
  return h('section', h('h3', 'This device'),
    caller.available && [
      toggle('Sound', 'Calls out names, throws and results.', caller.on, toggleSound),
      choice('Caller', VOICES, preferences.voice, (option) => chooseVoice(option.value)),
    ],
    choice('Colours', THEMES, preferences.theme, (option) => chooseTheme(option.value)),
    h('div.menu-list', link('Television view', '/tv', { icon: 'people' }), link('Table card', '#/card', { icon: 'sheet' })),
    !canStayAwake && h('p.remark.footnote', 'To keep this screen lit, set the device’s Auto-Lock to Never, or use the secure address.'),
    !canStayAwake && location.protocol === 'http:' && button('The secure address', offerSecureAddress),
    h('p.remark.roomy', 'Keys: ', h('kbd', '1'), ' to ', h('kbd', '6'), ' type a throw, ', h('kbd', 'S'), ' stands, ', h('kbd', 'U'), ' undoes.'));
}

// Setting up the tray: what the camera reads, a test of each light and button, and how other devices join.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { request } from '../core/http.js';
import { Remote } from '../core/remote.js';
import { redraw, store } from '../core/store.js';
import { icon } from '../parts/art.js';
import { button, card, link } from '../parts/controls.js';
import { lamp, lampName } from '../parts/lamp.js';
import { panelButtons } from '../play/virtual-tray.js';
import { capital } from '../words/phrases.js';
import { realDiceCard, sharing } from './cameras.js';
import { cameraCard, stopEditing } from './outline.js';

const BUTTON_TEST_MS = 20000; // How long the server counts presses without playing them.

const address = new Remote();
let buttonTest = null;

export function leaveTraySetup() {
  stopEditing();
  address.forget();
  stopButtonTest();
}

function stopButtonTest() {
  if (buttonTest && buttonTest.running) request('/api/tray/test-buttons', { on: false }).catch(() => {});
  buttonTest = null;
}

export function traySetupScreen(state) {
  const hasPanel = state.tray.has_stand_button || state.tray.camera === 'virtual';
  return h('div.sheet-of-cards',
    h('h1.unseen', 'Tray set-up'),
    h('div.columns.setup',
      h('div', cameraCard(state.tray), realDiceCard(state)),
      h('div', careCard(), joinCard(), (hasPanel || state.tray.camera === 'pi') && lightsCard(state.tray), hasPanel && buttonsCard(state.tray))));
}

function careCard() {
  return card('Looking after it', 'care',
    h('p.remark', 'Health, choice of camera, backups and power.'),
    h('div.tools', link('Care and backups', '#/care', { icon: 'compass' })));
}

export function joinCard() {
  const places = address.get('/api/address');
  if (!places) return card('Join from a phone', 'join');
  if (places.local_only) return card('Join from a phone', 'join', sharing());
  return card('Join from a phone', 'join', h('div.invitation',
    h('img', { src: '/api/address.svg', alt: `QR code for ${places.urls[0]}` }),
    h('div', h('p', 'On the same Wi-Fi, scan this or open:'), h('ul', places.urls.map((url) => h('li', h('code', url)))))));
}

function lightsCard(tray) {
  return card('Lights', 'lights',
    h('p.remark', 'Tap one to light it on the tray.'),
    h('div.light-tests', tray.lights.map((light) =>
      button([lamp(light), lampName(light)], () => send('/api/tray/test-light', { name: light.name }), { name: `Test the ${lampName(light)} light` }))));
}

function buttonsCard(tray) {
  const running = buttonTest !== null && buttonTest.running;
  return card('Buttons', 'buttons',
    h('ul', { 'aria-live': 'polite' }, buttonTest && Object.keys(tray.presses).map((name) => buttonResult(tray, name))),
    running
      ? h('p.remark', 'For 20 seconds, presses are not moves.')
      : button('Test the buttons', testButtons, { icon: 'hand' }),
    running && tray.camera === 'virtual' && h('div.panel', panelButtons()));
}

function buttonResult(tray, name) {
  const works = tray.presses[name] > buttonTest.before[name];
  const verdict = works ? 'works' : buttonTest.running ? 'press it now' : 'no press was seen';
  return h('li', { class: { works } }, icon(works ? 'check' : 'question'), `${capital(name)}: ${verdict}`);
}

async function testButtons() {
  if (!(await send('/api/tray/test-buttons'))) return;
  const test = { before: store.state.tray.presses, running: true };
  buttonTest = test;
  if (location.hash !== '#/tray') stopButtonTest();
  setTimeout(() => {
    test.running = false;
    redraw();
  }, BUTTON_TEST_MS);
  redraw();
}

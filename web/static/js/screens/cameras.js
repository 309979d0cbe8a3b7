// Choosing a camera: the first screen's question, and the code that makes a phone the camera.
import { prove, restartWith, send } from '../commands.js';
import { h } from '../core/dom.js';
import { Remote } from '../core/remote.js';
import { redraw } from '../core/store.js';
import { confirm } from '../dialogs/dialog.js';
import { button, card, explained, link } from '../parts/controls.js';
import { warningGuide } from '../parts/warning.js';

const invitation = new Remote();
const address = new Remote();
const care = new Remote();
let asked = 0;
let wantsPhone = false;

/** Until a camera is chosen. A Pi whose own camera works needs no asking. */
export function firstRunCard(state) {
  if (state.tray.camera === 'browser' && state.tray.state === 'no_camera') return phoneCard();
  if (!state.camera_unchosen || (state.tray.camera === 'pi' && state.tray.state !== 'no_camera')) return null;
  const webcams = (care.get('/api/care') || { cameras: [] }).cameras.filter(({ id }) => id.startsWith('usb'));
  const choose = (camera) => () => restartWith('camera', { camera });
  const option = (label, line, onclick) => h('button.preset', { type: 'button', onclick }, explained(label, line));
  const phone = () => {
    wantsPhone = true;
    if (isLocalOnly()) share();
    else showCode();
  };
  return h('div.columns.first-run',
    card('What will see the dice?', 'choices',
      h('div.presets',
        option('A phone', 'Propped over a tray or a box lid', phone),
        option('A webcam', 'On this computer', webcams.length === 1 ? choose(webcams[0].id) : () => window.open('/camera', 'camera', 'width=520,height=640')),
        option('Type the throws', 'No camera at all', choose('none')),
        option('Just try it', 'A virtual tray throws for you', choose('virtual'))),
      state.tray.camera === 'virtual' && h('p.remark', 'Until you choose, the dice are virtual, and games with them are practice.')),
    (wantsPhone || (code() && !isLocalOnly())) && phoneCard());
}

/** For the Tray screen: the way to a phone's code, whatever sees the dice now. */
export function realDiceCard(state) {
  const { camera } = state.tray;
  if (camera === 'browser') return phoneCard();
  if (camera !== 'virtual' && camera !== 'none') return null;
  return card('Real dice', 'phone',
    h('p.remark', camera === 'virtual' ? 'These dice are virtual, and games with them are practice.' : 'No camera sees the dice.'),
    h('div.tools', button('Use a phone', () => restartWith('camera', { camera: 'browser' }), { kind: 'strong' }), link('Other cameras', '#/care')));
}

function phoneCard() {
  const found = code();
  const webcam = h('a.button', { href: '/camera', target: '_blank', rel: 'noopener' }, 'Film with this device');
  const renew = async () => {
    const body = () => h('p', 'Any phone that is filming stops, and must scan the new code.');
    if (await confirm('Make a new code?', body, 'Make a new code') && await send('/api/camera/new-token')) showCode();
  };
  if (isLocalOnly()) return card('Film with a phone', 'phone', sharing(), h('div.tools', webcam));
  if (!found) return card('Film with a phone', 'phone', h('p.remark', invitation.error), h('div.tools', button('Show the code', showCode)));
  return card('Film with a phone', 'phone',
    h('div.invitation', h('img', { src: `/api/camera/invitation.svg?${asked}`, alt: 'QR code for the camera page', 'data-url': found.url }),
      h('p', 'Scan this with a phone on the same Wi-Fi, tap Start, and prop it over the tray.')),
    warningGuide(),
    h('div.tools', webcam, button('New code', renew)));
}

export function sharing() {
  return [h('p', 'Only this computer can reach the game.'), h('div.tools', button('Let other devices in', share, { kind: 'strong' }))];
}

async function share() {
  const body = () => h('p', 'Anyone on this network will be able to watch and play. Only you can delete games. Cargo Tray restarts, which takes a few seconds.');
  if (await confirm('Let other devices in?', body, 'Let them in')) restartWith('settings', { shared: true });
}

function code() {
  return invitation.get('/api/camera/invitation', asked);
}

function isLocalOnly() {
  return (address.get('/api/address') || { local_only: false }).local_only;
}

async function showCode() {
  if (await prove()) asked += 1;
  redraw();
}

// What surrounds every screen: the top bar, notices, dialogs and the line that screen readers speak.

import { announcement, caller, toggleSound } from './caller.js';
import { send } from './commands.js';
import { h } from './core/dom.js';
import { store } from './core/store.js';
import { dialogIsOpen, dialogView } from './dialogs/dialog.js';
import { openMenu } from './dialogs/menu.js';
import { icon } from './parts/art.js';
import { button } from './parts/controls.js';
import { toastView } from './parts/toast.js';
import { currentScreen } from './routes.js';

const TABS = [
  { href: '#/', label: 'Game', icon: 'die', covers: ['game', 'new'] },
  { href: '#/sheet', label: 'Sheet', icon: 'sheet', covers: ['sheet'] },
  { href: '#/logbook', label: 'Logbook', icon: 'book', covers: ['logbook'] },
  { href: '#/tray', label: 'Tray', icon: 'camera', covers: ['tray', 'care'] },
];

export function frame() {
  const state = store.state;
  const screen = currentScreen();
  const covered = dialogIsOpen();
  const attributes = {
    class: { lost: store.link === 'lost', fitted: screen.tab === 'game' },
    'data-version': state && state.version,
    'aria-hidden': covered || null,
    inert: covered,
  };
  return [
    h('div.frame', attributes,
      topBar(screen, state),
      h('section.notices', { 'aria-label': 'Notices', 'aria-live': 'polite' }, notices(state)),
      h('main', { key: screen.name, tabindex: -1, 'data-screen': state && screen.name, mounted: startAtTop },
        state ? screen.view(state) : h('h1.empty', 'Looking for the tray…'))),
    dialogView(state),
    toastView(),
    h('p.unseen', { role: 'status' }, announcement()),
  ];
}

// A new screen starts at its top: for the eye, for a screen reader and for the Tab key.
function startAtTop(main) {
  if (!dialogIsOpen()) main.focus();
  window.scrollTo(0, 0);
}

function topBar(screen, state) {
  return h('header.top-bar',
    h('span.brand', icon('anchor'), 'Cargo Tray'),
    h('nav', { 'aria-label': 'Screens' }, TABS.map((tab) =>
      h('a.tab', { href: tab.href, 'aria-current': tab.covers.includes(screen.tab) ? 'page' : null },
        icon(tab.icon), h('span', tab.label)))),
    caller.available &&
      button('Sound', toggleSound, { icon: caller.on ? 'sound' : 'mute', name: `Turn sound ${caller.on ? 'off' : 'on'}`, key: 'sound' }),
    state && button('Menu', openMenu, { icon: 'menu' }));
}

function notices(state) {
  if (store.link === 'lost') return notice('lost', 'Out of date. Trying to reach the tray…');
  if (!state) return null;
  return [
    state.proof_asked && notice('proof', 'The next press of Stand on the tray lets a device in. It is not a move.'),
    state.host_asked && notice('proof', 'A device asks to be the host, who may delete games. Holding both buttons on the tray allows it.'),
    storageNotice(state.storage),
    state.tray.faults.length > 0 && notice('faults', state.tray.faults.join(' ')),
  ];
}

function storageNotice(storage) {
  const reasons = storage.notices.join(' ');
  if (storage.unsaved) return notice('unsaved', `${reasons} Playing unsaved: new moves are lost if the tray is switched off.`);
  if (storage.refusing) {
    return notice('refusing', `${reasons} The last move was not played.`, button('Play on unsaved', () => send('/api/unsaved')));
  }
  return reasons && notice('storage', reasons, button('Got it', () => send('/api/notices/dismiss')));
}

function notice(kind, text, action) {
  return h(`div.notice.${kind}`, icon(kind === 'proof' ? 'hand' : 'warning'), h('p', text), action);
}

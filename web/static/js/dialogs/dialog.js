// Modal dialogs, built by hand because Safari 12 has none. The newest one open is the one shown.

import { h } from '../core/dom.js';
import { redraw } from '../core/store.js';
import { button, iconButton } from '../parts/controls.js';

const FOCUSABLE = 'button, a[href], input, [tabindex="0"]';

let open = [];
let opener = null;
let opened = 0;

/**
 * Show a dialog, and return a function that closes it. It has a `title` and a `view(state)`, and may have
 * `wide`, `key(event)`, `closed()` and `outdated(state)`, which closes it when the game has moved past it.
 */
export function openDialog(dialog) {
  if (open.length === 0) opener = opener || document.activeElement;
  opened += 1;
  open.push(Object.assign(dialog, { number: opened }));
  redraw();
  return () => closeWhere((other) => other === dialog);
}

/** Ask before doing something that is hard to take back. Resolves to whether the answer was yes. */
export function confirm(title, body, action, outdated) {
  return new Promise((resolve) => {
    const agree = () => {
      resolve(true);
      close();
    };
    const close = openDialog({
      title,
      outdated,
      closed: () => resolve(false),
      view: () => [body(), h('footer', button('Cancel', close), button(action, agree, { kind: 'danger' }))],
    });
  });
}

export function closeDialogs() {
  closeWhere(() => true);
}

export function dropOutdatedDialogs(state) {
  closeWhere((dialog) => dialog.outdated && dialog.outdated(state));
}

export function dialogIsOpen() {
  return open.length > 0;
}

export function dialogKey(event) {
  if (event.key === 'Escape') closeTop();
  else if (event.key === 'Tab') keepFocusInside(event);
  else if (top().key) top().key(event);
}

export function dialogView(state) {
  const dialog = top();
  if (!dialog) return null;
  const attributes = {
    class: { wide: dialog.wide },
    role: 'dialog',
    'aria-modal': true,
    'aria-labelledby': 'dialog-title',
    tabindex: -1,
    mounted: (node) => node.focus(),
  };
  return h('div.backdrop', { key: dialog.number, onclick: (event) => event.target === event.currentTarget && closeTop() },
    h('div.dialog', attributes,
      h('header', h('h2', { id: 'dialog-title' }, dialog.title), iconButton('close', 'Close', closeTop)),
      dialog.view(state)));
}

function top() {
  return open[open.length - 1];
}

function closeTop() {
  const shown = top();
  closeWhere((dialog) => dialog === shown);
}

async function closeWhere(test) {
  const closing = open.filter(test);
  if (closing.length === 0) return;
  open = open.filter((dialog) => !closing.includes(dialog));
  closing.forEach((dialog) => dialog.closed && dialog.closed());
  await redraw();
  if (open.length > 0 || !opener) return;
  opener.focus();
  opener = null;
}

function keepFocusInside(event) {
  const stops = Array.from(document.querySelector('.dialog').querySelectorAll(FOCUSABLE));
  const at = stops.indexOf(document.activeElement);
  const leaving = at < 0 || at === (event.shiftKey ? 0 : stops.length - 1);
  if (!leaving) return;
  event.preventDefault();
  stops[event.shiftKey ? stops.length - 1 : 0].focus();
}

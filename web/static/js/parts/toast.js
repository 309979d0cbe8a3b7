// A passing message: why something was refused.

import { h } from '../core/dom.js';
import { redraw } from '../core/store.js';
import { icon } from './art.js';

const SHOWN_MS = 7000;

let message = null;
let timer = null;

export function toast(text) {
  clearTimeout(timer);
  message = text;
  timer = setTimeout(clearToast, SHOWN_MS);
  redraw();
}

export function clearToast() {
  if (message) redraw();
  message = null;
}

export function toastView() {
  return h('div.toasts', { role: 'alert' }, message && h('p.toast', icon('warning'), h('span', message)));
}

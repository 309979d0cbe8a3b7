// With no real tray: the virtual camera's picture, and the panel's display, lights and buttons.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { store } from '../core/store.js';
import { button } from '../parts/controls.js';
import { lamp } from '../parts/lamp.js';
import { livePicture } from '../parts/live-picture.js';
import { throwVirtual } from './actions.js';
import { virtualDisplay } from './virtual-display.js';

const FRAME_REST_MS = 70;
const HOLD_MS = 1500;
const SLIP_PX = 12;
const LAMP_GROUPS = [
  ['Aboard', ['ship', 'captain', 'crew', 'mate']],
  ['Throws', ['throw_1', 'throw_2', 'throw_3']],
  ['Stand', ['stand']],
  ['Attention', ['attention']],
];

let holdTimer = null;
let held = false;
let byTouch = false;

export function virtualTray(state) {
  const keeps = state.turn && !state.paused ? state.turn.keep_choices : [];
  return h('section.virtual-tray',
    h('header',
      h('div', h('h2', 'Virtual tray'), h('small', 'Practice: not real dice')),
      virtualDisplay(state.tray.display)),
    h('div.viewfinder',
      livePicture('What the camera sees of the virtual tray', 'annotated=0', FRAME_REST_MS),
      h('div.keeps', keeps.map((keep) => button(`Keep ${keep}, throw one`, () => throwVirtual(keep), { key: `keep ${keep}` })))),
    h('div.panel',
      LAMP_GROUPS.map(([label, names]) => h('div.lamps',
        h('div', state.tray.lights.filter((light) => names.includes(light.name)).map(lamp)),
        h('small', { 'aria-hidden': true }, label))),
      panelButtons()));
}

export function panelButtons() {
  return [pushButton('undo', 'Undo', 'pause'), pushButton('stand', 'Stand', 'a new game')];
}

// A finger that is held still moves a little.
function isOff(button, { clientX: x, clientY: y }) {
  const box = button.getBoundingClientRect();
  return Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom) > SLIP_PX;
}

// Like the real ones, these can be held. From the keyboard, Shift stands for holding.
function pushButton(name, label, heldMeaning) {
  const press = (long) => send('/api/virtual/press', Object.assign({ button: name, long }, store.state.turn && !store.state.paused ? {} : { version: null }));
  const release = () => clearTimeout(holdTimer);
  const begin = () => {
    release();
    held = false;
    holdTimer = setTimeout(() => {
      held = true;
      press(true);
    }, HOLD_MS);
  };
  // After a touch the browser acts out a mouse press too, which must not begin again.
  const ontouchstart = () => {
    byTouch = true;
    begin();
  };
  const onclick = (event) => {
    if (!held || event.detail === 0) press(event.shiftKey);
    held = false;
    byTouch = false;
  };
  return h(`button.push.${name}`, {
    type: 'button',
    'aria-label': `Panel’s ${label} button`,
    'data-repeats': !store.state.turn || store.state.paused || null, // Stand is pressed once for each player.
    title: `Hold for ${heldMeaning}`,
    onmousedown: () => {
      if (!byTouch) begin();
      byTouch = false;
    },
    ontouchstart,
    ontouchmove: (event) => isOff(event.currentTarget, event.touches[0]) && release(),
    oncontextmenu: (event) => event.preventDefault(),
    onmouseup: release,
    onmouseleave: release,
    ontouchend: release,
    ontouchcancel: release,
    onclick,
  }, label);
}

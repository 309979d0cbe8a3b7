// A light of the panel. A lit one has rays, so that it differs from a dark one by more than colour.

import { h } from '../core/dom.js';
import { capital } from '../words/phrases.js';

const STATES = { on: 'on', off: 'off', blink: 'blinking' };
const RAYS = 'M12 1v2M12 21v2M1 12h2M21 12h2M4.2 4.2l1.4 1.4M18.4 18.4l1.4 1.4M4.2 19.8l1.4-1.4M18.4 5.6l1.4-1.4';

export function lampName(light) {
  return capital(light.name.replace('_', ' '));
}

export function lamp(light) {
  const attributes = { viewBox: '0 0 24 24', role: 'img', 'aria-label': `${lampName(light)} light: ${STATES[light.state]}` };
  return h(`svg.lamp.${light.state}`, Object.assign({ 'data-light': light.name }, attributes),
    h('circle', { cx: 12, cy: 12, r: 6.5 }), light.state !== 'off' && h('path', { d: RAYS }));
}

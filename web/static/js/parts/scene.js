// The sea, and a ship that gains its company and cargo as a turn goes on.

import { h } from '../core/dom.js';
import { use } from './art.js';

const CRATE_PLACES = [[232, 218], [278, 218]];
const MATE_PLACE = [300, 220];

/** `voyage` is the turn to draw: its `crew` and `cargo`, and a `key` that changes with the turn. */
export function scene(voyage) {
  return h('div.scene', { 'aria-hidden': true },
    h('svg.heavens', { viewBox: '0 0 400 160', preserveAspectRatio: 'xMaxYMin meet' },
      h('circle.sun', { cx: 338, cy: 58, r: 28 }),
      h('path.cloud', { d: 'M262 92a13 13 0 0 1 12-18 19 19 0 0 1 36-4 12 12 0 0 1 20 10 6 6 0 0 1-1 12z' }),
      h('path.stars', { d: 'M70 30h.1M130 74h.1M190 22h.1M250 48h.1M386 18h.1M380 124h.1M290 120h.1' })),
    waves('far', 'far-swell'),
    vessel(voyage),
    waves('near', 'swell'));
}

export function vessel(voyage) {
  return h('svg.vessel', { viewBox: '0 0 400 290', preserveAspectRatio: 'xMidYMax meet', 'aria-hidden': true },
    voyage.crew.length > 0
      ? h('g.arriving', { key: voyage.key }, ship(voyage))
      : h('g.awaited', { key: voyage.key }, use('masts-shape'), use('sails-shape'), use('hull-shape')));
}

function waves(distance, pattern) {
  return h(`svg.waves.${distance}`, h('rect', { width: '100%', height: 24, fill: `url(#${pattern})` }));
}

function ship({ crew, cargo }) {
  return [
    use('rigging'),
    crew.length > 1 && boarder('captain', [58, 196], use('captain')),
    use('wheel', { x: 96, y: 178 }),
    crew.length > 2 && boarder('crew', [164, 220], use('crew')),
    cargo.map((face, at) => boarder(`cargo-${at}`, CRATE_PLACES[at], use('crate'), h('text', { y: -12 }, face))),
    crew.length > 3 && boarder('mate', MATE_PLACE, use('mate')),
    use('hull'),
  ];
}

function boarder(role, [x, y], ...drawing) {
  return h('g', { key: role, transform: `translate(${x} ${y})` }, h(`g.boarding.${role}`, drawing));
}

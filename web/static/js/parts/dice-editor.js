// A row of dice to change: tap a die, then the face it should show.

import { h } from '../core/dom.js';
import { redraw } from '../core/store.js';
import { die } from './art.js';

const FACES = [1, 2, 3, 4, 5, 6];

/** The face that a key stands for, or undefined. */
export function faceOfKey(event) {
  return FACES.find((face) => String(face) === event.key);
}

export function faceKeys(choose, enabled = true) {
  return FACES.map((face) => h('button.face-key', {
    type: 'button',
    'aria-label': String(face),
    'aria-disabled': enabled ? null : true,
    'data-repeats': true,
    onclick: enabled ? () => choose(face) : null,
  }, die(face)));
}

export class DiceEditor {
  constructor(faces, selected, doubtful = []) {
    this.original = faces;
    this.faces = faces.slice();
    this.selected = selected;
    this.doubtful = doubtful;
  }

  get changed() {
    return this.faces.some((face, at) => face !== this.original[at]);
  }

  select(at) {
    this.selected = at;
    redraw();
  }

  set(face) {
    this.faces[this.selected] = face;
    redraw();
  }

  /** A typed digit sets the selected die and moves on, so a whole throw can be typed over. */
  key(event) {
    const face = faceOfKey(event);
    if (!face) return;
    this.set(face);
    this.select((this.selected + 1) % this.faces.length);
  }

  view() {
    return h('div.dice-editor',
      h('div.edited', { role: 'group', 'aria-label': 'The dice' }, this.faces.map((face, at) => this.dieButton(face, at))),
      h('p', this.faces.length > 1 ? 'Tap a die above, then the face it really shows:' : 'Tap the face it really shows:'),
      h('div.face-keys', { role: 'group', 'aria-label': 'Faces' }, faceKeys((face) => this.set(face))));
  }

  dieButton(face, at) {
    const doubtful = this.doubtful.includes(at) && face === this.original[at];
    const name = `Die ${at + 1} shows ${face}${doubtful ? ', in doubt' : ''}`;
    return h('button.edited-die', { type: 'button', 'aria-label': name, 'aria-pressed': at === this.selected, onclick: () => this.select(at) },
      die(face), doubtful && h('span.badge', '?'));
  }
}

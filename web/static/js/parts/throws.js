// Throws drawn as dice, and which throw a die on the screen came from.

import { h } from '../core/dom.js';
import { die, icon } from './art.js';

/** The positions in a throw of the dice that it did not take aboard. */
export function loose(thrown) {
  const taken = thrown.aboard.map((face) => thrown.faces.indexOf(face));
  return thrown.faces.map((face, at) => at).filter((at) => !taken.includes(at));
}

/** The faces lying beside the crew after a throw: its loose dice, and the one that was kept. */
export function looseFaces(thrown) {
  return (thrown.keep === null ? [] : [thrown.keep]).concat(loose(thrown).map((at) => thrown.faces[at]));
}

/** Where a turn's role die was thrown: which of its throws, and the position in it. */
export function roleOrigin(throws, face) {
  const index = throws.findIndex((thrown) => thrown.aboard.includes(face));
  return { face, index, at: throws[index].faces.indexOf(face) };
}

/** The same for each die lying beside the crew after `throws`. A kept die is traced back to its own throw. */
export function looseOrigins(throws) {
  if (throws.length === 0) return [];
  const index = throws.length - 1;
  const last = throws[index];
  const kept = last.keep === null ? [] : looseOrigins(throws.slice(0, index)).filter((origin) => origin.face === last.keep);
  return kept.slice(0, 1).concat(loose(last).map((at) => ({ face: last.faces[at], index, at })));
}

/** A throw as small dice, those that came aboard first. With `correct` it is a button that passes on the die tapped. */
export function throwView(thrown, label, correct) {
  const others = loose(thrown);
  const aboard = thrown.aboard.map((face) => thrown.faces.indexOf(face));
  const content = [
    aboard.concat(others).map((at) => die(thrown.faces[at], { 'data-at': at, class: { aboard: aboard.includes(at) } })),
    thrown.keep !== null && h('small', `kept ${thrown.keep}`),
    thrown.unconfirmed && h('span.mark.unconfirmed', icon('question')),
    thrown.corrected && h('span.mark', icon('pencil')),
  ];
  const name = `${label}: ${describe(thrown)}`;
  if (!correct) return h('span.throw', { key: thrown.id, role: 'img', 'aria-label': name }, content);
  const onclick = (event) => correct(Number(event.target.getAttribute('data-at')));
  return h('button.throw', { key: thrown.id, type: 'button', 'aria-label': `${name}. Change`, onclick }, content);
}

function describe(thrown) {
  const notes = [thrown.keep !== null && `kept ${thrown.keep}`, thrown.unconfirmed && 'unconfirmed', thrown.corrected && 'corrected'];
  return [thrown.faces.join(' ')].concat(notes.filter(Boolean)).join(', ');
}

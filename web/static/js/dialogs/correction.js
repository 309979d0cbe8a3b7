// Changing a throw that is already in the game, beside what the camera saw.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { redraw, store } from '../core/store.js';
import { button, choice } from '../parts/controls.js';
import { DiceEditor } from '../parts/dice-editor.js';
import { looseFaces } from '../parts/throws.js';
import { confirm, openDialog } from './dialog.js';

/** Open the turn whose throws are `throws`, at the die in position `at` of throw number `index`. */
export function openCorrection(throws, index, at) {
  const { game } = store.state;
  const edit = { throws };
  select(edit, index, at);
  edit.close = openDialog({
    title: ['Change ', h('bdi', throws[index].player), '’s throw'],
    wide: throws.some((thrown) => thrown.picture),
    view: () => view(edit),
    key: (event) => {
      const elsewhere = event.target.tagName === 'BUTTON' && !(changed(edit) && event.target.closest('.dice-editor'));
      if (event.key !== 'Enter' || elsewhere) return edit.editor.key(event);
      event.preventDefault();
      return save(edit);
    },
    outdated: (state) => state.game !== game || isGone(edit.thrown, state),
  });
}

/** Whether the throw was taken back or changed elsewhere, after which its id may mean another throw. */
function isGone(thrown, state) {
  const recent = [].concat(...state.sheet.map((round) => round.high_die.concat(round.roll_offs, ...round.turns.map((turn) => turn.throws))));
  const now = recent.find((other) => other.id === thrown.id);
  if (now) return now.player !== thrown.player || String(now.faces) !== String(thrown.faces);
  const olderThanSheet = state.sheet[0].round > 1 && recent.every((other) => other.id > thrown.id);
  return !olderThanSheet || state.change.events.some((event) => event.type === 'corrected' && event.id <= thrown.id);
}

function select(edit, index, at) {
  const thrown = edit.throws[index];
  Object.assign(edit, { index, thrown, keep: thrown.keep, editor: new DiceEditor(thrown.faces, at) });
  redraw();
}

function changed(edit) {
  return edit.editor.changed || edit.keep !== edit.thrown.keep;
}

function view(edit) {
  const { thrown, throws } = edit;
  const tabs = throws.map((other, index) => ({ value: index, label: `Throw ${index + 1}` }));
  const confirming = thrown.unconfirmed && !changed(edit);
  return [
    h('div.beside',
      thrown.picture && h('figure', h('img.picture', { src: thrown.picture, alt: '' }), h('figcaption', 'What the camera saw')),
      h('div',
        throws.length > 1 && choice('Which throw', tabs, edit.index, (tab) => select(edit, tab.value, 0)),
        thrown.unconfirmed && h('p.remark', 'The camera guessed this throw, and nobody has checked it.'),
        edit.editor.view(),
        thrown.keep !== null && keptDie(edit))),
    h('footer', button('Cancel', edit.close),
      button(confirming ? 'It is right' : 'Save', () => save(edit), { kind: 'primary', icon: 'check', enabled: confirming || changed(edit) })),
  ];
}

function keptDie(edit) {
  const faces = Array.from(new Set(looseFaces(edit.throws[edit.index - 1])));
  return choice('Cargo die kept', faces.map((face) => ({ value: face, label: `Kept the ${face}` })), edit.keep, (option) => {
    edit.keep = option.value;
    redraw();
  });
}

async function save(edit) {
  if (!changed(edit) && !edit.thrown.unconfirmed) return;
  const body = { throw: edit.thrown.id, faces: edit.editor.faces, keep: edit.keep, version: store.state.version };
  const askFirst = async (refusal) => {
    const dropped = () => [
      h('p', 'With these dice, what came after no longer fits. This would be taken off the sheet:'),
      h('ul.dropped', { tabindex: 0, 'aria-label': 'Moves to drop' }, refusal.dropped.map((sentence) => h('li', sentence))),
      h('p', 'Undo brings it all back.'),
    ];
    if (await confirm('Drop later moves?', dropped, 'Change and drop them')) send('/api/correct', Object.assign({ confirm: true }, body));
  };
  if (await send('/api/correct', body, { would_drop: askFirst })) edit.close();
}

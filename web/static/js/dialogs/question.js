// The tray is unsure of a throw: its picture with the doubtful dice ringed, and its best guess to accept or change.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { player } from '../parts/art.js';
import { button } from '../parts/controls.js';
import { DiceEditor } from '../parts/dice-editor.js';
import { openDialog } from './dialog.js';

let lastAsked = null;

/** Each question opens by itself once. If it is closed unanswered, the playing screen offers it again. */
export function askNewQuestion(state) {
  if (state.tray.question && identity(state) !== lastAsked) openQuestion(state);
}

export function openQuestion(state) {
  const question = state.tray.question;
  const asked = identity(state);
  const editor = new DiceEditor(question.faces, question.doubtful[0] || 0, question.doubtful);
  const answer = () => send('/api/question/answer', { id: question.id, faces: editor.faces });
  lastAsked = asked;
  openDialog({
    title: question.text,
    wide: true,
    outdated: (later) => identity(later) !== asked,
    key: (event) => {
      if (event.key === 'Enter' && event.target.tagName !== 'BUTTON') answer();
      else editor.key(event);
    },
    view: () => [
      h('div.beside',
        question.pictured && h('figure',
          h('img.picture', { src: `/api/question/picture?question=${encodeURIComponent(asked)}`, alt: '' }),
          h('figcaption', 'What the camera saw, with the doubt ringed')),
        h('div', h('p.thrower', player(state, question.player)), editor.view())),
      h('footer',
        button('That was not a throw', () => send('/api/question/dismiss', { id: question.id })),
        button(editor.changed ? 'Use these dice' : 'Yes, that’s right', answer, { kind: 'primary', icon: 'check' })),
    ],
  });
}

function identity(state) {
  const question = state.tray.question;
  return question && `${state.boot}-${question.id}-${question.faces.join('')}-${question.text}`;
}

// Renaming a player in every game, or merging two spellings of one person.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { request } from '../core/http.js';
import { redraw } from '../core/store.js';
import { toggle } from '../parts/controls.js';
import { openDialog } from './dialog.js';

export function openRename(name, renamed) {
  const form = { player: name, to: name, merge: false };
  const onsubmit = async (event) => {
    event.preventDefault();
    if (!(await send('/api/players/rename', form))) return;
    close();
    const { names } = await request('/api/remembered').catch(() => ({ names: [] }));
    renamed(names.find((known) => known.toLowerCase() === form.to.trim().toLowerCase()) || '');
  };
  const change = (values) => {
    Object.assign(form, values);
    redraw();
  };
  const close = openDialog({
    title: ['Rename ', h('bdi', name)],
    view: () => [
      h('form', { onsubmit },
        h('label', { for: 'new-name' }, 'New name, in every game'),
        h('div.field-row',
          h('input', { id: 'new-name', type: 'text', dir: 'auto', autocomplete: 'off', value: form.to, oninput: (event) => change({ to: event.target.value }) }),
          h('button.button.primary', { type: 'submit' }, 'Rename'))),
      toggle('Merge', 'If that name is already in the logbook, make them one player. This cannot be undone.', form.merge, (merge) => change({ merge })),
    ],
  });
}

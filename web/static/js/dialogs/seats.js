// Who is at the table: joining, leaving, sitting out, buying back in, and handing a turn to the player who really threw it.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { redraw, store } from '../core/store.js';
import { player } from '../parts/art.js';
import { button } from '../parts/controls.js';
import { absence } from '../words/phrases.js';
import { confirm, openDialog } from './dialog.js';

export function playerButtons(state, names, choose) {
  return h('div.player-buttons', names.map((name) => button(player(state, name), () => choose(name), { key: name })));
}

export function openHandTurn() {
  const owner = store.state.hand_turn.player;
  const close = openDialog({
    title: 'Whose turn was it really?',
    outdated: (state) => !state.hand_turn || state.hand_turn.player !== owner,
    view: (state) => [
      h('p', state.hand_turn.finished ? 'The turn that just ended' : 'This turn', ' is down to ', h('bdi', owner), '. Give it, dice and all, to:'),
      playerButtons(state, state.hand_turn.to, async (name) => (await send('/api/hand-turn', { player: name })) && close()),
    ],
  });
}

export function openSeats() {
  const newcomer = { name: '' };
  openDialog({
    title: 'Join or leave',
    outdated: (state) => !state.turn,
    view: (state) => [
      !state.can_join && h('p.remark', { role: 'status' }, 'The table is full. Somebody has to leave before anyone can join.'),
      h('ul.seats', state.players.filter((entry) => !entry.left).map((entry) => seatRow(state, entry))),
      joinForm(state, newcomer),
    ],
  });
}

function seatRow(state, entry) {
  const { name } = entry;
  const offer = (label, action, enabled = true) => button(label, action, { name: `${label}: ${name}`, enabled });
  const sitOut = (away) => () => send('/api/sit-out', { player: name, away });
  return h('li', { key: name },
    h('span.sitter', player(state, name), h('small', absence(state, entry))),
    entry.out && offer('Buy back in', () => send('/api/rebuy', { player: name })),
    !entry.out && (state.away.includes(name) ? offer('Come back', sitOut(false)) : offer('Sit out', sitOut(true), state.may_sit_out.includes(name))),
    offer('Leave', () => leave(state, name), state.may_leave.includes(name)));
}

async function leave(state, name) {
  const others = state.players.filter((entry) => !entry.left && !entry.out && entry.name !== name);
  const body = () => h('p', 'Only ', h('bdi', others[0].name), ' would be left, and would win.');
  if (others.length > 1 || await confirm('This ends the game', body, 'Leave and end the game', (later) => !later.turn)) send('/api/leave', { player: name });
}

function joinForm(state, newcomer) {
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await send('/api/join', { player: newcomer.name })) newcomer.name = '';
    redraw();
  };
  const oninput = (event) => {
    newcomer.name = event.target.value;
  };
  return h('form', { onsubmit },
    h('label', { for: 'newcomer' }, 'New player'),
    h('div.field-row',
      h('input', { id: 'newcomer', type: 'text', dir: 'auto', autocomplete: 'off', value: newcomer.name, oninput }),
      h('button.button.primary', { type: 'submit', 'aria-disabled': state.can_join ? null : true }, 'Join')));
}

// Who is at the table: joining, leaving, sitting out, buying back in, and handing a turn to the player who really threw it.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { redraw, store } from '../core/store.js';
import { player } from '../parts/art.js';
import { button } from '../parts/controls.js';
import { absence } from '../words/phrases.js';
import { confirm, openDialog } from './dialog.js';

const MOST_ROOMY = 8;

export function playerButtons(state, names, choose) {
  return h('div.player-buttons', { class: { crowd: names.length > MOST_ROOMY } }, names.map((name) => button(player(state, name), () => choose(name), { key: name })));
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
      !state.can_join && h('p.remark', { role: 'status' }, state.can_come_back
        ? 'The table is full. Somebody has to leave before anyone can join.'
        : 'This is the last round, so nobody can join or come back.'),
      joinForm(state, newcomer),
      h('ul.seats', state.players.filter((entry) => !entry.left).map((entry) => seatRow(state, entry))),
    ],
  });
}

function seatRow(state, entry) {
  const { name } = entry;
  const offer = (label, action, enabled = true) => button(label, action, { name: `${label}: ${name}`, enabled });
  const comeBack = () => send('/api/sit-out', { player: name, away: false });
  return h('li', { key: name },
    h('span.sitter', player(state, name), h('small', absence(state, entry))),
    entry.out && offer('Buy back in', () => send('/api/rebuy', { player: name }), state.may_rebuy.includes(name)),
    !entry.out && (state.away.includes(name)
      ? offer('Come back', comeBack, state.can_come_back)
      : offer('Sit out', () => sitOut(state, name), state.may_sit_out.includes(name))),
    offer('Leave', () => leave(state, entry), state.may_leave.includes(name)));
}

async function sitOut(state, name) {
  const { turn } = state;
  const body = () => h('p', h('bdi', name), turn.can_stand ? ` stands on ${turn.score} first.` : ' is in the middle of a turn, which will score 0.');
  const isThrowing = turn.player === name && turn.rolls_used > 0;
  if (!isThrowing || await confirm('Sit out now?', body, 'Sit out', (later) => later.version !== state.version)) send('/api/sit-out', { player: name });
}

async function leave(state, { name, total }) {
  const others = state.players.filter((entry) => !entry.left && !entry.out && entry.name !== name);
  const [title, action, ...words] = others.length > 1
    ? ['Leave for good?', 'Leave the game', h('bdi', name), ` gives up a total of ${total}, and would join again as a newcomer. To keep it, sit out instead.`]
    : ['This ends the game', 'Leave and end the game', 'Only ', h('bdi', others[0].name), ' would be left, and would win.'];
  if (await confirm(title, () => h('p', words), action, (later) => !later.turn)) send('/api/leave', { player: name });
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

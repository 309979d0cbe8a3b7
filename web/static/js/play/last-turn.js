// The turn that just ended, kept on show while the next is played.

import { h } from '../core/dom.js';
import { openCorrection } from '../dialogs/correction.js';
import { die, player } from '../parts/art.js';
import { looseOrigins, roleOrigin } from '../parts/throws.js';
import { listed, outcome, ROLES } from '../words/phrases.js';

export function lastTurn(state) {
  const turn = state.last_turn;
  if (!turn) return h('section.card.last-turn', h('p.remark', `Take ${listed(state.roles.map((face, at) => `a ${ROLES[at]}`))} aboard, in that order. What is left is your score.`));
  return h('section.card.last-turn', { key: `${turn.round} ${turn.player}`, 'aria-label': 'Last turn' },
    h('div.who', h('small', 'Last turn'), player(state, turn.player)),
    turn.throws.length > 0 && finalDice(turn),
    h('strong.outcome', { class: { scored: turn.score > 0 } }, outcome(turn)));
}

function finalDice(turn) {
  const origins = turn.crew.map((face) => roleOrigin(turn.throws, face)).concat(looseOrigins(turn.throws));
  const onclick = (event) => {
    const { index, at } = origins[event.target.getAttribute('data-at') || origins.length - 1];
    openCorrection(turn.throws, index, at);
  };
  const name = `Last turn’s dice: ${origins.map((origin) => origin.face).join(' ')}. Change`;
  return h('button.throw', { type: 'button', 'aria-label': name, onclick },
    origins.map((origin, place) => die(origin.face, { 'data-at': place, class: { aboard: place < turn.crew.length } })));
}

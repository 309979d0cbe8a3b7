// Under the sea line: the dice aboard and the throws of this turn, or the throws that settle a tie.

import { send } from '../commands.js';
import { h } from '../core/dom.js';
import { openCorrection } from '../dialogs/correction.js';
import { playerButtons } from '../dialogs/seats.js';
import { die, emptyDie, player } from '../parts/art.js';
import { looseOrigins, roleOrigin, throwView } from '../parts/throws.js';
import { capital, ROLES } from '../words/phrases.js';

const DICE = 5;
const MOST_TIE_THROWS = 8;
const ROOMY_TIE_THROWS = 3;

export function deck(state) {
  if (state.phase === 'choosing') {
    return h('div.deck', playerButtons(state, state.starters, (name) => send('/api/starter', { player: name })));
  }
  if (state.phase !== 'playing') return h('div.deck', tieThrows(state));
  return h('div.deck',
    h('div.quay', h('div.berths', roleBerths(state), cargoBerths(state)), gauges(state)),
    h('div.throws', Array.from({ length: state.turn.rolls_allowed }, (_, index) => throwSlot(state.turn, index))));
}

function roleBerths({ roles, turn }) {
  return roles.map((face, index) => {
    const role = capital(ROLES[index]);
    const aboard = index < turn.crew.length;
    return h('div.berth', { class: { filled: aboard, next: index === turn.crew.length } },
      aboard
        ? dieButton(turn, roleOrigin(turn.throws, face), `${role} aboard`)
        : h('span.place', { role: 'img', 'aria-label': `${role} needs a ${face}` }, emptyDie(face)),
      h('span.label', { 'aria-hidden': true }, role));
  });
}

function cargoBerths({ roles, turn }) {
  const loaded = turn.cargo.length > 0;
  const places = loaded
    ? looseOrigins(turn.throws).map((origin) => dieButton(turn, origin, 'Cargo'))
    : Array.from({ length: DICE - roles.length }, () => h('span.place', emptyDie()));
  return h('div.berth.hold', { class: { filled: loaded, pair: places.length > 1 } },
    h('div', places),
    h('span.label', 'Cargo', loaded && h('strong', ` ${turn.cargo.reduce((sum, face) => sum + face)}`)));
}

function dieButton(turn, { face, index, at }, name) {
  const onclick = () => openCorrection(turn.throws, index, at);
  return h('button.place', { key: `${turn.throws[index].id} ${at}`, type: 'button', 'aria-label': `${name}: ${face}. Change`, onclick }, die(face));
}

function gauges(state) {
  const left = state.turn.rolls_allowed - state.turn.rolls_used;
  const best = state.rules.scoring !== 'target' && state.to_beat;
  return h('div.gauges',
    h('p.gauge.throws-left', h('strong', left), h('span', left === 1 ? ' throw left' : ' throws left')),
    best && h('p.gauge.to-beat', h('strong', best.score), h('span', ' to beat', h('small', ' ', player(state, best.player)))));
}

function throwSlot(turn, index) {
  const label = `Throw ${index + 1}`;
  if (index >= turn.throws.length) return h('span.throw.unused', { key: index }, label);
  return throwView(turn.throws[index], label, (at) => openCorrection(turn.throws, index, at));
}

function tieThrows(state) {
  const round = state.sheet[state.sheet.length - 1];
  const throws = !round ? [] : state.phase === 'first_player' ? round.high_die : round.roll_offs;
  return h('ul.tie-throws', { class: { few: throws.length < ROOMY_TIE_THROWS } },
    throws.slice(1 - MOST_TIE_THROWS).map((thrown) => h('li', { key: thrown.id },
      throwView(thrown, thrown.player, (at) => openCorrection([thrown], 0, at)), player(state, thrown.player))),
    h('li', h('span.throw', Array.from({ length: state.turn.to_throw }, () => emptyDie())), player(state, state.turn.player)));
}

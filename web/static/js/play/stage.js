// The heart of the playing screen: whose turn it is and what to do, over the sea with their ship.

import { h } from '../core/dom.js';
import { icon, player } from '../parts/art.js';
import { momentView } from '../parts/moment.js';
import { scene } from '../parts/scene.js';
import { instruction, roundResult, standWins, understoodStand } from '../words/instruction.js';
import { STAND_WAITS } from '../words/phrases.js';
import { deck } from './deck.js';

const TRAY_STATES = {
  ready: ['check', 'Tray ready'],
  rolling: ['die', 'Dice rolling'],
  hand: ['hand', 'Hand in the tray'],
  question: ['question', 'The tray has a question'],
  no_camera: ['no-camera', 'No camera'],
  no_tray: ['no-camera', 'No tray in view'],
};

export function stage(state) {
  const { order, reason } = instruction(state);
  return h('section.stage', { class: { winning: standWins(state.turn) && !state.paused && !state.tray.question } },
    h('div.sky',
      h('div.orders',
        trayState(state.tray),
        h('h1', player(state, state.turn.player)),
        h('p.order', order),
        note(state) || h('p.reason', reason)),
      scene(voyage(state)),
      momentView()),
    deck(state));
}

function trayState(tray) {
  const [picture, words] = TRAY_STATES[tray.state];
  return h('p.tray-state', { 'data-state': tray.state }, icon(picture), words, tray.camera === 'virtual' && ' · virtual dice');
}

/** The one thing, if any, that matters more than the reason for the instruction. */
function note(state) {
  const tray = state.tray;
  const stood = understoodStand(state);
  const result = roundResult(state);
  if (state.paused) return null;
  if (tray.question) return callout('question', tray.question.text);
  if (tray.stand_waits) return callout('anchor', STAND_WAITS);
  if (tray.hint) return callout('warning', tray.hint);
  if (stood) return callout('anchor', stood);
  return result && callout('crown', result);
}

export function callout(picture, text) {
  return h('div.callout', { key: text }, icon(picture), h('p', text));
}

function voyage(state) {
  const turn = state.turn;
  if (state.phase === 'playing') return { key: `${state.round} ${turn.player}`, crew: turn.crew, cargo: turn.cargo };
  return { key: state.phase, crew: state.roles, cargo: [] };
}

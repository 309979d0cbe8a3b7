// One page to print and leave on the table: the rules in force, the lights and buttons, and how to join.

import { h } from '../core/dom.js';
import { die } from '../parts/art.js';
import { button, card } from '../parts/controls.js';
import { offered } from '../words/house-rules.js';
import { capital, goal, lesson, ROLES } from '../words/phrases.js';
import { joinCard } from './tray-setup.js';

const PANEL = [
  ['Ship, captain and crew lights', 'Each comes on as that die comes aboard.'],
  ['Lights 1, 2 and 3', 'One for each throw left. All three blink while the game is paused.'],
  ['Stand light', 'On when you may stand. It blinks when the tray is unsure, and Stand accepts its guess.'],
  ['Attention light', 'Look at the screen: the dice did not count, or something is wrong.'],
  ['Stand button', 'Keeps your cargo. After a game, hold it for a rematch, or press it once for each player and then hold it.'],
  ['Undo button', 'Takes back the last move. Hold it to pause.'],
  ['Both buttons', 'Hold them for 3 seconds to shut the tray down.'],
];

export function tableCardScreen(state) {
  return h('div.sheet-of-cards.table-card',
    h('header.heading', h('div', h('h1', 'Ship, Captain and Crew')), h('div.tools', button('Print', () => window.print(), { kind: 'primary' }))),
    card('Your turn', 'turn-rules',
      h('ol.lesson', state.roles.map((face, index) => h('li', die(face), h('span.unseen', `${face}: `), capital(ROLES[index])))),
      h('p', lesson(state.roles), ' With throws left, stand on it or throw it again. Without a full crew you score 0.')),
    card(goal(state), 'rules-in-force', terms(rulesInForce(state.rules))),
    state.tray.has_stand_button && card('Lights and buttons', 'panel-guide', terms(PANEL)),
    joinCard());
}

function rulesInForce(rules) {
  return offered(rules).filter((rule) => rules[rule.key] && rule.key !== 'order' && !['target', 'round_limit'].includes(rule.key)).map((rule) => {
    const chosen = rule.choices && rule.choices.find((option) => option.value === rules[rule.key]);
    return [rule.label, rule.range ? String(rules[rule.key]) : (chosen || rule).line];
  });
}

function terms(pairs) {
  return h('ul', pairs.map(([term, meaning]) => h('li', h('strong', `${term}: `), meaning)));
}

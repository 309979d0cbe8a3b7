// The rules of a new game: four presets, with every house rule folded away beneath them.

import { h } from '../core/dom.js';
import { redraw } from '../core/store.js';
import { icon } from '../parts/art.js';
import { card, choice, explained, repeatButton, toggle } from '../parts/controls.js';
import { duration } from '../words/duration.js';
import { offered, PRESETS, twists } from '../words/house-rules.js';
import { goalUnder } from '../words/phrases.js';

export function rulesCard(draft, players) {
  const rules = draft.rules;
  const unfold = () => change(draft, { showRules: !draft.showRules });
  return card('Which game?', 'rules',
    h('div.presets', PRESETS.map((preset) => presetButton(rules, preset, players))),
    toggle('Coach', 'Shows the exact odds and the best move.', draft.coach, (coach) => change(draft, { coach })),
    h('button.setting', { type: 'button', 'aria-expanded': draft.showRules, onclick: unfold },
      explained('House rules', summary(rules)), icon(draft.showRules ? 'up' : 'down')),
    draft.showRules && offered(rules).map((rule) => ruleControl(rules, rule)));
}

function change(target, values) {
  Object.assign(target, values);
  redraw();
}

function matches(rules, preset) {
  return Object.keys(preset.rules).every((key) => rules[key] === preset.rules[key]);
}

function summary(rules) {
  const ownScoring = !PRESETS.some((preset) => matches(rules, preset));
  return (ownScoring ? [goalUnder(rules)] : []).concat(twists(rules)).join(' · ') || 'The usual rules.';
}

function presetButton(rules, preset, players) {
  const chosen = matches(rules, preset);
  return h('button.preset', { type: 'button', 'aria-pressed': chosen, onclick: () => change(rules, preset.rules) },
    explained(preset.label, [preset.line, h('br'), duration(preset.rules, Math.max(1, players))]), chosen && icon('check'));
}

function ruleControl(rules, rule) {
  const set = (value, also) => change(rules, Object.assign({ [rule.key]: value }, also));
  if (rule.choices) return choice(rule.label, rule.choices, rules[rule.key], (option) => set(option.value, option.also));
  if (rule.range) return stepper(rule, rules[rule.key], set);
  return toggle(rule.label, rule.line, rules[rule.key], set);
}

// What is typed goes to the server as it is, so that a number out of range is refused by name and never bent to fit.
function stepper(rule, value, set) {
  const [least, most] = rule.range;
  const oninput = (event) => set(/^\d{1,9}$/.test(event.target.value) ? Number(event.target.value) : event.target.value);
  const step = (by) => set(Math.min(most, Math.max(least, (Number(value) || 0) + by)));
  return h('div.setting', { key: rule.key },
    explained(rule.label, rule.line),
    repeatButton('minus', `${rule.label}: one less`, () => step(-1), value !== least),
    h('input.number', { type: 'text', inputmode: 'numeric', pattern: '[0-9]*', 'aria-label': rule.label, value: String(value), oninput }),
    repeatButton('plus', `${rule.label}: one more`, () => step(1), value !== most));
}

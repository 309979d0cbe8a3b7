// The exact odds of each choice, and the one the server advises.

import { h } from '../core/dom.js';
import { icon } from '../parts/art.js';
import { percent } from '../words/phrases.js';

const GOALS = { target: 'Reaches target', lead: 'Takes lead' };

export function coach(advice) {
  return h('section.coach', { 'aria-label': 'Coach' },
    h('p', icon('compass'), h('span', advice ? advice.text : 'Working out the odds…')),
    advice && odds(advice));
}

/** The figures worth a column: the mean score, and the chance of whatever is being played for. */
function columns(advice) {
  return [
    advice.crew_chance < 1 && ['Full crew', () => percent(advice.crew_chance)],
    ['Average', (option) => option.mean.toFixed(1)],
    advice.goal === 'places' && ['Points', (option) => option.points.toFixed(2)],
    GOALS[advice.goal]
      ? [GOALS[advice.goal], (option) => percent(option.chance)]
      : advice.round_chance !== null && ['Wins round', (option) => percent(option.round_chance)],
  ].filter(Boolean);
}

function odds(advice) {
  const shown = columns(advice);
  const choosing = advice.options.length > 1;
  return h('table',
    h('thead', h('tr', choosing && h('td'), shown.map(([title]) => h('th', { scope: 'col' }, title)))),
    h('tbody', advice.options.map((option, index) => h('tr', { class: { best: index === advice.best } },
      choosing && h('th', { scope: 'row' }, optionName(option)),
      shown.map(([, figure]) => h('td', figure(option)))))));
}

function optionName(option) {
  if (option.action === 'stand') return 'Stand';
  return option.keep === null ? 'Throw' : `Keep ${option.keep}`;
}

// The exact odds of each choice, and the one the server advises.

import { h } from '../core/dom.js';
import { icon } from '../parts/art.js';
import { percent } from '../words/phrases.js';

const GOALS = { target: 'reach the target', lead: 'take the lead' };

export function coach(advice) {
  const choosing = advice !== null && advice.options.length > 1;
  const figures = advice ? figuresFor(advice, choosing) : [];
  return h('section.card.coach', { 'aria-label': 'Coach' },
    icon('compass'),
    h('p.explained',
      h('strong', advice ? advice.text : 'Coach'),
      choosing && h('small', figures.map((figure) => figure.name).join(' · '))),
    advice && h('ul', choosing
      ? advice.options.map((option, index) => optionTile(option, figures, index === advice.best))
      : figures.map((figure) => h('li', h('strong', figure.of(advice.options[0])), h('small', figure.name)))));
}

/** The mean score, and the odds of whatever is being played for. */
function figuresFor(advice, choosing) {
  return [
    advice.crew_chance < 1 && { name: 'Full crew', of: () => percent(advice.crew_chance) },
    choosing && { name: 'Average score', of: (option) => option.mean.toFixed(2) },
    choosing && stakeFigure(advice),
  ].filter(Boolean);
}

function stakeFigure(advice) {
  if (advice.goal === 'places') return { name: '3-2-1 points', of: (option) => option.points.toFixed(2) };
  if (GOALS[advice.goal]) return { name: `To ${GOALS[advice.goal]}`, of: (option) => percent(option.chance) };
  // In a race a round wins nothing, and its odds beside the advice would seem to contradict it.
  return advice.goal === 'round' && { name: 'To win the round', of: (option) => percent(option.round_chance) };
}

function optionTile(option, figures, best) {
  const name = option.action === 'stand' ? 'Stand' : option.keep === null ? 'Throw' : `Keep ${option.keep}`;
  return h('li', { class: { best } },
    h('strong', name, best && icon('check')), h('small', figures.map((figure) => figure.of(option)).join(' · ')));
}

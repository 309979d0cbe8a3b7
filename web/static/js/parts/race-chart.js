// Everyone's total, round by round. A line ends in its player's flag and has its own dashes.

import { h } from '../core/dom.js';
import { amount, count } from '../words/phrases.js';
import { flag, flagOf } from './art.js';

// In per cent of the chart, which is stretched to fit: only the lines scale, never the lettering.
const PLOT = { left: 8, right: 90, top: 7, bottom: 86 };
const FLAG_STEP = 10.5;
const MOST_TICKS = { across: 8, up: 4 };

export function raceChart(game) {
  const rounds = game.sheet.filter((round) => round.turns.length > 0);
  const lines = game.players.map((entry) => ({ seat: flagOf(game, entry.name), points: course(game, rounds, entry.name) }))
    .filter((line) => line.points.length > 0);
  const top = Math.max(1, game.target || 0, ...lines.map((line) => Math.max(...line.points.map((point) => point.total))));
  const x = (round) => PLOT.left + (PLOT.right - PLOT.left) * round / Math.max(1, rounds.length);
  const y = (total) => PLOT.bottom - (PLOT.bottom - PLOT.top) * total / top;
  const ends = spread(lines.map((line) => ({ seat: line.seat, y: y(line.points[line.points.length - 1].total) })));
  return h('div.race', h('svg', { role: 'img', 'aria-label': summary(game, rounds) },
    ticks(top, MOST_TICKS.up).map((total) => [rule('grid', y(total)), h('text.up', at(PLOT.left - 1.5, y(total)), total)]),
    game.target !== null && rule('target', y(game.target)),
    ticks(rounds.length, MOST_TICKS.across).map((round) => h('text.across', at(x(round), 97), round || 'Round')),
    h('svg.courses', { viewBox: '0 0 100 100', preserveAspectRatio: 'none' }, lines.map((line) =>
      h(`polyline.seat-${line.seat}`, { points: line.points.map((point) => `${x(point.round)},${y(point.total)}`).join(' ') }))),
    ends.map((end) => h('svg.pennant', at(PLOT.right + 1.5, end.y), flag(end.seat, { y: -7.5, width: 20, height: 15 })))));
}

function course(game, rounds, name) {
  const points = [];
  rounds.forEach((round, index) => {
    const entry = round.totals.find((candidate) => candidate.name === name);
    if (entry && points.length === 0) points.push({ round: index, total: game.rules.scoring === 'chips' ? game.rules.chips : 0 });
    if (entry) points.push({ round: index + 1, total: entry.total });
  });
  return points;
}

/** Round numbers from 0 up to `top`, in at most `most` steps. */
function ticks(top, most) {
  const step = [1, 2, 5, 10, 25, 50, 100, 250, 500].find((size) => top / size < most + 1) || 1000;
  return Array.from({ length: Math.floor(top / step) + 1 }, (_, index) => index * step);
}

/** Move flags apart just enough that none hides another. */
function spread(ends) {
  const step = Math.min(FLAG_STEP, (PLOT.bottom - PLOT.top) / ends.length);
  ends.sort((a, b) => a.y - b.y);
  ends.forEach((end, index) => {
    const roomBelow = PLOT.bottom - (ends.length - 1 - index) * step;
    end.y = Math.max(Math.min(end.y, roomBelow), index > 0 ? ends[index - 1].y + step : PLOT.top);
  });
  return ends;
}

function at(x, y) {
  return { x: `${x}%`, y: `${y}%` };
}

function rule(kind, y) {
  return h(`line.${kind}`, { x1: `${PLOT.left}%`, x2: `${PLOT.right}%`, y1: `${y}%`, y2: `${y}%` });
}

function summary(game, rounds) {
  const totals = game.players.map((entry) => `${entry.name} ${amount(entry.total, game.rules.scoring)}`);
  return `The race over ${count(rounds.length, 'round')}: ${totals.join(', ')}`;
}

// How a finished game was won.
import { amount, count } from './phrases.js';

// The round that these end in may never have been played out, so the rounds are not counted.
const CUT_SHORT = {
  others_left: 'Everyone else has left.',
  ended_early: 'The game was ended early.',
};

export function howItWasWon(state) {
  const winner = state.players.find((entry) => state.winners.includes(entry.name));
  if (!winner) return 'The game was ended before a round was finished.';
  const pot = state.pot > 0 && `${amount(state.pot, 'chips')} stayed in the pot, unwon.`;
  return [margin(state, amount(winner.total, state.rules.scoring)), rollOff(state), pot].filter(Boolean).join(' ');
}

function margin(state, won) {
  if (CUT_SHORT[state.ending]) return `${won}. ${CUT_SHORT[state.ending]}`;
  if (state.ending === 'best_score') return `The best cargo: ${won}.`;
  const reason = state.ending === 'last_in' ? ' Nobody else has a chip.' : '';
  return `${won} after ${count(state.round, 'round')}${state.ending === 'round_limit' ? ', the most at the end' : ''}.${reason}`;
}

// Only the last exchange decided: the winner's last throw, and those made against it.
function rollOff(state) {
  const [winner] = state.winners;
  const throws = state.sheet[state.sheet.length - 1].roll_offs;
  const total = state.players.find((entry) => entry.name === winner).total;
  const wasLevel = state.rules.scoring === 'chips' || state.players.some((entry) => entry.name !== winner && !entry.left && entry.total === total);
  if (CUT_SHORT[state.ending] || !wasLevel || !throws.some((thrown) => thrown.player === winner)) return null;
  const times = (name) => throws.filter((thrown) => thrown.player === name);
  const last = (name) => times(name).pop().faces.reduce((sum, face) => sum + face);
  const rivals = state.players.map((entry) => entry.name).filter((name) => name !== winner && times(name).length >= times(winner).length);
  const best = Math.max(...rivals.map(last));
  return rivals.length > 0 && best < last(winner) ? `Settled by a roll-off: ${last(winner)} against ${best}.` : 'Settled by a roll-off.';
}

// Small pieces of English that the screens and the caller share.

const NUMBERS = ['no', 'one', 'two', 'three', 'four', 'five'];
const UNITS = { target: 'point', single_round: 'point', rounds: 'token', points: 'point', chips: 'chip' };

/** What the faces in a game's `roles` stand for, in order. */
export const ROLES = ['ship', 'captain', 'crew', 'mate'];

export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

export function dice(number) {
  return `${NUMBERS[number]} ${number === 1 ? 'die' : 'dice'}`;
}

export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function listed(items) {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items[items.length - 1]}`;
}

/** A chance as a percentage that is only 0 or 100 when it is certain. */
export function percent(chance) {
  const text = (chance * 100).toFixed(1);
  if (text === '0.0') return chance > 1e-12 ? '<0.1%' : '0%';
  if (text === '100.0') return chance < 1 - 1e-12 ? '>99.9%' : '100%';
  return `${text}%`;
}

/** A total in what the game counts, such as "3 tokens". */
export function amount(total, scoring) {
  return count(total, UNITS[scoring]);
}

export function goal(game) {
  if (game.target !== null) return `First to ${amount(game.target, game.rules.scoring)}`;
  return game.rules.scoring === 'chips' ? 'Last with chips wins' : 'Best cargo wins';
}

export function victory(winners) {
  if (winners.length === 0) return 'Nobody wins';
  return `${listed(winners)} ${winners.length === 1 ? 'wins' : 'share the win'}`;
}

/** How a turn of the sheet came out, in a word or two. */
export function outcome(turn) {
  if (turn.ending === null) return 'Playing';
  if (turn.ending === 'void') return 'Not counted';
  if (turn.ending === 'skipped') return 'Skipped';
  return turn.score > 0 ? `Scored ${turn.score}` : `No ${ROLES[turn.crew.length]}`;
}

export function when(timestamp) {
  const style = { day: 'numeric', month: 'short', year: 'numeric', hour: 'numeric', minute: '2-digit' };
  return new Date(timestamp).toLocaleString(undefined, style);
}

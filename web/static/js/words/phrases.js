// Small pieces of English that the screens and the caller share.

const NUMBERS = ['no', 'one', 'two', 'three', 'four', 'five'];
const MOST_NAMED = 4; // More winners than this are told by their crowns.
const UNITS = { target: 'point', single_round: 'point', rounds: 'token', points: 'point', chips: 'chip' };

/** What the faces in a game's `roles` stand for, in order. */
export const ROLES = ['ship', 'captain', 'crew', 'mate'];

export const STAND_WAITS = 'Stand is waiting for the dice to land.';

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
  return goalUnder(game.rules);
}

export function goalUnder(rules) {
  const limit = rules.round_limit;
  if (rules.scoring === 'single_round') return 'Best cargo wins';
  if (rules.scoring === 'chips') return limit ? `Most chips after ${count(limit, 'round')}` : 'Last with chips wins';
  return `First to ${amount(rules.target, rules.scoring)}${limit ? `, or best after ${count(limit, 'round')}` : ''}`;
}

export function roundTitle(state) {
  if (state.last_round) return 'Last round';
  return `Round ${state.round}${state.rules.round_limit ? ` of ${state.rules.round_limit}` : ''}`;
}

/** Why a player is not throwing in this round, or false. */
export function absence(state, entry) {
  if (entry.left || entry.out) return entry.left ? 'left' : 'out';
  if (state.phase === 'over') return false;
  return state.away.includes(entry.name) ? 'away' : state.waiting.includes(entry.name) && 'next round';
}

export function lesson(roles) {
  const cargo = roles.length > 3 ? 'The last die is' : 'The other two dice are';
  return `Get them aboard in that order, within three throws. ${cargo} your cargo, and your score.`;
}

export function victory(winners) {
  if (winners.length === 0) return 'Nobody wins';
  if (winners.length > MOST_NAMED) return `${winners.length} players share the win`;
  return `${listed(winners)} ${winners.length === 1 ? 'wins' : 'share the win'}`;
}

/** A total of league points, such as "3½". */
export function halves(points) {
  return points % 1 ? `${Math.floor(points) || ''}½` : String(points);
}

/** How a turn of the sheet came out, in a word or two. */
export function outcome(turn) {
  if (turn.ending === null) return 'Playing';
  if (turn.ending === 'void') return 'Not counted';
  if (turn.ending === 'skipped') return turn.unseen ? 'Not seen' : 'Skipped';
  return turn.score > 0 ? `Scored ${turn.score}` : `No ${ROLES[turn.crew.length]}`;
}

export function when(timestamp) {
  const style = { day: 'numeric', month: 'short', year: 'numeric', hour: 'numeric', minute: '2-digit' };
  return new Date(timestamp).toLocaleString(undefined, style);
}

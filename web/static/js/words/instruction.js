// The one thing the current player should do, in words a child can follow.

import { amount, dice, listed, ROLES } from './phrases.js';

const MOST_LISTED = 3;

/** `order` is set large, and `reason` under it. */
export function instruction(state) {
  const turn = state.turn;
  const throwThem = `Throw ${dice(turn.to_throw)}`;
  if (state.paused) return { order: 'Paused', reason: 'Dice do not count until you carry on.' };
  if (state.tray.question) return { order: 'Check the dice', reason: state.tray.question.text };
  if (state.phase === 'first_player') return { order: throwThem, reason: 'The highest throw starts the game.' };
  if (state.phase === 'roll_off') return { order: `Roll-off! ${unbroken(throwThem)}`, reason: rollOffReason(state) };
  if (state.phase === 'choosing') return { order: 'Choose who starts', reason: 'You won the round, so you are the admiral.' };
  if (turn.stand_wins) return { order: 'Stand to win!', reason: `Your ${turn.score} is enough to win the game.` };
  if (turn.stand_wins_round) return { order: `Stand to win ${unbroken('the round!')}`, reason: `Your ${turn.score} is the best cargo.` };
  if (turn.can_stand) return { order: `Stand on ${turn.score}, ${unbroken('or throw again')}`, reason: choices(turn) };
  const next = turn.crew.length;
  return {
    order: next === 0 ? 'Throw all five dice' : throwThem,
    reason: `You need a ${state.roles[next]} for your ${ROLES[next]}.`,
  };
}

export function standWins(turn) {
  return turn.stand_wins || turn.stand_wins_round;
}

function unbroken(words) {
  return words.replace(/ /g, '\u00a0');
}

// Under Dropping Anchor the score on offer is more than the dice show.
function anchor(turn) {
  const cargo = turn.cargo.reduce((sum, face) => sum + face, 0);
  return turn.score > cargo && `That is ${cargo}, and ${turn.score - cargo} for dropping anchor.`;
}

function choices(turn) {
  const bonus = anchor(turn);
  if (!bonus) return rethrow(turn);
  return turn.keep_choices.length > 0 ? `${bonus} Or throw one die, or both.` : bonus;
}

function rollOffReason(state) {
  const prizes = { chips: 'the pot', rounds: 'the token', points: 'the points', single_round: 'the game', target: 'the next start' };
  const forGame = state.sheet[state.sheet.length - 1].finished;
  return `It is a tie. The highest throw takes ${forGame ? 'the game' : prizes[state.rules.scoring]}.`;
}

function rethrow(turn) {
  if (turn.keep_choices.length > 0) return 'You may throw one cargo die, or both.';
  return turn.to_throw === 1 ? 'A new cargo counts even if it is lower.' : 'Both cargo dice go together.';
}

/** How the last round came out, if that matters and nobody has thrown since. */
export function roundResult(state) {
  const over = state.change.kind === 'move' && state.change.events.filter((event) => event.type === 'round_over').pop();
  if (!over || state.phase !== 'playing') return null;
  return [state.rules.scoring !== 'target' && prizes(state, over.round), extraRound(state)].filter(Boolean).join(' ') || null;
}

function prizes(state, number) {
  const { scoring } = state.rules;
  const { awards } = state.sheet.find((round) => round.round === number) || { awards: [] };
  if (awards.length === 0) return `Nobody won round ${number}.${scoring === 'chips' ? ` The pot is carried over, and holds ${amount(state.pot, scoring)}.` : ''}`;
  const gains = Array.from(new Set(awards.map((award) => award.amount))).map((size) => {
    const names = awards.filter((award) => award.amount === size).map((award) => award.name);
    return `${amount(size, scoring)}${names.length > 1 ? ' each' : ''} to ${names.length > MOST_LISTED ? `${names.length} players` : listed(names)}`;
  });
  return `Round ${number}: ${scoring === 'chips' ? 'from the pot, ' : ''}${listed(gains)}.`;
}

// The game would have ended, but for a tie that is carried.
function extraRound(state) {
  const { round_limit: limit, scoring } = state.rules;
  const reached = state.target !== null && state.players.some((entry) => !entry.left && entry.total >= state.target);
  if (scoring === 'single_round') return 'So another round is played.';
  return (reached || (limit > 0 && state.round > limit)) && 'The leaders are level, so another round is played.';
}

/** Tells the table when throwing five dice was taken to mean that the player before had stood. */
export function understoodStand(state) {
  const [stand, thrown] = ['stand', 'throw'].map((type) => state.change.events.find((event) => event.type === type));
  if (state.change.kind !== 'move' || !stand || !thrown) return null;
  return `All five were thrown, so ${stand.player} stood. Undo takes back both.`;
}

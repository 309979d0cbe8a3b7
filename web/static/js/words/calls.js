// What the caller says about a change, plainly or as a pirate.

import { capital, listed, ROLES, victory } from './phrases.js';

const VOICES = {
  plain: {
    greeting: 'Sound on.',
    newGame: 'New game.',
    undo: 'Taken back.',
    pause: 'Paused.',
    resume: 'Carrying on.',
    correction: 'Correction.',
    threw: (name, faces) => `${name} throws ${faces}.`,
    aboard: (roles) => `${capital(roles)} aboard.`,
    cargo: (score) => `Cargo ${score}.`,
    standWins: 'Stand to win!',
    scored: (name, score) => `${name} scores ${score}.`,
    sank: (name) => `${name} scores nothing.`,
    round: (names) => `The round goes to ${names}.`,
    won: (sentence) => `${sentence}!`,
    joined: (name) => `${name} joins.`,
    left: (name) => `${name} leaves.`,
    total: (total) => `That makes ${total}.`,
    lastRound: 'Last round!',
    next: (name) => `${name} to throw.`,
    rollOff: 'Roll-off.',
    choose: (name) => `${name}, choose who starts.`,
  },
  pirate: {
    greeting: 'Ahoy, me hearties!',
    newGame: 'Weigh anchor!',
    undo: 'Belay that!',
    pause: 'Heave to!',
    resume: 'Make sail!',
    correction: 'Blast me eyes, that were wrong.',
    threw: (name, faces) => `${name} casts ${faces}.`,
    aboard: (roles) => `${capital(roles)} ahoy!`,
    cargo: (score) => `${score} in the hold.`,
    standWins: 'Stand fast, and the treasure be yours!',
    scored: (name, score) => `${name} hauls in ${score}, arr!`,
    sank: (name) => `Nothing but bilge for ${name}.`,
    round: (names) => `The plunder goes to ${names}.`,
    won: (sentence) => `Shiver me timbers! ${sentence}!`,
    joined: (name) => `Welcome aboard, ${name}.`,
    left: (name) => `${name} goes ashore.`,
    total: (total) => `${total} in the chest.`,
    lastRound: 'Last orders, me hearties!',
    next: (name) => `Roll them bones, ${name}.`,
    rollOff: 'A duel!',
    choose: (name) => `Admiral ${name}, who sails first?`,
  },
};

export function greeting(voice) {
  return VOICES[voice].greeting;
}

/** The words for going from `previous` to `state`; empty if there is nothing to say. */
export function callFor(state, previous, voice) {
  const { hint, question } = state.tray;
  const moved = state.version !== previous.version;
  const asked = question && !(previous.tray.question && previous.tray.question.id === question.id);
  return [moved && moveCall(state, VOICES[voice]), asked ? question.text : hint !== previous.tray.hint && hint]
    .filter(Boolean).join(' ');
}

function moveCall(state, words) {
  const { kind, events } = state.change;
  if (kind === 'start' || kind === 'other') return '';
  if (kind === 'pause') return words.pause;
  const opening = { new_game: words.newGame, undo: words.undo, resume: words.resume, correction: words.correction }[kind];
  // After an undo the events are those taken back, which must not be called as news.
  const news = kind === 'undo' ? [] : events.map((event) => eventCall(event, state, words));
  return [opening, ...news, whatNow(state, words)].filter(Boolean).join(' ');
}

function eventCall(event, state, words) {
  switch (event.type) {
    case 'throw': return [threw(event, words), boarding(event, state, words)].filter(Boolean).join(' ');
    case 'corrected': return [threw(event, words), correctedScore(event, state, words)].filter(Boolean).join(' ');
    case 'turn_over': return [scored(event, words), runningTotal(event, state, words)].filter(Boolean).join(' ');
    case 'last_round': return words.lastRound;
    case 'sit_out': return `${event.player} ${event.away ? 'sits out' : 'is back'}.`;
    case 'rebuy': return `${event.player} buys back in.`;
    case 'round_over': return state.rules.scoring !== 'target' && event.winners.length > 0 && words.round(listed(event.winners));
    case 'join': return words.joined(event.player);
    case 'leave': return words.left(event.player);
    default: return null;
  }
}

function threw(event, words) {
  return words.threw(event.player, event.faces.join(', '));
}

function boarding(event, state, words) {
  const roles = event.aboard.map((face) => ROLES[state.roles.indexOf(face)]);
  return roles.length > 0 && words.aboard(listed(roles));
}

function scored(turn, words) {
  return turn.score > 0 ? words.scored(turn.player, turn.score) : words.sank(turn.player);
}

function runningTotal(turn, state, words) {
  const entry = state.players.find((other) => other.name === turn.player);
  return state.rules.scoring === 'target' && turn.score > 0 && entry && entry.total > turn.score && words.total(entry.total);
}

function correctedScore(event, state, words) {
  if (state.change.events.some((other) => other.type === 'turn_over')) return null;
  const turns = [].concat(...state.sheet.map((round) => round.turns));
  const turn = turns.find((candidate) => candidate.throws.some((thrown) => thrown.id === event.id));
  return turn && turn.score !== null && scored(turn, words);
}

function whatNow(state, words) {
  const turn = state.turn;
  if (state.phase === 'over') return words.won(victory(state.winners));
  if (!turn) return null;
  if (state.phase === 'choosing') return words.choose(turn.player);
  if (state.phase === 'roll_off') return `${words.rollOff} ${words.next(turn.player)}`;
  if (turn.can_stand) return words.cargo(turn.score) + (turn.stand_wins ? ` ${words.standWins}` : '');
  return (turn.rolls_used === 0 || state.change.kind !== 'move') && words.next(turn.player);
}

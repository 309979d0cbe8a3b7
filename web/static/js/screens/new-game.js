// Starting a game. It opens with the last game's players and rules, so that starting is usually one tap.

import { send, showGame } from '../commands.js';
import { h } from '../core/dom.js';
import { Remote } from '../core/remote.js';
import { die } from '../parts/art.js';
import { button, link, waiting } from '../parts/controls.js';
import { scene } from '../parts/scene.js';
import { capital, ROLES } from '../words/phrases.js';
import { newRoster, rosterCard, rosterNames } from './roster.js';
import { rulesCard } from './rules-form.js';

const FIRST_PLAYERS = ['Red', 'Blue'];
const EXAMPLE = { key: 'example', crew: [6, 5, 4], cargo: [6, 3] };

const remembered = new Remote();
let draft = null;

export function leaveNewGame() {
  remembered.forget();
  draft = null;
}

export function newGameScreen(state) {
  const memory = remembered.get('/api/remembered');
  if (!memory) return waiting(remembered);
  draft = draft || {
    roster: newRoster(memory.players.length > 0 ? memory.players : FIRST_PLAYERS),
    rules: Object.assign({}, memory.rules),
    coach: false,
    showRules: false,
  };
  return [
    h('div.sheet-of-cards', welcome(), h('div.columns', rosterCard(draft.roster, memory.names), rulesCard(draft))),
    h('section.actions', { 'aria-label': 'Start' },
      h('div.mending',
        state.game !== null && link('Back', '#/', { icon: 'back' }),
        state.turn && h('p.remark', 'The game being played will wait in the logbook.')),
      h('div.moves', button('Start the game', start, { kind: 'primary', icon: 'play' }))),
  ];
}

function welcome() {
  return h('section.stage.welcome', h('div.sky',
    h('div.orders',
      h('h1', 'Ship, Captain and Crew'),
      h('ol.lesson', EXAMPLE.crew.map((face, index) => h('li', die(face), h('span.unseen', `${face}: `), capital(ROLES[index])))),
      h('p.reason', 'Get them aboard in that order, within three throws. The other two dice are your cargo, and your score.')),
    scene(EXAMPLE)));
}

async function start() {
  if (!(await send('/api/game', { players: rosterNames(draft.roster), rules: draft.rules, coach: draft.coach }))) return;
  if (location.hash !== '#/new') leaveNewGame();
  showGame();
}

// Starting a game. It opens with the last game's players and rules, so that starting is usually one tap.

import { send, showGame } from '../commands.js';
import { h } from '../core/dom.js';
import { Remote } from '../core/remote.js';
import { store } from '../core/store.js';
import { mayLeaveGame } from '../dialogs/leaving.js';
import { die } from '../parts/art.js';
import { button, link, waiting } from '../parts/controls.js';
import { scene } from '../parts/scene.js';
import { virtualTray } from '../play/virtual-tray.js';
import { offered, rolesUnder } from '../words/house-rules.js';
import { capital, lesson, ROLES } from '../words/phrases.js';
import { firstRunCard } from './cameras.js';
import { newRoster, rosterCard, rosterNames } from './roster.js';
import { rulesCard } from './rules-form.js';

const FIRST_PLAYERS = ['Red', 'Blue'];

const remembered = new Remote();
let draft = null;

/** Names that were typed are kept until a game starts with them. */
export function leaveNewGame() {
  remembered.forget();
  if (draft && String(rosterNames(draft.roster)) === draft.offeredNames) draft = null;
}

export function newGameScreen(state) {
  const memory = remembered.get('/api/remembered');
  if (!memory) return waiting(remembered);
  const names = memory.players.length > 0 ? memory.players : FIRST_PLAYERS;
  draft = draft || {
    roster: newRoster(names),
    offeredNames: String(names),
    rules: Object.assign({}, memory.rules),
    coach: false,
    showRules: false,
  };
  return [
    h('div.sheet-of-cards', firstRunCard(state), welcome(draft.rules), h('div.columns',
      h('div', rosterCard(draft.roster, memory), state.tray.camera === 'virtual' && state.game === null && virtualTray(state)),
      rulesCard(draft, rosterNames(draft.roster).length))),
    h('section.actions', { 'aria-label': 'Start' },
      h('div.side-buttons',
        state.game !== null && link('Back', '#/', { icon: 'back' })),
      h('div.moves', button('Start the game', start, { kind: 'primary', icon: 'play' }))),
  ];
}

function welcome(rules) {
  const roles = rolesUnder(rules);
  return h('section.stage.welcome', h('div.sky',
    h('div.orders',
      h('h1', 'Ship, Captain and Crew'),
      h('ol.lesson', roles.map((face, index) => h('li', die(face), h('span.unseen', `${face}: `), capital(ROLES[index])))),
      h('p.reason', lesson(roles))),
    scene({ key: 'example', crew: roles, cargo: rules.mate ? [6] : [6, 3] })));
}

async function start() {
  // A hidden field may hold a bad value, which nobody could see to correct.
  const rules = Object.assign({}, ...offered(draft.rules).map(({ key }) => ({ [key]: draft.rules[key] })));
  const game = { players: rosterNames(draft.roster), rules, coach: draft.coach };
  if (store.state.turn && !(await mayLeaveGame('Start the new game', true))) return;
  if (!(await send('/api/game', game))) return;
  draft = null;
  remembered.forget();
  showGame();
}

// The players of a new game: add, rename, remove and reorder.

import { h } from '../core/dom.js';
import { redraw } from '../core/store.js';
import { distinctFlags, FLAG_COUNT, flag } from '../parts/art.js';
import { button, card, iconButton } from '../parts/controls.js';

const MOST_SUGGESTIONS = 8;
const LONG_NAME = 14;

let seatsMade = 0;

export function newRoster(names) {
  return names.map(newSeat);
}

/** The names as typed, without the seats left blank. */
export function rosterNames(roster) {
  return roster.map((seat) => seat.name.trim()).filter(Boolean);
}

export function rosterCard(roster, memory) {
  const known = memory.names;
  const flags = rosterFlags(roster, memory);
  const seated = rosterNames(roster).map((name) => name.toLowerCase());
  const suggestions = known.filter((name) => !seated.includes(name.toLowerCase())).slice(0, MOST_SUGGESTIONS);
  return card('Who is playing?', 'roster',
    h('ol', roster.map((seat, index) => seatRow(roster, seat, index, flags[index]))),
    h('div.suggestions',
      roster.length < FLAG_COUNT && button('Add a player', () => add(roster, ''), { icon: 'plus' }),
      seated.length < FLAG_COUNT && suggestions.map((name) =>
        button(h('bdi', name), () => add(roster, name), { kind: 'suggestion', icon: 'plus', key: name, name: `Add ${name}` }))));
}

// Known players have their own, and the tray gives each newcomer the lowest number that nobody has.
function rosterFlags(roster, { names, flags }) {
  const free = Array.from({ length: flags.length + roster.length }, (_, at) => at).filter((at) => !flags.includes(at));
  return distinctFlags(roster.map((seat) => {
    const at = names.findIndex((name) => name.toLowerCase() === seat.name.trim().toLowerCase());
    return at < 0 ? free.shift() : flags[at];
  }));
}

function newSeat(name) {
  seatsMade += 1;
  return { key: seatsMade, name };
}

function add(roster, name) {
  const blank = name && roster.find((seat) => !seat.name.trim());
  if (blank) blank.name = name;
  else roster.push(newSeat(name));
  redraw();
}

function seatRow(roster, seat, index, flying) {
  const who = seat.name.trim() || `player ${index + 1}`;
  const remove = () => {
    roster.splice(index, 1);
    redraw();
  };
  const moveTo = (place) => {
    remove();
    roster.splice(place, 0, seat);
  };
  return h('li', { key: seat.key },
    flag(flying),
    h('input', {
      class: { long: seat.name.length > LONG_NAME },
      type: 'text',
      dir: 'auto',
      value: seat.name,
      placeholder: 'Name',
      autocomplete: 'off',
      autocorrect: 'off',
      spellcheck: 'false',
      'aria-label': `Player ${index + 1}`,
      mounted: (input) => seat.name || input.focus(),
      oninput: (event) => {
        seat.name = event.target.value;
        redraw();
      },
    }),
    iconButton('up', `Move ${who} up`, () => moveTo(index - 1), index > 0),
    iconButton('down', `Move ${who} down`, () => moveTo(index + 1), index < roster.length - 1),
    iconButton('close', `Remove ${who}`, remove, roster.length > 1));
}

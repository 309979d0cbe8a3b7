// The logbook's league tables, and starting and ending a season.
import { download, send } from '../commands.js';
import { h } from '../core/dom.js';
import { Remote } from '../core/remote.js';
import { redraw } from '../core/store.js';
import { confirm, openDialog } from '../dialogs/dialog.js';
import { button, card } from '../parts/controls.js';
import { leagueTable } from '../parts/league.js';

const POINTS = 'A game gives a point for each rival who finishes behind you, and half for a tie.';

const league = new Remote();
let chosen = null;

export function seasonCards(state) {
  const found = league.get('/api/seasons', `${state.version} ${state.logbook_edits}`);
  return found && [
    seasonCard(found.seasons),
    found.tonight.length > 0 && card('Tonight', 'tonight', leagueTable(found.tonight, 'Tonight’s table')),
  ];
}

function seasonCard(seasons) {
  const running = seasons.find((season) => season.current);
  const start = button(running ? 'Start the next season' : 'Start a season', () => startSeason(running), { icon: 'plus' });
  if (seasons.length === 0) return card('Season', 'season', h('p.remark', `For a table that runs over many nights. ${POINTS}`), h('div.tools', start));
  const season = seasons.find((each) => each.id === chosen) || seasons[0];
  return card(h('bdi', season.name), 'season',
    seasons.length > 1 && picker(seasons, season),
    season.table.length > 0 && leagueTable(season.table, 'The season’s table'),
    h('p.remark', season.current ? `Games that finish now count. ${POINTS}` : 'This season has ended.'),
    h('div.tools', start,
      season.current && button('End the season', () => endSeason(season), { icon: 'flag' }),
      button('Rename', () => askName('Rename the season', null, 'Rename', season.name, (name) => send('/api/seasons/rename', { season: season.id, name })), { icon: 'pencil', name: 'Rename the season' }),
      button('Export', () => download('/api/seasons.csv'), { icon: 'download', name: 'Export the seasons' })));
}

function picker(seasons, shown) {
  const onchange = (event) => {
    chosen = Number(event.target.value);
    redraw();
  };
  return h('select.search', { 'aria-label': 'Which season', onchange },
    seasons.map((season) => h('option', { key: season.id, value: String(season.id), selected: season === shown }, season.name)));
}

function startSeason(running) {
  askName('Start a season', running && h('p', 'This ends ', h('bdi', running.name), ', whose table is kept.'), 'Start', '', (name) => {
    chosen = null;
    return send('/api/seasons', { name });
  });
}

async function endSeason(season) {
  const body = () => h('p', 'No more games will count for ', h('bdi', season.name), '. Its table is kept.');
  if (await confirm('End the season?', body, 'End it')) send('/api/seasons/end');
}

function askName(title, note, action, first, save) {
  let name = first;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await save(name)) close();
  };
  const close = openDialog({
    title,
    view: () => [note, h('form', { onsubmit },
      h('label', { for: 'season-name' }, 'The season’s name'),
      h('div.field-row',
        h('input', { id: 'season-name', type: 'text', dir: 'auto', autocomplete: 'off', value: name, oninput: (event) => { name = event.target.value; } }),
        h('button.button.primary', { type: 'submit' }, action)))],
  });
}

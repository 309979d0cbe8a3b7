// Looking after the tray: its health, its camera, backups, a bug report, and switching off.

import { download, prove, restartWith, SLOW_MS } from '../commands.js';
import { h } from '../core/dom.js';
import { request } from '../core/http.js';
import { Remote } from '../core/remote.js';
import { redraw, store } from '../core/store.js';
import { upload } from '../core/upload.js';
import { confirm } from '../dialogs/dialog.js';
import { icon } from '../parts/art.js';
import { button, card, choice, explained, link, toggle, waiting } from '../parts/controls.js';
import { capital, count, when } from '../words/phrases.js';

const CHECKS = { heat: 'Temperature', power: 'Power supply', disk: 'Free space', versions: 'Software' };
const GRADES = {
  ok: { icon: 'check', word: 'good' },
  skipped: { icon: 'minus', word: 'not checked' },
  warning: { icon: 'warning', word: 'needs a look' },
  failed: { icon: 'warning', word: 'faulty' },
};
const MAINS = [
  { value: 50, label: '50 Hz', line: 'Most of the world. The wrong one makes lamps flicker in the picture.' },
  { value: 60, label: '60 Hz', line: 'The Americas. The wrong one makes lamps flicker in the picture.' },
];
const RESTARTING = 'The tray is restarting. This page will come back by itself.';
const SHUTTING_DOWN = 'The tray is shutting down. Unplug it once the Pi’s green light has stopped flashing.';

const care = new Remote();
let checks = 0;
let progress = null;
let stopping = null;
let refused = null;
let withRecordings = false;
let streamAddress = '';

export function leaveCare() {
  care.forget();
  refused = null;
  withRecordings = false;
  streamAddress = '';
}

export function careScreen(state) {
  if (stopping && stopping.boot === state.boot) return h('h1.empty', stopping.text);
  const found = care.get('/api/care', `${checks} ${state.tray.state === 'no_camera'} ${state.tray.faults}`);
  if (!found) return waiting(care);
  return h('div.sheet-of-cards.care',
    h('header.heading',
      h('div', h('h1', 'Care and backups'), h('p.remark', `Cargo Tray ${found.version}`)),
      h('div.tools', link('Tray set-up', '#/tray', { icon: 'back' }))),
    h('div.columns',
      h('div', healthCard(found.findings), cameraCard(found)),
      h('div', backupCard(refused || found.restore, found.replaced), reportCard(), powerCard(found.is_pi))));
}

function healthCard(findings) {
  const checkAgain = () => {
    checks += 1;
    redraw();
  };
  return card('Health', 'findings',
    h('ul', findings.map((finding) => h('li', { key: finding.check, class: { [finding.grade]: true } },
      icon(GRADES[finding.grade].icon),
      h('span.explained',
        h('strong', `${CHECKS[finding.check] || capital(finding.check)}: ${GRADES[finding.grade].word}`),
        h('small', capital(finding.text)),
        finding.cure && h('span', finding.cure))))),
    h('div.tools', button('Check again', checkAgain, { icon: 'again' })));
}

function cameraCard({ camera, cameras, mains_hz: mains, record }) {
  const choose = async ({ id, name, address }) => {
    const line = `Your choice: ${name}. Cargo Tray restarts, which takes a few seconds.`;
    if (await agree('Change the camera?', line, 'Change the camera')) stop('camera', { camera: id, address }, RESTARTING);
  };
  const set = async (values) => {
    if (await agree('Change that setting?', 'Cargo Tray restarts, which takes a few seconds.', 'Change it')) stop('settings', values, RESTARTING);
    redraw();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    choose({ id: 'stream', name: 'the camera at that address', address: streamAddress.trim() || ' ' });
  };
  return card('Camera', 'cameras',
    h('p.remark', 'After plugging in a USB camera, tap Check again.'),
    h('ul.camera-choices', cameras.map((each) => h('li.setting', { key: each.id },
      h('span.explained', each.name),
      each.id === camera ? [h('strong', 'In use'), icon('check')] : button('Use', () => choose(each), { name: `Use ${each.name}` })))),
    h('form.setting.stacked', { onsubmit },
      h('label', { for: 'stream' }, 'A network camera’s address'),
      h('div.field-row',
        h('input', { id: 'stream', type: 'text', inputmode: 'url', autocomplete: 'off', placeholder: 'rtsp://…', value: streamAddress, oninput: (event) => { streamAddress = event.target.value; } }),
        h('button.button.plain', { type: 'submit', 'aria-label': 'Use that address' }, 'Use'))),
    choice('Mains frequency', MAINS, mains, (option) => set({ mains_hz: option.value })),
    toggle('Keep recordings', 'A few seconds of film of each throw that is corrected.', record, (on) => set({ record: on })));
}

function backupCard(outcome, replaced) {
  const onchange = (event) => {
    const [file] = event.target.files;
    event.target.value = ''; // Or the same file could not be chosen twice.
    if (file) restore(file);
  };
  return card('Backup', 'backup',
    h('p.remark', 'One file with every game, every player and the tray’s outline.'),
    h('div.tools',
      button('Download a backup', () => download('/api/care/backup'), { icon: 'download' }),
      button('Restore a backup', () => document.getElementById('backup-file').click(), { icon: 'upload', enabled: !progress })),
    h('input', { id: 'backup-file', type: 'file', hidden: true, onchange }),
    h('p.outcome-of-restore', { role: 'status', class: { problem: !progress && outcome && !outcome.done } },
      progress || (outcome && h('span', { key: outcome.text, mounted: (node) => node.scrollIntoView({ block: 'center' }) }, outcome.text))),
    replaced.length > 0 && h('h3', 'Undo a restore'),
    h('ul', replaced.map((kept) => h('li.setting', { key: kept.id },
      explained(kept.games === null ? 'Damaged games' : count(kept.games, 'game'), `Replaced on ${when(kept.until)}`),
      button('Bring back', () => undoRestore(kept.id), { icon: 'undo', name: `Bring back what restore ${kept.id} replaced` })))));
}

async function undoRestore(replaced) {
  const body = () => h('p', 'The games and the outline from before that restore come back. Today’s are kept, so this can be undone too.');
  if (await confirm('Undo that restore?', body, 'Bring them back')) stop('undo-restore', { replaced }, RESTARTING);
}

function reportCard() {
  const choose = (on) => {
    withRecordings = on;
    redraw();
  };
  return card('Bug report', 'report',
    h('p.remark', 'One file with these findings and the log.'),
    toggle('Include recordings', 'Film of throws that were corrected, with the players’ names. Those from an earlier version can show the room.', withRecordings, choose),
    h('div.tools', button('Download a bug report', () => download(`/api/care/report?recordings=${Number(withRecordings)}`), { icon: 'download' })));
}

function powerCard(isPi) {
  const restart = async () => {
    if (await agree('Restart the tray?', `It takes ${isPi ? 'about a minute' : 'a few seconds'}.`, 'Restart now')) stop('restart', {}, RESTARTING);
  };
  const shutDown = async () => {
    if (await agree('Shut the tray down?', 'To start it again, unplug it and plug it in.', 'Shut down now')) stop('shut-down', {}, SHUTTING_DOWN);
  };
  return card('Power', 'power',
    h('p.remark', isPi ? 'Shut down before you unplug the tray.' : 'This restarts Cargo Tray, and not the computer.'),
    h('div.tools', button('Restart', restart, { icon: 'again' }), isPi && button('Shut down', shutDown, { icon: 'power' })));
}

function agree(title, line, action) {
  const game = store.state.storage.unsaved ? 'The moves that were played unsaved will be lost, unless you download a backup first.' : 'The game is saved, and carries on afterwards.';
  return confirm(title, () => h('p', `${line} ${game}`), action);
}

async function stop(action, body, text) {
  const boot = store.state.boot;
  if (await restartWith(action, body)) stopping = { boot, text };
  redraw();
}

function show(text) {
  progress = text;
  redraw();
}

async function restore(file) {
  if (!(await prove())) return;
  refused = null;
  try {
    const id = await upload('/api/care/upload', file, (share) => show(`Sending the file: ${Math.round(share * 100)}%`));
    show('Checking the file…');
    const found = await request(`/api/care/upload?upload=${id}`, null, SLOW_MS);
    const body = () => [
      h('p', h('bdi', file.name), ` holds ${count(found.games, 'game')}. It was made on ${when(found.made)}.`),
      h('p', `It replaces the ${count(found.replaces_games, 'game')} on the tray${found.replaces_outline ? ', and the tray’s outline' : ''}. You can undo that here.`),
    ];
    if (await confirm('Restore this backup?', body, 'Restore')) await stop('restore', { upload: id }, RESTARTING);
  } catch (refusal) {
    refused = { done: false, text: refusal.message };
  }
  show(null);
}

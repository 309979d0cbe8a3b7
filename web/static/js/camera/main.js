// The page that makes this device the tray's camera, and helps to aim it.
import { stayAwake } from '../core/awake.js';
import { h, render } from '../core/dom.js';
import { request } from '../core/http.js';
import { prefer, preferences } from '../core/preferences.js';
import { redraw, setPainter } from '../core/store.js';
import { button } from '../parts/controls.js';
import { warningGuide } from '../parts/warning.js';
import { Sender } from './sender.js';
import { Source } from './source.js';

const REOPEN_MS = 2000;
const STARTING_MS = 10000; // The tray restarts to change its camera.
const LOST = 'Trying to reach the tray… Check the Wi-Fi.';
const INTERRUPTED = 'Waiting for the camera, which something else has taken.';

const page = { source: null, sender: null, aim: null, problem: null, cameras: [], secureUrl: null, openedAt: 0, startedAt: 0 };

function headers() {
  return { 'X-Camera-Token': preferences.cameraToken || '' };
}

async function start() {
  page.problem = null;
  try {
    await open();
    await request('/api/camera/start', {}, undefined, headers());
    page.sender = page.sender || new Sender(headers(), heard);
    page.startedAt = performance.now();
    page.cameras = (await navigator.mediaDevices.enumerateDevices()).filter((device) => device.kind === 'videoinput');
  } catch (refusal) {
    stop(refusal.message);
  }
  redraw();
}

// The webcam that was chosen last time may have been unplugged.
function open() {
  page.openedAt = Infinity;
  return page.source.open(preferences.webcam).catch((error) => (preferences.webcam ? page.source.open() : Promise.reject(error)))
    .finally(() => { page.openedAt = performance.now(); });
}

function stop(problem = null) {
  if (page.sender) request(`/api/camera/stop?sender=${page.sender.id}`, {}, undefined, headers()).catch(() => {});
  page.source.close();
  Object.assign(page, { sender: null, aim: null, problem });
  redraw();
}

function heard(answer) {
  if (!page.sender) return;
  // A page that went on trying would take over from the device that films, at that one's first short cut.
  if (answer && ['forbidden', 'taken'].includes(answer.json.code)) return stop(answer.json.error);
  const starting = !page.aim && performance.now() - page.startedAt < STARTING_MS;
  if (answer && answer.ok) Object.assign(page, { aim: answer.json, problem: null });
  else if (!starting) page.problem = answer ? answer.json.error : LOST;
  if (answer && answer.ok) page.source.holdSteady(!answer.json.advice);
  redraw();
}

function tick() {
  const { sender, source } = page;
  if (!sender) return;
  sender.tick((level) => source.take(level));
  if (!source.isLost || document.hidden || performance.now() - page.openedAt < REOPEN_MS) return;
  page.problem = INTERRUPTED;
  open().catch(() => {});
  redraw();
}

function view() {
  const { sender, aim, problem } = page;
  if (!navigator.mediaDevices) return insecureView();
  const mounted = (node) => { page.source = new Source(node.querySelector('video'), node.querySelector('canvas')); };
  const good = !problem && aim && !aim.advice;
  const words = !sender ? 'Prop this device about 30 cm above the tray, looking straight down.' : !aim ? 'Starting…' : aim.advice || 'Filming. Leave this page open, and play on the scoreboard.';
  return h('main.filming', { 'data-screen': 'camera' },
    h('h1', 'The tray’s camera'),
    h('div.view', { mounted }, h('video', { playsinline: true, muted: true, 'aria-hidden': true, mounted: (video) => { video.muted = true; } }),
      h('canvas', { role: 'img', 'aria-label': 'What the camera sees' }), aim && overlay(aim, page.source.canvas)),
    h('p.advice', { role: 'status', class: { problem, good } }, problem || words),
    h('div.tools', sender ? button('Stop', () => stop(), { key: 'stop' }) : button('Start', start, { kind: 'primary' }),
      page.cameras.length > 1 && cameraChoice(),
      h('a.button', { href: '/', target: '_blank', rel: 'noopener' }, 'Scoreboard')));
}

function overlay({ outline, dice }, { width, height }) {
  return h('svg', { viewBox: `0 0 ${width} ${height}`, 'aria-hidden': true },
    outline && h('polygon', { points: outline.map(([x, y]) => [x * width, y * height]).join(' ') }),
    dice.map(({ x, y, size, value, sure }) => h('g', { class: { sure } },
      h('circle', { cx: x * width, cy: y * height, r: size * width * 0.8 }),
      h('text', { x: x * width, y: y * height - size * width }, sure ? value : '?'))));
}

function cameraChoice() {
  const current = page.source.track && page.source.track.getSettings().deviceId;
  const onchange = (event) => {
    prefer('webcam', event.target.value);
    start();
  };
  return h('select', { 'aria-label': 'Which camera', onchange }, page.cameras.map(({ deviceId, label }, at) =>
    h('option', { key: deviceId, value: deviceId, selected: deviceId === current }, label || `Camera ${at + 1}`)));
}

function insecureView() {
  return h('main.filming', { 'data-screen': 'camera' },
    h('h1', 'The tray’s camera'),
    h('p', 'A browser lends its camera only to a secure address.'),
    warningGuide(),
    page.secureUrl && h('div.tools', h('a.button.primary', { href: page.secureUrl }, 'Open the secure page')));
}

async function findSecureUrl() {
  const [first] = (await request('/api/address')).secure_urls;
  page.secureUrl = first && `${Object.assign(new URL(first), { hostname: location.hostname })}camera#${preferences.cameraToken || ''}`;
  redraw();
}

// The token leaves the address bar, where anyone at the table could read it.
function takeToken() {
  if (location.hash.length > 1) prefer('cameraToken', location.hash.slice(1));
  history.replaceState(null, '', location.pathname);
}

takeToken();
window.addEventListener('hashchange', takeToken);
setPainter(() => render(document.getElementById('app'), view()));
redraw();
stayAwake();
if (navigator.mediaDevices) new Worker('/static/js/camera/tick.js').onmessage = tick;
else findSecureUrl();

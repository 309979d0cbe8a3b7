// The live picture with what is read drawn on it, and the tray's outline, whose corners can be dragged.

import { ask, prove, send } from '../commands.js';
import { h } from '../core/dom.js';
import { Remote } from '../core/remote.js';
import { redraw } from '../core/store.js';
import { confirm } from '../dialogs/dialog.js';
import { button, card } from '../parts/controls.js';
import { livePicture } from '../parts/live-picture.js';
import { toast } from '../parts/toast.js';

const FRAME_REST_MS = 300; // Each frame here is read afresh, which a Pi must fit in beside the game.
const KEY_STEP = 0.005;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SHAPES = [['Rectangle', 4], ['Octagon', 8], ['Round', 16]];
const MIDDLE = [[0.15, 0.15], [0.85, 0.15], [0.85, 0.85], [0.15, 0.85]];

/** The corners being edited, as fractions of the picture; null when the outline is only shown. */
let corners = null;
const standing = new Remote();
let proofs = 0;

export function stopEditing() {
  setCorners(null);
}

export function cameraCard(tray) {
  if (tray.state === 'no_camera') {
    return card('Camera', 'camera', h('p.empty', 'There is no picture. You can still play: type each throw on the Game screen.'));
  }
  if (tray.camera === 'browser' && !(standing.get('/api/proof', proofs) || {}).host) {
    return card('Camera', 'camera', h('p.remark', 'Only the host may see what the phone sees.'), button('Show the picture', showPicture));
  }
  const shown = corners || tray.outline;
  return card('Camera', 'camera',
    h('div.outlined',
      livePicture('The camera’s picture, with the dice it reads marked', corners ? 'whole=1' : 'annotated=1', FRAME_REST_MS),
      shown && h('svg.outline', { class: { editing: Boolean(corners) } }, polygon(shown), corners && corners.map(handle))),
    corners ? editingTools() : showingTools(tray));
}

async function showPicture() {
  if (await prove()) proofs += 1;
  redraw();
}

function showingTools(tray) {
  return [
    h('p.remark', tray.outline ? 'Dice outside the outline are ignored.' : 'No outline is set. The tray looks for its own rim, and until it finds one dice count anywhere.'),
    h('div.tools',
      button(tray.outline ? 'Change the outline' : 'Set the outline', () => startEditing(tray), { icon: 'pencil' }),
      tray.outline && button('Forget it', forget, { icon: 'bin' })),
  ];
}

async function forget() {
  const body = () => h('p', 'The tray will look for its own rim until you set the outline again.');
  if (await confirm('Forget the outline?', body, 'Forget the outline')) send('/api/tray/outline', { corners: null });
}

function editingTools() {
  return [
    h('p.remark', 'Drag the corners to the edge of the tray’s floor, or empty the tray and let it look.'),
    h('div.tools',
      button('Find the tray', findTray, { icon: 'compass' }),
      SHAPES.map(([label, sides]) => button(label, () => setCorners(regular(sides))))),
    h('div.tools.closing',
      button('Cancel', stopEditing),
      button('Save the outline', async () => (await send('/api/tray/outline', { corners })) && stopEditing(), { kind: 'primary', icon: 'check' })),
  ];
}

function setCorners(value) {
  corners = value && value.map((corner) => corner.map((part) => Math.min(1, Math.max(0, part))));
  redraw();
}

// Asking for a proposal also gets the proof that the whole picture needs.
async function startEditing(tray) {
  const proposal = await ask('/api/tray/proposal');
  if (proposal) setCorners(tray.outline || proposal.corners || MIDDLE);
}

async function findTray() {
  const proposal = await ask('/api/tray/proposal');
  if (proposal && proposal.corners) setCorners(proposal.corners);
  else if (proposal) toast('No tray could be made out. Empty it and try again, or drag the corners.');
}

/** A shape with so many sides, filling the box that the corners now span. */
function regular(sides) {
  const reach = 1 / Math.cos(Math.PI / sides);
  const along = (axis, unit) => {
    const [low, high] = [Math.min, Math.max].map((pick) => pick(...corners.map((corner) => corner[axis])));
    return low + (high - low) * (1 + unit * reach) / 2;
  };
  return Array.from({ length: sides }, (_, index) => {
    const angle = Math.PI * ((2 * index + 1) / sides - 1);
    return [along(0, Math.cos(angle)), along(1, Math.sin(angle))];
  });
}

function polygon(points) {
  const grab = corners && ((event) => drag(event, () => true));
  return h('svg', { viewBox: '0 0 1 1', preserveAspectRatio: 'none', 'aria-hidden': true },
    h('polygon', { points: points.join(' '), onmousedown: grab, ontouchstart: grab }));
}

function handle([x, y], index) {
  const isThis = (other) => other === index;
  const grab = (event) => drag(event, isThis);
  const onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    shift(corners, isThis, ARROWS[event.key].map((way) => way * KEY_STEP));
  };
  const centre = { cx: `${x * 100}%`, cy: `${y * 100}%` };
  return h('g.handle', {
    tabindex: 0,
    role: 'button',
    'aria-label': `Corner ${index + 1}, ${Math.round(x * 100)}% across and ${Math.round(y * 100)}% down. Arrow keys move it`,
    onmousedown: grab,
    ontouchstart: grab,
    onkeydown,
  }, h('circle.reach', Object.assign({ r: 22 }, centre)), h('circle.knob', Object.assign({ r: 10 }, centre)));
}

function shift(from, moves, [dx, dy]) {
  setCorners(from.map(([x, y], index) => (moves(index) ? [x + dx, y + dy] : [x, y])));
}

// Safari 12 has no pointer events, so the mouse and a finger are followed separately.
function drag(start, moves) {
  start.preventDefault();
  const place = (event) => (event.touches ? event.touches[0] : event);
  const { clientX, clientY } = place(start);
  const box = document.querySelector('.outlined').getBoundingClientRect();
  const from = corners;
  const move = (event) => {
    if (corners) shift(from, moves, [(place(event).clientX - clientX) / box.width, (place(event).clientY - clientY) / box.height]);
  };
  const listen = (method) => {
    ['mousemove', 'touchmove'].forEach((type) => document[method](type, move));
    ['mouseup', 'touchend', 'touchcancel'].forEach((type) => document[method](type, stop));
  };
  const stop = () => listen('removeEventListener');
  listen('addEventListener');
}

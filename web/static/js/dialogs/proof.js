// Proof of being a player or the host: a press of the tray's buttons, or a one-time code.

import { h } from '../core/dom.js';
import { request } from '../core/http.js';
import { redraw } from '../core/store.js';
import { icon } from '../parts/art.js';
import { button } from '../parts/controls.js';
import { openDialog } from './dialog.js';

const POLL_MS = 500;

// Requests go one at a time, across dialogs too: a cancellation that arrived late would close the next request.
let queue = Promise.resolve();

function inOrder(step) {
  queue = queue.then(step);
  return queue;
}

/** Resolves to true once this device has proved itself, or to false if the dialog is closed first. */
export function askForProof(host) {
  return new Promise((resolve) => {
    const proof = { host, open: true, standing: null, error: null, code: '', poll: null };
    const close = openDialog({
      title: host ? 'Are you the host?' : 'Are you at the table?',
      view: () => view(proof),
      closed: () => {
        proof.open = false;
        inOrder(() => cancel(proof));
        resolve(false);
      },
    });
    proof.succeed = () => {
      resolve(true);
      close();
    };
    begin(proof);
  });
}

// The tray would otherwise take the next press for this device.
async function cancel(proof) {
  if (proof.standing && proof.standing.waiting > 0) await request('/api/proof/cancel', {}).catch(() => {});
}

async function begin(proof) {
  await exchange(proof);
  if (isByButton(proof)) exchange(proof, { host: proof.host });
}

function isByButton({ standing, host }) {
  return standing !== null && (host ? standing.host_method : standing.method) === 'button';
}

function exchange(proof, body) {
  return inOrder(() => proof.open && update(proof, body));
}

/** Ask how this device stands, or send `body`; then keep asking for as long as the tray waits for a press. */
async function update(proof, body) {
  if (body) proof.error = null;
  try {
    proof.standing = await request('/api/proof', body);
  } catch (refusal) {
    proof.error = refusal.message;
  }
  redraw();
  clearTimeout(proof.poll);
  if (!proof.open || !proof.standing) return;
  if (proof.host ? proof.standing.host : proof.standing.proved) proof.succeed();
  else if (proof.standing.waiting > 0) proof.poll = setTimeout(() => exchange(proof), POLL_MS);
}

function view(proof) {
  const byButton = isByButton(proof);
  return [
    h('p', proof.host ? 'Only the host may do this. This device is then the host’s for 12 hours.' : 'Only someone at the table may do this.'),
    byButton && pressView(proof),
    proof.standing && !byButton && h('p', 'Do it in a browser on the computer that runs Cargo Tray, which needs no code. Otherwise:'),
    proof.standing && codeView(proof, byButton),
    h('p.problem', { role: 'alert' }, proof.error || (proof.standing && proof.standing.reason)),
  ];
}

function pressView(proof) {
  const seconds = Math.ceil(proof.standing.waiting);
  const [again, now, harmless] = proof.host
    ? ['Wait for both buttons', 'Hold both buttons on the tray for 3 seconds', 'It will not switch the tray off.']
    : ['Wait for a press of Stand', 'Press Stand on the tray now', 'It will not count as a move.'];
  if (seconds === 0) return h('div.press', button(again, () => exchange(proof, { host: proof.host }), { kind: 'primary', icon: 'again' }));
  return h('div.press', icon('hand'), h('strong', { role: 'status' }, now), h('small', `${harmless} ${seconds} s left.`));
}

function codeView(proof, alternative) {
  const onsubmit = (event) => {
    event.preventDefault();
    exchange(proof, { code: proof.code.trim() });
  };
  const oninput = (event) => {
    proof.code = event.target.value;
  };
  return h('form', { onsubmit },
    h('label', { for: 'code' }, alternative ? 'Or run ' : 'Run ', h('code', 'cargotray code'), ' on the tray, and type the code it prints:'),
    h('div.field-row',
      h('input', { id: 'code', type: 'text', inputmode: 'numeric', autocomplete: 'off', value: proof.code, oninput }),
      h('button.button.plain', { type: 'submit' }, 'Use the code')));
}

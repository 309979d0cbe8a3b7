// Sends what a player asks for, and deals with each kind of refusal.

import { request } from './core/http.js';
import { accept, store } from './core/store.js';
import { askForProof } from './dialogs/proof.js';
import { clearToast, toast } from './parts/toast.js';

/**
 * POST a command based on the version on show. Resolves to whether it was carried out.
 * `handlers` maps a refusal's code to a function that deals with it; any other refusal is shown.
 * `patience` is how many milliseconds to wait for the answer, if not the usual.
 */
export async function send(path, body = {}, handlers = {}, patience) {
  const state = await attempt(path, Object.assign({ version: store.state.version }, body), handlers, patience);
  if (state) accept(state);
  return state !== null;
}

/** GET something that may need proof of being at the table. Resolves to null if it was refused. */
export function ask(path) {
  return attempt(path, null, {});
}

/** Resolves to whether this device has proved, or now proves, that it is at the table. */
export async function prove() {
  const standing = await ask('/api/proof');
  return standing !== null && (standing.proved || askForProof());
}

/** Open the playing screen. */
export function showGame() {
  location.hash = '#/';
}

async function attempt(path, body, handlers, patience) {
  try {
    const answer = await request(path, body, patience);
    clearToast();
    return answer;
  } catch (refusal) {
    if (refusal.code === 'needs_proof') return (await askForProof()) ? attempt(path, body, handlers, patience) : null;
    if (refusal.code === 'unreachable' && body) return findOut(body.version);
    if (handlers[refusal.code]) handlers[refusal.code](refusal);
    else toast(refusal.message);
    return null;
  }
}

// With no answer, the move may still have been made. Saying "try again" could play it twice.
async function findOut(version) {
  const state = await request('/api/state').catch(() => null);
  if (state && state.version === version + 1 && state.change.source === 'tablet') return state;
  if (state) accept(state);
  toast(state && state.version === version
    ? 'That did not reach the tray. Try again.'
    : 'The tray did not answer, but that may have counted. Check the Wi-Fi, then the screen.');
  return null;
}

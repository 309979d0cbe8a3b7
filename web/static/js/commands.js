// Sends what a player asks for, and deals with each kind of refusal.

import { fetchFile, request } from './core/http.js';
import { accept, store } from './core/store.js';
import { askForProof } from './dialogs/proof.js';
import { clearToast, toast } from './parts/toast.js';

export const SLOW_MS = 120000; // A Pi takes its time over a large backup.
const SAVING_MS = 120000; // for a browser that asks where to put a file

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

/** Resolves to whether this device has proved, or now proves, that it is the host's. */
export async function prove() {
  const standing = await ask('/api/proof');
  return standing !== null && (standing.host || askForProof(true));
}

/** Save a file. It is fetched first, since a browser would show a refusal in place of the page. */
export async function download(path) {
  try {
    const { name, blob } = await fetchFile(path);
    const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), SAVING_MS);
  } catch (refusal) {
    if (refusal.code !== 'needs_proof') toast(refusal.message);
    else if (await askForProof(refusal.host)) await download(path);
  }
}

/** Ask for something that restarts the tray. Resolves to whether it has begun to. */
export async function restartWith(action, body) {
  if (!(await prove())) return false;
  try {
    await request(`/api/care/${action}`, body, SLOW_MS);
    clearToast();
    return true;
  } catch (refusal) {
    toast(refusal.message);
    return false;
  }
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
    if (refusal.code === 'needs_proof') return (await askForProof(refusal.host)) ? attempt(path, body, handlers, patience) : null;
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

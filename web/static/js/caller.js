// Says what just happened: aloud once sound is on, and always to a screen reader.

import { prefer, preferences } from './core/preferences.js';
import { redraw } from './core/store.js';
import { unlockChimes } from './parts/chimes.js';
import { callFor, greeting } from './words/calls.js';

const PIRATE_PITCH = 0.7;

export const caller = { available: 'speechSynthesis' in window, on: false };

let latest = '';

export function announcement() {
  return latest;
}

/** Must run inside a tap: iOS lets a page speak only if its first words came from one. */
export function toggleSound() {
  caller.on = !caller.on;
  unlockChimes(caller.on);
  say(caller.on ? greeting(preferences.voice) : '');
  redraw();
}

export function chooseVoice(voice) {
  prefer('voice', voice);
  if (caller.on) say(greeting(voice));
}

/** Call the change from `previous` to `state`. What happened while the page was away is not called. */
export function followGame(state, previous) {
  const call = previous && callFor(state, previous, 'plain');
  if (!call) return;
  latest = call;
  if (caller.on) say(callFor(state, previous, preferences.voice));
}

// New words always replace unfinished ones, so there is never a queue.
function say(text) {
  window.speechSynthesis.cancel();
  if (!text) return;
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = 'en-GB';
  utterance.pitch = preferences.voice === 'pirate' ? PIRATE_PITCH : 1;
  window.speechSynthesis.speak(utterance);
}

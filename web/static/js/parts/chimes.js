// A few notes for each big moment, made on the spot so that there is nothing to download.

const NOTE_SECONDS = 0.11;
const VOLUME = 0.15;
const TUNES = {
  twelve: [523, 659, 784, 1047, 1319],
  bust: [311, 277, 233],
  lead: [523, 784, 1047],
  pot: [1319, 1568, 1319, 1568, 2093],
  last: [392, 392, 392],
  won: [523, 523, 659, 784, 659, 1047],
};

let audio = null;
let on = false;

/** Must run inside a tap, as a browser lets only a tap start the sound. */
export function unlockChimes(wanted) {
  const Context = window.AudioContext || window.webkitAudioContext;
  on = wanted;
  audio = audio || new Context();
  resume();
}

// Locking the screen stops the sound, and some browsers start it again only inside a tap.
function resume() {
  if (on && audio.state !== 'running') audio.resume().catch(() => {});
}

['visibilitychange', 'touchend', 'click'].forEach((kind) => document.addEventListener(kind, resume));

export function chime(kind) {
  if (!on) return;
  resume();
  TUNES[kind].forEach((pitch, index) => {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const note = audio.createOscillator();
    const loudness = audio.createGain();
    note.type = 'triangle';
    note.frequency.value = pitch;
    loudness.gain.setValueAtTime(VOLUME, start);
    loudness.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    note.connect(loudness).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_SECONDS);
  });
}

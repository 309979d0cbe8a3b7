// A double tap counts once. By the second tap the first has often been obeyed, and what is under the finger is
// something else: Stand in place of Carry on, the next player's Leave, or whatever lay behind a dialog.

const SOON_MS = 350;
const NEAR_PX = 30;
// Meant to be tapped in a run. A label passes its tap on to its input, which must not be taken for a second one.
const REPEATING = '[data-repeats], input, label';

let first = null;
let touched = false;

export function ignoreDoubleTaps() {
  document.addEventListener('touchend', () => { touched = true; }, true);
  document.addEventListener('click', onClick, true);
}

function onClick(event) {
  const tap = { x: event.clientX, y: event.clientY, at: event.timeStamp, repeats: event.target.closest(REPEATING) !== null };
  // A mouse's clicks come counted, but Safari does not count a finger's. A key's are never doubled.
  const maybeSecond = event.detail > 1 || (touched && event.detail > 0);
  touched = false;
  if (maybeSecond && first && doubles(first, tap)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    first = tap;
  }
}

function doubles(one, other) {
  return other.at - one.at < SOON_MS && Math.hypot(other.x - one.x, other.y - one.y) < NEAR_PX && !(one.repeats && other.repeats);
}

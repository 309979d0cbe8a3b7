// The latest state from the server, and the one place that asks for the page to be drawn again.

/** `link` is 'joining' until the first answer, then 'live' or 'lost'. */
export const store = { state: null, link: 'joining' };

const listeners = [];
let paint = () => {};
let pending = null;

export function setPainter(painter) {
  paint = painter;
}

/** Draw once, when the running code is done. The promise resolves after the drawing. */
export function redraw() {
  pending = pending || Promise.resolve().then(() => {
    pending = null;
    paint();
  });
  return pending;
}

/** Call `listener(state, previous)` for each new state. `previous` is null if states may have been missed. */
export function onState(listener) {
  listeners.push(listener);
}

export function setLink(link) {
  if (store.link !== link) redraw();
  store.link = link;
}

/** Take a state from the stream or from an answer, unless a later one has overtaken it. */
export function accept(state) {
  const shown = store.state;
  const sameServer = shown !== null && shown.boot === state.boot;
  const previous = sameServer && store.link === 'live' ? shown : null;
  setLink('live');
  if (sameServer && state.serial <= shown.serial) return;
  store.state = state;
  listeners.forEach((listener) => listener(state, previous));
  redraw();
}

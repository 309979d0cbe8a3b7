// Keeps the screen lit, which a browser allows only over HTTPS or on the tray's own computer.

export const canStayAwake = 'wakeLock' in navigator;

let lock = null;

/** The lock goes whenever the page is hidden, and some browsers give it only after a tap. */
export function stayAwake() {
  ['visibilitychange', 'click'].forEach((kind) => document.addEventListener(kind, ask));
  ask();
}

async function ask() {
  if (canStayAwake && !document.hidden && (!lock || lock.released)) lock = await navigator.wakeLock.request('screen').catch(() => null);
}

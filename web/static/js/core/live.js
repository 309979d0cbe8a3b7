// Keeps the store in step with the server through one event stream.
//
// A tablet that slept can wake with a dead stream and no error, and a browser gives up for good on a refused one,
// so the stream is never trusted to recover by itself: it is made afresh after an error, a silence or a spell hidden.

import { request } from './http.js';
import { accept, setLink } from './store.js';

const SILENCE_MS = 10000; // Long enough for two of the server's heartbeats.
const RETRY_MS = 1000;

let stream = null;
let lastHeard = 0;
let polling = false;

export function stayLive() {
  document.addEventListener('visibilitychange', () => (document.hidden ? lose() : connect()));
  window.addEventListener('pageshow', (event) => event.persisted && connect());
  window.addEventListener('offline', lose);
  setInterval(check, RETRY_MS);
  connect();
}

function connect() {
  disconnect();
  lastHeard = Date.now();
  stream = new EventSource(`/api/events?clock=${lastHeard}`);
  stream.onmessage = (event) => {
    lastHeard = Date.now();
    accept(JSON.parse(event.data));
  };
  stream.addEventListener('heartbeat', () => {
    lastHeard = Date.now();
  });
  stream.onerror = () => {
    disconnect();
    poll();
  };
}

function disconnect() {
  if (stream) stream.close();
  stream = null;
}

function lose() {
  disconnect();
  setLink('lost');
}

// A stream also ends when the server retires or refuses it. The page is only out of date if this fails too.
async function poll() {
  if (polling) return;
  polling = true;
  const state = await request('/api/state').catch(() => null);
  polling = false;
  if (state) accept(state);
  else lose();
}

function check() {
  if (document.hidden) return;
  if (stream && Math.abs(Date.now() - lastHeard) > SILENCE_MS) lose();
  if (!stream) connect();
}

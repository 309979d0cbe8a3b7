// Sends frames to the tray, each in a request of its own, since iOS refuses a WebSocket to a self-made certificate.
//
// On a slow network frames get smaller and fewer, and only the newest waits. Through a short cut all are kept, and
// sent afterwards, so that no throw is missed.

const LEVELS = [[1, 0.8], [1, 0.65], [1, 0.5], [0.75, 0.6], [0.75, 0.45], [0.5, 0.55]].map(([scale, quality]) => ({ scale, quality }));
const AT_ONCE = 4;
const PATIENCE_MS = 2500;
const RETRY_MS = 300;
const CUT_MS = 700; // With no answer for this long, the network is taken to be down.
const KEPT_MS = 10000;
const CATCH_UP_MS = 10000;
const BEHIND_INTERVAL_MS = 110;
const QUEUEING_MS = 90; // A round trip that is this much longer than the best has waited behind other frames.
const DOWN_AFTER_MS = 700;
const UP_AFTER_MS = 20000;
const LEAST_INTERVAL_MS = 30;

export class Sender {
  /** `heard` gets each answer as `{ ok, json }`, and null for a request that failed. */
  constructor(headers, heard) {
    const now = performance.now();
    Object.assign(this, { headers, heard, id: Math.random().toString(36).slice(2), waiting: [], flying: 0, level: 0 });
    Object.assign(this, { takenAt: 0, sentAt: 0, answeredAt: now, catchUpUntil: 0, retryAt: 0, changedAt: now, slowAt: now, slow: 0, best: Infinity });
  }

  /** Call at the camera's rate. `take(level)` gives a JPEG or null. */
  tick(take) {
    const t = Math.round(performance.now());
    const level = LEVELS[this.level];
    const bytes = t - this.takenAt >= (this.waiting.length > 1 ? BEHIND_INTERVAL_MS : LEAST_INTERVAL_MS) && take(level);
    if (bytes) {
      this.takenAt = t;
      this.waiting.push({ t, bytes, scale: level.scale });
    }
    this.waiting = this.waiting.filter((frame) => t - frame.t < KEPT_MS);
    this.sendMore();
  }

  sendMore() {
    const now = performance.now();
    const room = now - this.answeredAt > PATIENCE_MS ? 1 : AT_ONCE;
    while (this.flying < room && this.waiting.length > 0 && now >= this.retryAt) this.send(this.waiting.shift());
  }

  async send(frame) {
    const began = performance.now();
    const after = frame.t - this.sentAt < KEPT_MS && this.sentAt < frame.t ? this.sentAt : 0;
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), PATIENCE_MS);
    this.sentAt = frame.t;
    this.flying += 1;
    const options = { method: 'POST', body: frame.bytes, signal: abort.signal, headers: Object.assign({ 'Content-Type': 'image/jpeg' }, this.headers) };
    const answer = await fetch(`/api/camera/frame?sender=${this.id}&t=${frame.t}&after=${after}&scale=${frame.scale}`, options)
      .then(async (response) => ({ ok: response.ok, json: await response.json() })).catch(() => null);
    clearTimeout(timer);
    this.flying -= 1;
    const now = performance.now();
    if (answer) this.answered(now, now - began);
    else this.waiting = this.waiting.concat(frame).sort((a, b) => a.t - b.t);
    if (!answer || !answer.ok) this.retryAt = now + RETRY_MS;
    if (answer && !answer.ok) this.waiting = [];
    if (now - began >= PATIENCE_MS && this.flying === 0) this.changeLevel(now, 1);
    this.heard(answer);
    this.sendMore();
  }

  answered(now, trip) {
    if (now - this.answeredAt > CUT_MS && now > this.catchUpUntil + CUT_MS) this.catchUpUntil = now + CATCH_UP_MS;
    if (this.waiting.length === 0 && trip < CUT_MS) this.catchUpUntil = 0;
    if (now > this.catchUpUntil) this.waiting = this.waiting.slice(-1);
    this.answeredAt = now;
    this.best = Math.min(this.best + 0.1, trip);
    this.slow += (Number(trip > this.best + QUEUEING_MS) - this.slow) / 8;
    if (this.slow > 0.3) this.slowAt = now;
    if (this.slow > 0.7) this.changeLevel(now, 1);
    else if (now - Math.max(this.slowAt, this.changedAt) > UP_AFTER_MS) this.changeLevel(now, -1);
  }

  changeLevel(now, step) {
    if (now - this.changedAt < DOWN_AFTER_MS) return;
    Object.assign(this, { level: Math.max(0, Math.min(LEVELS.length - 1, this.level + step)), changedAt: now, slow: 0 });
  }
}

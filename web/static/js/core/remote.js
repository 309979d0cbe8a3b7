// Something a screen needs that is not in the state, fetched when first drawn and again when it may have changed.

import { request } from './http.js';
import { redraw, store } from './store.js';

export class Remote {
  constructor() {
    this.forget();
  }

  forget() {
    this.path = null;
    this.wanted = null;
    this.data = null;
    this.error = null;
  }

  /** What `path` gives, or null until it has. A new `stamp` fetches it again, with the old answer shown meanwhile. */
  get(path, stamp) {
    if (path !== this.path) this.forget();
    const wanted = `${store.state.boot} ${store.link} ${stamp}`;
    if (wanted !== this.wanted) this.load(path, wanted);
    return this.data;
  }

  async load(path, wanted) {
    this.path = path;
    this.wanted = wanted;
    const outcome = await request(path).then((data) => ({ data, error: null }), (refusal) => ({ error: refusal.message }));
    if (path !== this.path || wanted !== this.wanted) return;
    Object.assign(this, outcome);
    redraw();
  }
}

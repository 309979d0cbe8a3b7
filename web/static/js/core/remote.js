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

  /**
   * What `path` gives, or null until it has. A new `stamp` fetches it again, with the old answer shown meanwhile,
   * and so does a new path if `keepShowing`.
   */
  get(path, stamp, keepShowing = false) {
    if (path !== this.path && !keepShowing) this.forget();
    const wanted = `${store.state.boot} ${store.link} ${stamp}`;
    if (path !== this.path || wanted !== this.wanted) this.load(path, wanted);
    return this.data;
  }

  /** The old answer outlives a lost connection, but not the deletion of what it described. */
  failure(refusal) {
    return { data: refusal.code === 'not_found' ? null : this.data, error: refusal.message };
  }

  async load(path, wanted) {
    this.path = path;
    this.wanted = wanted;
    const outcome = await request(path).then((data) => ({ data, error: null }), (refusal) => this.failure(refusal));
    if (path !== this.path || wanted !== this.wanted) return;
    Object.assign(this, outcome);
    redraw();
  }
}

// Choices that belong to this device. A browser that refuses storage keeps them until the page is closed.

import { redraw } from './store.js';

const KEY = 'cargotray.preferences.1';

export const preferences = Object.assign({ theme: 'auto', voice: 'plain' }, stored());

export function prefer(name, value) {
  preferences[name] = value;
  redraw();
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences));
  } catch (error) {
    // Private browsing.
  }
}

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch (error) {
    return null;
  }
}

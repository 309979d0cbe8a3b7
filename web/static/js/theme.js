// Day or night colours: the device's own setting unless one was chosen, since iOS 12 has no such setting.

import { prefer, preferences } from './core/preferences.js';

const systemIsDark = window.matchMedia('(prefers-color-scheme: dark)');

export function followTheme() {
  systemIsDark.addListener(applyTheme);
  applyTheme();
}

export function chooseTheme(theme) {
  prefer('theme', theme);
  applyTheme();
}

function applyTheme() {
  const dark = preferences.theme === 'auto' ? systemIsDark.matches : preferences.theme === 'dark';
  document.documentElement.classList.toggle('dark', dark);
}

// The panel's small display, as text. Like the real one, it shows its pages in turn.

import { h } from '../core/dom.js';

const PAGE_MS = 2500;

// It repeats what the page says, so a screen reader is spared it.
export function virtualDisplay(pages) {
  const props = { key: JSON.stringify(pages), 'aria-hidden': true, mounted: (node) => turnTo(node, 0) };
  const row = ([text, figure]) => h('p', h('span', text), h('b', figure));
  return pages.length > 0 && h('div.display', props, pages.map((page) => h('div', page.map(row))));
}

function turnTo(node, at) {
  Array.from(node.children).forEach((page, index) => { page.hidden = index !== at; });
  if (document.body.contains(node)) setTimeout(() => turnTo(node, (at + 1) % node.children.length), PAGE_MS);
}

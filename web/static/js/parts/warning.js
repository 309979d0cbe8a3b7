// How to pass the browser's warning about the tray's own certificate.
import { h } from '../core/dom.js';

export function warningGuide() {
  return [
    h('p.remark', 'The browser warns once, because the tray made its own certificate. Go on like this:'),
    h('img.warning-picture', {
      src: '/static/art/warning.svg',
      alt: 'In Chrome, tap Advanced and then Proceed. In Safari, tap Show Details, visit this website, and Visit Website.',
    }),
  ];
}

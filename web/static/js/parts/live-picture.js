// The camera's picture, fetched a frame at a time: a video stream would hold one of a browser's six connections.

import { h } from '../core/dom.js';

const RETRY_MS = 1000;

/** Shows `query`'s picture for as long as it is on the page, resting `restMs` between frames. */
export function livePicture(label, query, restMs) {
  const mounted = (canvas) => refresh(canvas, query, restMs);
  return h('canvas.picture', { key: query, role: 'img', 'aria-label': label, mounted });
}

async function refresh(canvas, query, restMs) {
  while (document.body.contains(canvas)) {
    const image = document.hidden ? null : await load(`/api/picture?${query}&at=${Date.now()}`);
    if (image) paint(canvas, image);
    await new Promise((resolve) => setTimeout(resolve, image ? restMs : RETRY_MS));
  }
}

function load(address) {
  return new Promise((resolve) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () => resolve(null);
    image.src = address;
  });
}

function paint(canvas, image) {
  if (canvas.width !== image.width || canvas.height !== image.height) {
    canvas.width = image.width;
    canvas.height = image.height;
  }
  canvas.getContext('2d').drawImage(image, 0, 0);
  canvas.setAttribute('data-painted', '');
}

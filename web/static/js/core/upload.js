// Sends a file in pieces, each small enough for an ordinary request.

import { request } from './http.js';

const PIECE_BYTES = 45000; // In base64, just under the limit of a request.
const PAUSE_MS = 1000;

/** Resolves to the name that the tray knows the file by. `progress` gets the share sent so far. */
export async function upload(path, file, progress) {
  const id = Math.random().toString(36).slice(2);
  let offset = 0;
  do {
    progress(offset / (file.size || 1));
    const data = await base64(file.slice(offset, offset + PIECE_BYTES));
    await post(path, { upload: id, size: file.size, offset, data });
    offset += PIECE_BYTES;
  } while (offset < file.size);
  return id;
}

function post(path, body) {
  return request(path, body).catch(async (refusal) => {
    if (refusal.code !== 'too_fast') throw refusal;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    return post(path, body);
  });
}

function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(',')[1] || '');
    reader.onerror = () => reject(new Error('That file cannot be read on this device. Nothing has been changed.'));
    reader.readAsDataURL(blob);
  });
}

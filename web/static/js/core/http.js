// JSON requests to the tray. Every failure is a Refusal with a sentence fit to show.

const PATIENCE_MS = 8000;
const UNREACHABLE = { code: 'unreachable', error: 'The tray did not answer. Check the Wi-Fi and try again.' };

export class Refusal extends Error {
  constructor(body) {
    super(body.error);
    this.code = body.code;
    this.dropped = body.dropped;
    this.host = body.host;
  }
}

/** GET `path`, or POST `body` to it. */
export async function request(path, body, patience = PATIENCE_MS, headers = {}) {
  const options = { credentials: 'same-origin', cache: 'no-store' };
  if (body) {
    Object.assign(options, { method: 'POST', headers: Object.assign({ 'Content-Type': 'application/json' }, headers), body: JSON.stringify(body) });
  }
  const timeout = new Promise((resolve, reject) => setTimeout(reject, patience));
  const answer = await Promise.race([exchange(path, options), timeout]).catch(() => ({ ok: false, json: UNREACHABLE }));
  if (!answer.ok) throw new Refusal(answer.json);
  return answer.json;
}

/** GET a file, whole. */
export async function fetchFile(path) {
  const unreachable = () => Promise.reject(new Refusal(UNREACHABLE));
  const response = await fetch(path, { credentials: 'same-origin', cache: 'no-store' }).catch(unreachable);
  if (!response.ok) throw new Refusal(await response.json().catch(() => UNREACHABLE));
  const name = /filename="(.*)"/.exec(response.headers.get('Content-Disposition'))[1];
  return { name, blob: await response.blob().catch(unreachable) };
}

async function exchange(path, options) {
  const response = await fetch(path, options);
  return { ok: response.ok, json: await response.json() };
}

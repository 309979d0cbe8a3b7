// JSON requests to the tray. Every failure is a Refusal with a sentence fit to show.

const PATIENCE_MS = 8000;
const UNREACHABLE = { code: 'unreachable', error: 'The tray did not answer. Check the Wi-Fi and try again.' };

export class Refusal extends Error {
  constructor(body) {
    super(body.error);
    this.code = body.code;
    this.dropped = body.dropped;
  }
}

/** GET `path`, or POST `body` to it. */
export async function request(path, body, patience = PATIENCE_MS) {
  const options = { credentials: 'same-origin', cache: 'no-store' };
  if (body) {
    Object.assign(options, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });
  }
  const timeout = new Promise((resolve, reject) => setTimeout(reject, patience));
  const answer = await Promise.race([exchange(path, options), timeout]).catch(() => ({ ok: false, json: UNREACHABLE }));
  if (!answer.ok) throw new Refusal(answer.json);
  return answer.json;
}

async function exchange(path, options) {
  const response = await fetch(path, options);
  return { ok: response.ok, json: await response.json() };
}

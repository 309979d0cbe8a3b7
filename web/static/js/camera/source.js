// This device's camera: opening it, holding its focus and exposure, and taking a frame.

const LONG_SIDE = 960;
const SIDE_STEP = 8; // So that every smaller size is a whole number of pixels.
const SETTLE_MS = 4000;
const TURNING_MS = 500;
const REFUSALS = {
  NotAllowedError: 'The browser may not use the camera. Allow it in the site’s settings, and tap Start again.',
  NotFoundError: 'This device has no camera.',
  NotReadableError: 'Another program is using the camera. Close it, and tap Start again.',
};

export class Source {
  constructor(video, canvas) {
    Object.assign(this, { video, canvas, small: document.createElement('canvas'), track: null, angle: screenAngle(), firstAngle: screenAngle(), turnedAt: -Infinity });
  }

  /** Rejects with a sentence fit to show. */
  async open(deviceId) {
    this.close();
    const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: 'environment' };
    const video = Object.assign({ width: { ideal: 1280 }, height: { ideal: 960 }, frameRate: { ideal: 30 } }, which);
    const stream = await navigator.mediaDevices.getUserMedia({ video }).catch((error) => {
      throw new Error(REFUSALS[error.name] || `The camera could not be opened (${error.name}).`);
    });
    [this.track] = stream.getVideoTracks();
    this.video.srcObject = stream;
    Object.assign(this, { locked: false, goodSince: null });
    await this.video.play().catch(() => {});
  }

  close() {
    if (this.track) this.track.stop();
    this.track = null;
  }

  /** A call, or another app, has taken the camera. */
  get isLost() {
    return this.track === null || this.track.readyState === 'ended';
  }

  /** Fixes focus and exposure once the aim has been good for a while, so that a hand changes neither. */
  holdSteady(isAimed) {
    const now = performance.now();
    this.goodSince = isAimed ? this.goodSince || now : null;
    const wanted = isAimed && now - this.goodSince > SETTLE_MS;
    if (wanted === this.locked || this.isLost || !this.track.getCapabilities) return;
    this.locked = wanted;
    const mode = wanted ? 'manual' : 'continuous';
    const [offered, settings] = [this.track.getCapabilities(), this.track.getSettings()];
    const held = { focusMode: 'focusDistance', exposureMode: 'exposureTime' };
    const advanced = Object.keys(held).filter((name) => (offered[name] || []).includes(mode) && settings[held[name]] > 0)
      .map((name) => Object.assign({ [name]: mode }, wanted && { [held[name]]: settings[held[name]] }));
    if (advanced.length > 0) this.track.applyConstraints(Object.assign(this.track.getConstraints(), { advanced })).catch(() => {});
  }

  /** A JPEG, or null while the camera gives nothing. A flat phone's screen turns at random, so that is undone. */
  take({ scale, quality }) {
    const { video, canvas } = this;
    if (screenAngle() !== this.angle) Object.assign(this, { angle: screenAngle(), turnedAt: performance.now() });
    if (video.paused && !this.isLost) video.play().catch(() => {});
    if (this.isLost || this.track.muted || video.paused || video.readyState < 2 || performance.now() - this.turnedAt < TURNING_MS) return null;
    const shrink = Math.min(1, LONG_SIDE / Math.max(video.videoWidth, video.videoHeight));
    const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * shrink / SIDE_STEP) * SIDE_STEP);
    const turn = this.angle - this.firstAngle;
    const pen = sized(canvas, ...(turn % 180 ? [height, width] : [width, height]));
    pen.setTransform(1, 0, 0, 1, canvas.width / 2, canvas.height / 2);
    pen.rotate(turn * Math.PI / 180);
    pen.drawImage(video, -width / 2, -height / 2, width, height);
    if (scale < 1) sized(this.small, canvas.width * scale, canvas.height * scale).drawImage(canvas, 0, 0, this.small.width, this.small.height);
    return jpeg(scale < 1 ? this.small : canvas, quality);
  }
}

function screenAngle() {
  return window.screen.orientation ? window.screen.orientation.angle : window.orientation || 0;
}

function sized(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return canvas.getContext('2d', { alpha: false });
}

// toBlob waits for an idle moment, which a page in the background gets once a second.
function jpeg(canvas, quality) {
  const text = atob(canvas.toDataURL('image/jpeg', quality).split(',')[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at += 1) bytes[at] = text.charCodeAt(at);
  return bytes;
}

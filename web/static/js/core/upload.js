// Sends a backup in one request. fetch cannot tell how far it has got.

const MOST_BYTES = 200e6;

/** Resolves to the name that the tray knows the file by. `progress` gets the share sent so far. */
export function upload(path, file, progress) {
  const id = Math.random().toString(36).slice(2);
  return new Promise((resolve, reject) => {
    if (file.size > MOST_BYTES) throw new Error('That file is larger than 200 MB, which is the limit for a backup.');
    const request = new XMLHttpRequest();
    const fail = () => reject(new Error(request.response ? request.response.error : 'The file did not reach the tray. Try again.'));
    request.open('POST', `${path}?upload=${id}`);
    request.setRequestHeader('Content-Type', 'application/zip');
    request.responseType = 'json';
    request.upload.onprogress = (event) => progress(event.loaded / (event.total || 1));
    request.onload = () => (request.status === 200 ? resolve(id) : fail());
    request.onerror = fail;
    request.send(file);
  });
}

// A worker's timer goes on when its page is behind another, as a webcam's page often is.
setInterval(() => postMessage(null), 1000 / 15);

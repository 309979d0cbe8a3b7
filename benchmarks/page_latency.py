"""How soon a move shows on the page: the real `cargotray run` and Chromium at 1024x768, on loopback.

A move is timed from before its request is sent, through its commit to disk and the event stream, until the browser has
laid out and painted a frame with its version. The page's own code never sees the answer to the request, just as with a
throw that the camera reads. Animations are on.
"""

import json
import random
import statistics
import tempfile
from pathlib import Path

from benchmarks._chromium import chromium
from benchmarks._running import HOST, Json, Running, next_move

MOVES = 300
TARGET_MS = 50
_BETWEEN_MOVES_MS = (80, 120)  # uneven, so that moves fall anywhere between two frames

_GAMES: dict[str, Json] = {
    "2 players": {"players": ["Red", "Blue"]},
    "20 players, coach on": {"players": [f"Player {number} of a long game" for number in range(1, 21)], "coach": True},
}

# A message posted in an animation frame is delivered once that frame has been painted.
_TIME_A_MOVE = """async ([path, body]) => {
  const frame = document.querySelector('.frame');
  const changed = new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(observer.disconnect()));
    observer.observe(frame, { attributeFilter: ['data-version'] });
  });
  const began = performance.now();
  const answer = fetch(`/api/${path}`, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body });
  await Promise.race([changed, answer.then(({ ok }) => (ok ? changed : Promise.reject(Error('refused'))))]);
  await new Promise((resolve) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  }));
  return performance.now() - began;
}"""


def measure(game: Json) -> list[float]:
    chance, times = random.Random(1), []
    with tempfile.TemporaryDirectory() as folder, Running(Path(folder)) as tray:
        tray.wait_for_page()
        tray.api("game", game | {"rules": {"target": 1000}})
        with chromium().new_page(viewport={"width": 1024, "height": 768}) as page:
            page.goto(f"http://{HOST}:{tray.port}/")
            page.locator("[data-screen=playing]").wait_for()
            for _ in range(MOVES):
                path, body = next_move(tray.api("state"), chance)
                page.wait_for_timeout(chance.uniform(*_BETWEEN_MOVES_MS))
                times.append(page.evaluate(_TIME_A_MOVE, [path, json.dumps(body)]))
    return times


def main() -> None:
    print(f"from a move to the painted page ({MOVES} moves; target {TARGET_MS} ms at the 95th percentile)")
    missed = False
    for name, game in _GAMES.items():
        times = measure(game)
        median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        missed |= p95 >= TARGET_MS
        print(f"  {name}: median {median:.1f} ms, p95 {p95:.1f} ms, worst {max(times):.1f} ms")
    raise SystemExit(missed)


if __name__ == "__main__":
    main()

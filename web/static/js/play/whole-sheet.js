// The state carries only the latest rounds. The earlier ones are fetched once a round, and after any correction.

import { Remote } from '../core/remote.js';

const record = new Remote();
let lastCorrected = null;

/** The state, with as much of the whole sheet as has arrived. */
export function withWholeSheet(state) {
  const first = state.sheet.length > 0 ? state.sheet[0].round : 1;
  if (first === 1) return state;
  if (state.change.kind !== 'move') lastCorrected = state.version;
  const game = record.get(`/api/games/${state.game}`, `${state.round} ${lastCorrected}`);
  const earlier = game ? game.sheet.filter((round) => round.round < first) : [];
  return Object.assign({}, state, { sheet: earlier.concat(state.sheet) });
}

// About how long a preset takes. The figures are those of the usual rules, and the pace is a guess.

const SECONDS_A_THROW = 6;
const THROWS_A_TURN = 2.7;
const MEAN_SCORE = 4.1;
const SCORE_SPREAD = 4.2;

export function duration(rules, players) {
  const rounds = Math.min(rules.round_limit || Infinity, roundsToWin(rules, players));
  const minutes = rounds * players * THROWS_A_TURN * SECONDS_A_THROW / 60;
  return `About ${minutes < 10 ? Math.ceil(minutes) : 5 * Math.round(minutes / 5)} min`;
}

// The luckiest of the players runs ahead of the mean by `luck` times the square root of the rounds played.
function roundsToWin(rules, players) {
  if (rules.scoring !== 'target') return rules.scoring === 'chips' ? Infinity : 1;
  const luck = 0.75 * Math.log(players) * SCORE_SPREAD;
  return ((Math.sqrt(luck ** 2 + 4 * MEAN_SCORE * rules.target) - luck) / (2 * MEAN_SCORE)) ** 2;
}

// The name of each house rule and a line that explains it. What a rule does is the server's business.

export const PRESETS = [
  { label: 'Quick', line: '5 rounds, or to 50', rules: { scoring: 'target', target: 50, round_limit: 5 } },
  { label: 'Classic', line: 'First to 100', rules: { scoring: 'target', target: 100, round_limit: 0 } },
  { label: 'Pub chips', line: 'Ten rounds for chips', rules: { scoring: 'chips', round_limit: 10 } },
  { label: 'One round', line: 'Best cargo wins', rules: { scoring: 'single_round', round_limit: 0 } },
];

/**
 * A rule has `choices`, or a `range`, or is a switch. `under` lists the scorings for which it is offered.
 * A choice's `also` is set with it, since a target of 100 makes no sense in tokens.
 */
export const HOUSE_RULES = [
  {
    key: 'scoring',
    label: 'Scoring',
    choices: [
      { value: 'target', label: 'Race', line: 'Cargo adds up until someone reaches the target.', also: { target: 100 } },
      { value: 'single_round', label: 'One round', line: 'Everyone has one turn, and the best cargo wins.' },
      { value: 'rounds', label: 'Tokens', line: 'The best cargo of each round earns a token.', also: { target: 3 } },
      { value: 'points', label: '3-2-1', line: 'The top three of each round earn 3, 2 and 1 points.', also: { target: 10 } },
      { value: 'chips', label: 'Chips', line: 'Each round costs a chip, and its winner takes the pot.' },
    ],
  },
  { key: 'target', label: 'Target', line: 'The total that wins.', range: [1, 1000], under: ['target', 'rounds', 'points'] },
  { key: 'chips', label: 'Chips each', line: 'How many chips a player starts with.', range: [1, 100], under: ['chips'] },
  { key: 'round_limit', label: 'Round limit', line: 'The highest total wins after this many rounds. 0 is no limit.', range: [0, 100] },
  { key: 'finish_round', label: 'Finish the round', line: 'Everyone gets their last turn, and the highest total wins.', under: ['target'] },
  {
    key: 'order',
    label: 'Order',
    choices: [
      { value: 'classic', label: 'Classic', line: 'A 6 is the ship, a 5 the captain and a 4 the crew.' },
      { value: 'bow_to_stern', label: 'Bow to Stern', line: 'A 1 is the ship, a 2 the captain and a 3 the crew.' },
    ],
  },
  { key: 'mate', label: 'The mate', line: 'A fourth die must come aboard, which leaves one for cargo.' },
  { key: 'shifting_cargo', label: 'Shifting Cargo', line: 'You may keep one cargo die and throw the other.' },
  { key: 'dropping_anchor', label: 'Dropping Anchor', line: 'Standing earns an extra point for each throw you save.' },
  { key: 'first_sets_limit', label: 'First sets the limit', line: 'Nobody gets more throws than the round’s first player took.' },
  {
    key: 'ties',
    label: 'Ties',
    choices: [
      { value: 'roll_off', label: 'Roll-off', line: 'Tied players throw once more, and the highest takes it.' },
      { value: 'split', label: 'Split', line: 'Tied players share the prize.' },
      { value: 'carry', label: 'Carry', line: 'Tied players get nothing, and a pot stays for the next round.' },
    ],
  },
  {
    key: 'starter',
    label: 'Who starts',
    choices: [
      { value: 'listed', label: 'First listed', line: 'The player at the top of the list starts.' },
      { value: 'high_die', label: 'High die', line: 'Everyone throws one die, and the highest starts.' },
    ],
  },
  {
    key: 'next_starter',
    label: 'Who opens the next round',
    choices: [
      { value: 'same', label: 'Same', line: 'The same player opens every round.' },
      { value: 'rotate', label: 'Next seat', line: 'The start moves one seat on each round.' },
      { value: 'winner', label: 'Winner', line: 'The winner of a round opens the next.' },
      { value: 'admirals_choice', label: 'Admiral’s Choice', line: 'The winner of a round picks who opens the next.' },
    ],
  },
];

export function offered(rules) {
  return HOUSE_RULES.filter((rule) => !rule.under || rule.under.includes(rules.scoring));
}

/** The names of the twists in play: the switches that are on, and each choice that is not the usual first one. */
export function twists(rules) {
  return offered(rules).filter((rule) => rule.key !== 'scoring' && !rule.range).map((rule) => {
    if (!rule.choices) return rules[rule.key] && rule.label;
    const index = rule.choices.findIndex((choice) => choice.value === rules[rule.key]);
    return index > 0 && `${rule.label}: ${rule.choices[index].label}`;
  }).filter(Boolean);
}

/** The faces to take aboard, for rules that the server has not seen yet. */
export function rolesUnder(rules) {
  return (rules.order === 'classic' ? [6, 5, 4, 3] : [1, 2, 3, 4]).slice(0, rules.mate ? 4 : 3);
}

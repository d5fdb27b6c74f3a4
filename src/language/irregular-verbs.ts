// Each group is a base form and the forms that a stemmer cannot trace to it. Forms that are
// more often other words (bit, left, bound, ground, rose, lay, shot) are left out.
const GROUPS = `
  arise arose arisen, become became, begin began begun, bend bent, blow blew blown, break broke broken,
  bring brought, build built, buy bought, catch caught, choose chose chosen, come came, deal dealt, dig dug,
  draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
  fight fought, find found, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
  freeze froze frozen, get got gotten, give gave given, go goes went gone, grow grew grown, hang hung,
  hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led, learn learnt, lend lent,
  lose lost, make made, mean meant, meet met, override overrode overridden, overwrite overwrote overwritten,
  pay paid, rebuild rebuilt, rerun reran, resend resent, rewrite rewrote rewritten, ride rode ridden, run ran,
  say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken, show shown,
  shrink shrank shrunk, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, spin spun,
  stand stood, steal stole stolen, stick stuck, sweep swept, swim swam swum, take took taken, teach taught,
  tear tore torn, tell told, think thought, throw threw thrown, understand understood, undo undid undone,
  wake woke woken, wear wore worn, win won, withdraw withdrew withdrawn, write wrote written
`;

const BASE_FORMS = new Map<string, string>();
for (const group of GROUPS.split(',')) {
  const [base = '', ...forms] = group.trim().split(/\s+/);
  for (const form of forms) BASE_FORMS.set(form, base);
}

/** "ran" gives "run"; any other lower-case word is returned as it is. */
export function baseForm(word: string): string {
  return BASE_FORMS.get(word) ?? word;
}

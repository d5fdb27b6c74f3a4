function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Words too common to search by. Those that double as names (go, make, may, let, out) are left out. */
export const STOP_WORDS = wordSet(`
  a an the this that these those some any each such both either other another own same
  i me my mine myself we us our ours ourselves you your yours yourself yourselves
  he him his himself she her hers herself it its itself they them their theirs themselves
  am is are was were be been being do does did doing have has had having
  can cannot could shall should will would might must
  and or but nor if then else than so as because while although though whether
  of to in on at by for from with into onto about over under through during between upon via
  what which who whom whose when where why how there here
  no not very too just also really quite
`);

/** Words that frame a question without saying what it is about. */
export const QUESTION_FILLER = wordSet(`
  tell show remind please kindly thanks hi hey ok okay know wonder wondering
  anything something everything anyone anybody someone somebody
  ever currently now again actually exactly regarding concerning many much happen happened
`);

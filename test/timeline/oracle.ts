// docs/time.md and docs/branches.md, asked one day at a time, with no intervals and no index. Each part is named after
// the section that it follows. Times are day numbers, and the last day stands for ever. It imports nothing.

export const DAYS = Array.from({ length: 40 }, (_, day) => day);

const SURE = 0.8;
const startOf = (fact) => fact.validFrom ?? fact.learnedAt;
// The last key is the product's arbitrary tie-break, which the test reads back from the store.
const byOrder = (a, b) => startOf(a) - startOf(b) || a.learnedAt - b.learnedAt || (a.tieBreak < b.tieBreak ? -1 : 1);
const inOrder = (...facts) => facts.sort(byOrder);
const shareAny = (a, b) => [...a].some((fact) => b.has(fact));
const isSure = (fact) => fact.confidence >= SURE;
const announcesNothing = (fact) => !fact.announces && !fact.corrects && !fact.dated && !fact.replaces;
const announces = (later, earlier) => later.announces || (later.dated && startOf(later) > startOf(earlier));
const mayWin = (winner, loser) => isSure(winner) && (!winner.inferred || loser.inferred);

const isPersonal = ({ scope }) => scope.startsWith('person');
const isInside = (a, b) => a.scope !== b.scope && (b.scope === 'dataset' || (isPersonal(a) && !isPersonal(b)));

export class Oracle {
  /** Said facts, and the default branch's copies of those whose branch has ended. */
  facts = [];
  findings = [];
  retirements = [];
  verdicts = [];
  ended = new Map();
  answers = new Map();

  /** Everything learned by `knownAt`, taken in as it was learned. */
  constructor({ facts, findings, rulings, ends }, knownAt) {
    // Branches: a fact waits for the first end of its branch's name, and one whose fate is unknown is on no branch.
    const placed = facts.map((fact) => {
      const [end] = ends
        .filter(({ name, at }) => name === fact.branch && at >= fact.learnedAt)
        .sort((a, b) => a.at - b.at);
      const line = fact.branch && end?.how !== 'unknown' ? `${fact.branch} until ${end?.at}` : undefined;
      return { ...fact, line, end: line && end };
    });
    for (const day of DAYS.filter((day) => day <= knownAt)) {
      const isToday = ({ learnedAt }) => Math.floor(learnedAt) === day;
      const said = placed.filter(isToday);
      this.change(() => this.facts.push(...said));
      this.change(() => this.findings.push(...findings.filter(isToday)));
      for (const fact of said) this.joinDismissals(fact);
      this.endBranches(placed.filter(({ end }) => end?.at === day));
      for (const ruling of rulings.filter((ruling) => isToday(ruling) && ruling.learnedAt <= knownAt)) {
        if (ruling.how) this.retire(ruling);
        else this.resolve(ruling);
      }
    }
  }

  change(edit) {
    edit();
    this.answers.clear();
  }

  /** Only so that the test ends in time. Every change forgets all answers. */
  remembered(key, answer) {
    if (!this.answers.has(key)) this.answers.set(key, answer());
    return this.answers.get(key);
  }

  said(id) {
    return this.facts.find((fact) => fact.id === id && !fact.origin);
  }

  copyOf(fact) {
    return this.facts.find(({ origin }) => origin === fact);
  }

  // Clashes

  /** One name for a claim and all that were found to say the same. */
  claimOf(fact) {
    return this.remembered(`claim ${fact.claim}`, () => {
      const claims = new Set([fact.claim]);
      for (const claim of claims) {
        for (const { relation, between } of this.findings) {
          if (relation === 'same' && between.includes(claim)) for (const other of between) claims.add(other);
        }
      }
      return [...claims].sort()[0];
    });
  }

  repeats(a, b) {
    return this.claimOf(a) === this.claimOf(b);
  }

  replaces(a, b) {
    return (
      a.replaces !== undefined &&
      (a.replaces.id === b.id || (this.repeats(a.replaces, b) && b.learnedAt <= a.learnedAt))
    );
  }

  /** How sure it is that they cannot both be true; 0 if they can. */
  clash(a, b) {
    if (this.replaces(a, b) || this.replaces(b, a)) return 1;
    if (this.repeats(a, b)) return 0;
    if (!a.plain && !b.plain) {
      return Number(
        a.object === b.object ? a.negated !== b.negated : !a.negated && !b.negated && (a.exclusive || b.exclusive),
      );
    }
    const joins = ({ between }) => [a, b].every((fact) => between.some((claim) => this.repeats({ claim }, fact)));
    return Math.max(
      0,
      ...this.findings.filter((one) => one.relation === 'clash' && joins(one)).map((one) => one.confidence),
    );
  }

  // Who wins

  winnerOf(a, b) {
    const [earlier, later] = inOrder(a, b);
    const ways = [
      (winner, loser) => winner.replaces?.id === loser.id,
      (winner, loser) => this.replaces(winner, loser),
      (winner, loser) => winner.corrects && winner.learnedAt > loser.learnedAt,
      (winner, loser) =>
        winner === later &&
        ((announces(winner, loser) && !this.isMergeConflict(winner, loser)) ||
          (!winner.origin && winner.author === loser.author && winner.learnedAt > loser.learnedAt) ||
          (!winner.inferred && loser.inferred)),
    ];
    const sides = [
      [later, earlier],
      [earlier, later],
    ];
    const [winner, loser] = ways.flatMap((way) => sides.filter((side) => way(...side)))[0] ?? [];
    return winner && this.clash(a, b) >= SURE && mayWin(winner, loser) ? winner : undefined;
  }

  /** What is between two facts: `wins`, with the days on which it does; `overrides`; `dispute`; or nothing. */
  between(a, b) {
    return this.remembered(`between ${a.id} ${!a.origin} ${b.id} ${!b.origin}`, () => {
      if (a === b || this.clash(a, b) === 0) return {};
      const verdict = this.verdictsInForce().findLast(
        ({ verdict, sides: [one, other] }) =>
          verdict !== 'wrong' && ((one.has(a) && other.has(b)) || (one.has(b) && other.has(a))),
      );
      if (a.line !== b.line) return this.acrossBranches(a, b, verdict);
      if (a.origin && a.origin.line === b.origin?.line)
        return { dispute: !verdict && this.between(a.origin, b.origin).dispute };
      if (a.scope !== b.scope && !this.replaces(a, b) && !this.replaces(b, a)) return this.acrossScopes(a, b, verdict);
      if (verdict?.verdict === 'both') return {};
      if (verdict) return { wins: (fact, day) => verdict.kept.has(fact) === day >= verdict.at };
      const winner = this.winnerOf(a, b);
      return winner ? { winner, wins: (fact) => fact === winner } : { dispute: true };
    });
  }

  /** It can hold, and win over others. */
  inForce(fact, day) {
    const verdicts = this.verdictsInForce();
    const movedStarts = verdicts.flatMap(({ verdict, first, at }) =>
      verdict === 'changed' && first === fact ? at : [],
    );
    if (day < Math.min(startOf(fact), ...movedStarts) || day >= (fact.validTo ?? Infinity)) return false;
    if (fact.validTo !== undefined && day >= this.endedAt(fact)) return false;
    if (fact.origin && (day < fact.learnedAt || !this.wouldHold(fact.origin, day))) return false;
    return ![...this.retirements, ...verdicts].some(({ never }) => never?.facts.has(fact) && never.days.includes(day));
  }

  endedAt(fact) {
    return this.retirements.findLast(({ how, facts }) => how === 'ended' && facts.has(fact))?.at ?? Infinity;
  }

  /** If its branch never ended. */
  wouldHold(fact, day) {
    return this.remembered(
      `holds ${fact.id} ${!fact.origin} ${day}`,
      () =>
        this.inForce(fact, day) &&
        day < this.endedAt(fact) &&
        !this.facts.some((rival) => this.between(rival, fact).wins?.(rival, day) && this.inForce(rival, day)),
    );
  }

  holds(fact, day) {
    return day < (this.ended.get(fact) ?? Infinity) && this.wouldHold(fact, day);
  }

  // Rows

  rows() {
    return this.remembered('rows', () => {
      const kindOf = (fact) => `${this.claimOf(fact)} on ${fact.line}`;
      const rows = [];
      for (const kind of new Set(this.facts.map(kindOf))) {
        const repeats = this.facts.filter((fact) => kindOf(fact) === kind);
        for (const days of runsOf(DAYS.filter((day) => repeats.some((fact) => this.holds(fact, day))))) {
          const members = repeats.filter((fact) => days.some((day) => this.holds(fact, day))).sort(byOrder);
          rows.push({ days, members, head: members[0] });
        }
      }
      return rows;
    });
  }

  /** What is between the facts of two rows on one day. */
  meetings(row, other, day) {
    const holding = ({ days, members }) => members.filter((fact) => days.includes(day) && this.holds(fact, day));
    return holding(row).flatMap((a) => holding(other).map((b) => ({ ...this.between(a, b), a, b })));
  }

  /** The disputes that last until `day` or later, as meetings of rows. */
  disputes(day) {
    return this.rows().flatMap((row) =>
      this.rows().flatMap((other) =>
        DAYS.slice(day).flatMap((when) =>
          this.meetings(row, other, when)
            .filter(({ dispute }) => dispute)
            .map(({ a, b }) => ({ row, other, when, marks: isSure(b) || !isSure(a) })),
        ),
      ),
    );
  }

  // Scopes

  mayOverride(narrow, wide) {
    return isSure(narrow) && !narrow.inferred && this.clash(narrow, wide) >= SURE;
  }

  acrossScopes(a, b, verdict) {
    const [narrow, wide] = isInside(a, b) ? [a, b] : [b, a];
    if (!isInside(narrow, wide) || !this.mayOverride(narrow, wide)) return {};
    if (verdict?.verdict === 'both' && (a.plain || b.plain)) return {};
    if (verdict?.kept?.has(wide)) return { overrides: narrow, wins: (fact, day) => fact === wide && day >= verdict.at };
    const challenged = byOrder(narrow, wide) < 0 && announces(wide, narrow) && !isPersonal(narrow);
    return challenged && !verdict ? { dispute: true } : { overrides: narrow };
  }

  /** The rows that a person reads from a project and a branch, less the days on which something there overrides them. */
  view({ project, branch, person }) {
    const own = [`person ${person}`, `project ${project}`];
    const isSeen = (fact) => own.includes(fact.scope) || fact.scope === 'dataset' || (!project && !isPersonal(fact));
    const isHere = (fact) => (fact.line ? fact.branch === branch && isSeen(fact) : own.includes(fact.scope));
    const isHidden = (row, day) =>
      this.rows().some((other) => {
        if (row.head.line && !other.head.line && this.repeats(row.head, other.head)) return other.days.includes(day);
        const meetings = isHere(other.head) ? this.meetings(row, other, day) : [];
        return meetings.some(({ overrides, b }) => overrides === b) && !meetings.some(({ dispute }) => dispute);
      });
    return this.rows()
      .filter(({ head }) => isSeen(head))
      .flatMap((row) => runsOf(row.days.filter((day) => !isHidden(row, day))).map((days) => ({ ...row, days })));
  }

  // What a ruling covers

  holdsNowhere(facts) {
    return [...facts].filter((fact) => !DAYS.some((day) => this.holds(fact, day)));
  }

  /** If it lost to another fact from its start: when the two first stood against each other. */
  lostFrom(fact) {
    const start = DAYS.find((day) => this.inForce(fact, day) && day < this.endedAt(fact));
    const [winner] = this.facts
      .filter((rival) => this.between(rival, fact).winner === rival && this.inForce(rival, start))
      .sort(byOrder);
    const day = start !== undefined && winner ? Math.min(start, startOf(winner)) : undefined;
    return day < (this.ended.get(fact) ?? Infinity) ? day : undefined;
  }

  covered(fact, at) {
    const isRepeat = (other) => this.repeats(fact, other) && other.line === fact.line;
    const rows = this.rows().filter(({ head }) => isRepeat(head));
    // Those that meet no row stand together with the others that lost at the same moment.
    const homesOf = (other) => {
      const lost = this.lostFrom(other);
      const beside = rows.find(({ days }) => days.includes(lost) || days.includes(lost - 1)) ?? lost;
      return [...rows.filter(({ members }) => members.includes(other)), ...(lost === undefined ? [] : [beside])];
    };
    const picked = rows.findLast((row) => homesOf(fact).includes(row) && row.days[0] <= at);
    const homes = new Set(picked ? [picked] : homesOf(fact));
    const retiredWith = this.retirements.flatMap(({ facts }) => (facts.has(fact) ? this.holdsNowhere(facts) : []));
    return new Set([
      fact,
      ...this.facts.filter((other) => isRepeat(other) && shareAny(homesOf(other), homes)),
      ...retiredWith,
    ]);
  }

  /** All days, unless `at` picks one row of a paused fact. */
  daysTaken(fact, at) {
    const rows = this.rows().filter(({ members }) => members.includes(fact));
    return (rows.length > 1 && rows.find(({ days }) => days.includes(at))?.days) || DAYS;
  }

  retire({ id, how, at, last }) {
    const said = this.said(id);
    const [copy, end] = [this.copyOf(said), this.ended.get(said)];
    // Branches: a time after the merge is about the default branch alone.
    const after = how === 'ended' ? at > end : how === 'wrong' && at >= end;
    const named = !copy ? [said] : after ? [copy] : how === 'ended' ? [said] : [copy, said];
    if (how === 'restore') {
      for (const fact of named) {
        const undone = this.retirements.filter(({ facts }) => facts.has(fact)).slice(last ? -1 : 0);
        this.change(() => {
          this.retirements = this.retirements.filter((retirement) => !undone.includes(retirement));
        });
      }
      return;
    }
    const made = named.map((fact) => {
      const facts = this.covered(fact, at);
      return { how, at, facts, never: how === 'wrong' ? { facts, days: this.daysTaken(fact, at) } : undefined };
    });
    this.change(() => this.retirements.push(...made));
  }

  verdictsInForce() {
    const standing = this.verdicts.filter(({ reopened }) => !reopened);
    return standing.filter((verdict) => !standing.some(({ replaced }) => replaced === verdict));
  }

  resolve(ruling) {
    const said = ruling.ids.map((id) => this.said(id));
    const now = said.map((fact) => this.copyOf(fact) ?? fact);
    // Branches: a verdict on two facts of one branch counts there too.
    const sharedBranch = said[0].line !== undefined && said[0].line === said[1].line;
    const pairs = !sharedBranch ? [now] : now.every(({ origin }) => origin) ? [now, said] : [said];
    for (const edit of pairs.map((named) => this.verdictOn(named, ruling))) this.change(edit);
  }

  verdictOn(named, { verdict, keep, at }) {
    const sides = named.map((fact) => this.covered(fact, verdict === 'wrong' && fact.id !== keep ? at : undefined));
    const facing = (other) =>
      [other.sides, other.sides.toReversed()].find((theirs) =>
        theirs.every((side, index) => shareAny(side, sides[index])),
      );
    const replaced = this.verdictsInForce().findLast(facing);
    if (verdict === 'reopen') return () => Object.assign(replaced ?? {}, { reopened: true });

    const place = named.findIndex(({ id }) => id === keep);
    const [first] = inOrder(...(sides[place] ?? []));
    for (const [index, side] of (replaced ? facing(replaced) : []).entries()) {
      for (const fact of this.holdsNowhere(side)) sides[index].add(fact);
    }
    if (![...sides[0]].some((a) => [...sides[1]].some((b) => a !== b && this.clash(a, b)))) return () => {};
    const kept = sides[place];
    const never =
      verdict === 'wrong'
        ? {
            facts: new Set([...sides[1 - place]].filter((fact) => !kept.has(fact))),
            days: this.daysTaken(named[1 - place], at),
          }
        : undefined;
    return () =>
      this.verdicts.push({ verdict, named, sides, kept, first, never, replaced, at: at ?? (first && startOf(first)) });
  }

  joinDismissals(fact) {
    if (!announcesNothing(fact)) return;
    for (const { verdict, named, sides } of this.verdicts) {
      if (verdict === 'both') this.change(() => sides[named.findIndex((side) => this.repeats(side, fact))]?.add(fact));
    }
  }

  /** The rows that a caller means by a fact's id: its own, or those of the fact that it repeats. */
  rowsMeant(id) {
    const heads = this.rows().flatMap(({ head, members }) => (members.some((fact) => fact.id === id) ? head.id : []));
    if (new Set(heads).size > 1 || (heads[0] !== id && this.said(id).branch)) return undefined;
    if (heads.length === 0)
      return this.facts.some((fact) => fact.id !== id && this.repeats(fact, this.said(id))) ? undefined : [];
    return heads[0] === id || this.holds(this.said(id), startOf(this.said(id)))
      ? this.rows().filter(({ head }) => head.id === heads[0])
      : undefined;
  }

  /** Whether a ruling must be refused. Undefined where the docs leave it open, as for a repeat that holds nowhere. */
  refuses({ id, ids, how, verdict, keep, at }) {
    const missesEveryRow = (rows) => rows && rows.length > 1 && !rows.some(({ days }) => days.includes(at));
    if (how === 'ended') {
      const days = this.rowsMeant(id)?.flatMap((row) => row.days);
      return days && (at <= Math.min(...days) || (at >= this.said(id).validTo && at > Math.max(...days)));
    }
    if (how === 'wrong') return at !== undefined && missesEveryRow(this.rowsMeant(id));
    if (how === 'restore')
      return this.retirements.some(({ facts }) => [...facts].some((fact) => fact.id === id)) ? undefined : true;
    if (verdict === 'wrong')
      return at !== undefined && missesEveryRow(this.rowsMeant(ids.find((other) => other !== keep)));
    if (verdict === 'changed') return at >= this.said(keep).validTo;
    const isOn = ({ named }) => named.every((fact) => ids.some((other) => this.repeats(fact, this.said(other))));
    if (verdict === 'reopen') return this.verdictsInForce().some(isOn) ? undefined : true;
    return false;
  }

  // Branches

  acrossBranches(a, b, verdict) {
    const [onBranch, other] = a.line ? [a, b] : [b, a];
    if (other.line || verdict?.verdict === 'both') return {};
    const inTime = !other.origin && other.learnedAt <= (this.ended.get(onBranch) ?? Infinity);
    if (inTime && this.replaces(other, onBranch) && mayWin(other, onBranch))
      return { winner: other, wins: (fact) => fact === other };
    const [narrow, wide] = isInside(other, onBranch) ? [other, onBranch] : [onBranch, other];
    return this.mayOverride(narrow, wide) ? { overrides: narrow } : {};
  }

  /** The default branch changed to something new after the merged fact was said. */
  isMergeConflict({ origin }, other) {
    if (!origin || announcesNothing(other)) return false;
    return !this.facts.some((fact) => !fact.line && this.repeats(fact, other) && fact.learnedAt <= origin.learnedAt);
  }

  endBranches(facts) {
    const onDefault = this.facts.filter(({ line }) => !line);
    const copies = facts.flatMap((fact) => {
      const { how, at } = fact.end;
      const heldThere = (day) => onDefault.some((other) => this.repeats(other, fact) && this.holds(other, day));
      const isRepeat = heldThere(startOf(fact));
      const clashes = (other) =>
        (other.scope === fact.scope || isInside(fact, other)) &&
        this.clash(fact, other) > 0 &&
        DAYS.slice(at).some((day) => this.holds(other, day));
      if (isRepeat && !heldThere(at)) return [];
      if (how === 'abandoned' && (!fact.rule || onDefault.some(clashes))) return [];
      const isChange = how === 'merged' && !isRepeat;
      const asChange = {
        announces: isChange,
        replaces: isChange ? fact.replaces : undefined,
        corrects: false,
        dated: false,
      };
      return {
        ...fact,
        ...asChange,
        origin: fact,
        line: undefined,
        learnedAt: at,
        validFrom: Math.max(at, startOf(fact)),
      };
    });
    this.change(() => {
      for (const fact of facts) this.ended.set(fact, fact.end.at);
      this.facts.push(...copies);
    });
    for (const copy of copies) this.joinDismissals(copy);
  }
}

/** Settle a branch yourself: a report takes the place of one with the same time, and of a guess shortly before it. */
export function withEnd(ends, report) {
  const all = [...ends.filter(({ name, at }) => name !== report.name || at !== report.at), report];
  const givesWay = (guess, { name, how, at }) =>
    guess.how === 'unknown' && how !== 'unknown' && name === guess.name && guess.at < at && at <= guess.at + 14;
  return all.filter((end) => !all.some((other) => givesWay(end, other)));
}

/** Days in order, split where one is missing. */
function runsOf(days) {
  const runs = [];
  for (const day of days) {
    if (runs.at(-1)?.at(-1) === day - 1) runs.at(-1).push(day);
    else runs.push([day]);
  }
  return runs;
}

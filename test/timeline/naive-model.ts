// The rules of docs/time.md, asked one day at a time, with no intervals, no index and no shortcuts.
// Times are day numbers, and the last day stands for ever. It shares no code with the product.

export const DAYS = Array.from({ length: 40 }, (_, day) => day);

const claimOf = (fact) => [fact.project, fact.object, fact.negated].join();
const startOf = (fact) => fact.validFrom ?? fact.learnedAt;
// The last two keys are the product's arbitrary tie-break, which the test reads back from the store.
const byOrder = (a, b) => startOf(a) - startOf(b) || a.learnedAt - b.learnedAt || (a.tieBreak < b.tieBreak ? -1 : 1);

const replaces = (a, b) =>
  a.replaces !== undefined && (a.replaces === b || (claimOf(a.replaces) === claimOf(b) && b.learnedAt <= a.learnedAt));

function contradict(a, b) {
  if (a.object === b.object) return a.negated !== b.negated;
  return !a.negated && !b.negated && (a.exclusive || b.exclusive);
}

const clash = (a, b) => a !== b && (replaces(a, b) || replaces(b, a) || (a.project === b.project && contradict(a, b)));
const announces = (later, earlier) =>
  later.announces || (later.validFrom !== undefined && later.validFrom > startOf(earlier));

function automaticWinner(a, b) {
  const [earlier, later] = [a, b].sort(byOrder);
  const unlessInferred = (winner, loser) => (winner.inferred && !loser.inferred ? undefined : winner);
  if (later.replaces === earlier) return unlessInferred(later, earlier);
  if (earlier.replaces === later) return unlessInferred(earlier, later);
  if (replaces(later, earlier)) return unlessInferred(later, earlier);
  if (replaces(earlier, later)) return unlessInferred(earlier, later);
  const wins =
    announces(later, earlier) ||
    (later.author === earlier.author && later.learnedAt > earlier.learnedAt) ||
    (!later.inferred && earlier.inferred);
  return wins ? unlessInferred(later, earlier) : undefined;
}

export class NaiveModel {
  facts = [];
  retirements = [];
  findings = [];

  /** Everything learned by `knownAt`, taken in as it was learned. */
  constructor(facts, rulings, knownAt) {
    const events = [...facts, ...rulings].filter((event) => event.learnedAt <= knownAt);
    for (const event of events.sort((a, b) => a.learnedAt - b.learnedAt)) {
      if (event.how) this.retire(event);
      else if (event.verdict) this.resolve(event);
      else this.add(event);
    }
  }

  add(fact) {
    this.facts.push(fact);
    if (fact.announces || fact.validFrom !== undefined || fact.replaces) return;
    for (const { verdict, sides, named } of this.findings) {
      if (verdict === 'both') sides[named.findIndex((side) => claimOf(side) === claimOf(fact))]?.add(fact);
    }
  }

  retire({ fact, how, at }) {
    if (how === 'restore') this.retirements = this.retirements.filter(({ covers }) => !covers.has(fact));
    else if (how === 'ended') this.retirements.push({ covers: this.cover(fact, at), endsAt: at });
    else this.retirements.push({ covers: this.cover(fact, at), voids: this.voidedDays(fact, at) });
  }

  resolve({ named, verdict, keep, at }) {
    const sides = named.map((fact) => this.cover(fact, verdict === 'wrong' && fact !== keep ? at : undefined));
    const meet = (a, b) => [...a].some((fact) => b.has(fact));
    const aligned = (others) => meet(sides[0], others[0]) && meet(sides[1], others[1]);
    const standing = this.findings.findLast(
      (other) => other.active && (aligned(other.sides) || aligned(other.sides.toReversed())),
    );
    if (verdict === 'reopen') {
      if (standing) standing.active = false;
      if (standing?.shadows) standing.shadows.active = true;
      return;
    }
    const earliest = sides.map((side) => [...side].sort(byOrder)[0])[named.indexOf(keep)];
    const inherited = standing && (aligned(standing.sides) ? standing.sides : standing.sides.toReversed());
    for (const [index, side] of (inherited ?? []).entries())
      for (const fact of this.silenced(side)) sides[index].add(fact);
    if (![...sides[0]].some((a) => [...sides[1]].some((b) => clash(a, b) || contradict(a, b)))) return;
    const loser = named.find((fact) => fact !== keep);
    const voids = verdict === 'wrong' ? this.voidedDays(loser, at) : undefined;
    if (standing) standing.active = false;
    const kept = sides[named.indexOf(keep)];
    this.findings.push({
      verdict,
      named,
      sides,
      kept,
      earliest,
      at: at ?? (earliest && startOf(earliest)),
      voids,
      shadows: standing,
      active: true,
    });
  }

  silenced(facts) {
    return [...facts].filter((fact) => !DAYS.some((day) => this.holds(fact, day)));
  }

  voidedDays(fact, at) {
    const rows = this.rows().filter((row) => row.members.includes(fact));
    return (rows.length > 1 && rows.find((row) => row.days.includes(at))?.days) || DAYS;
  }

  /** The statements in the fact's rows, and the repeats that lost their start right at one of those rows. */
  cover(fact, at) {
    const lostAt = (other) => {
      const start = DAYS.find((day) => this.isLive(other, day));
      const [winner] = this.facts
        .filter(
          (rival) =>
            this.inForce(rival, start) &&
            clash(rival, other) &&
            !this.findingOn(rival, other) &&
            automaticWinner(rival, other) === rival,
        )
        .sort(byOrder);
      return start !== undefined && winner ? Math.min(start, startOf(winner)) : undefined;
    };
    const repeats = this.facts.filter((other) => claimOf(other) === claimOf(fact));
    const spells = this.rows()
      .filter((row) => repeats.includes(row.members[0]))
      .map(({ days, members }) => ({ days, members: [...members] }));
    for (const other of repeats) {
      const day = lostAt(other);
      if (day === undefined) continue;
      const host = spells.find(({ days, wipedAt }) => days.includes(day) || days.includes(day - 1) || wipedAt === day);
      if (host) host.members.push(other);
      else spells.push({ days: [], wipedAt: day, members: [other] });
    }
    const own = spells.filter(({ members }) => members.includes(fact));
    const picked = own.findLast(({ days }) => days[0] <= at);
    const earlier = this.retirements.flatMap(({ covers }) => (covers.has(fact) ? this.silenced(covers) : []));
    return new Set([fact, ...(picked ? [picked] : own).flatMap(({ members }) => members), ...earlier]);
  }

  findingOn(a, b) {
    return this.findings.findLast(
      ({ active, voids, sides: [first, second] }) =>
        active && !voids && ((first.has(a) && second.has(b)) || (first.has(b) && second.has(a))),
    );
  }

  inForce(fact, day) {
    const active = this.findings.filter((verdict) => verdict.active);
    const earlierStarts = active
      .filter(({ verdict, earliest }) => verdict === 'changed' && earliest === fact)
      .map(({ at }) => at);
    if (day < Math.min(startOf(fact), ...earlierStarts) || day >= (fact.validTo ?? Infinity)) return false;
    if (this.retirements.some(({ covers, voids }) => covers.has(fact) && voids?.includes(day))) return false;
    return !active.some(
      ({ voids, sides, kept }) => voids?.includes(day) && !kept.has(fact) && sides.some((side) => side.has(fact)),
    );
  }

  isLive(fact, day) {
    const ending = this.retirements.findLast(({ covers, endsAt }) => covers.has(fact) && endsAt !== undefined);
    return this.inForce(fact, day) && day < (ending?.endsAt ?? Infinity);
  }

  beats(rival, fact, day) {
    const ruled = this.findingOn(rival, fact);
    if (!clash(rival, fact)) {
      // A reviewer can let a team-wide change end a project's override.
      return (
        this.couldOverride(fact, rival) && ruled?.verdict === 'changed' && ruled.kept.has(rival) && day >= ruled.at
      );
    }
    if (!ruled) return automaticWinner(rival, fact) === rival;
    return ruled.verdict === 'changed' && ruled.kept.has(rival) === day >= ruled.at;
  }

  holds(fact, day) {
    return (
      this.isLive(fact, day) && !this.facts.some((rival) => this.beats(rival, fact, day) && this.inForce(rival, day))
    );
  }

  couldOverride(narrow, wide) {
    return (
      narrow.project !== undefined &&
      wide.project === undefined &&
      !narrow.inferred &&
      contradict(narrow, wide) &&
      !clash(narrow, wide)
    );
  }

  inDispute(a, b) {
    if (this.findingOn(a, b)) return false;
    if (clash(a, b)) return automaticWinner(a, b) === undefined;
    const [earlier, later] = [a, b].sort(byOrder);
    return this.couldOverride(earlier, later) && announces(later, earlier);
  }

  rows() {
    const rows = [];
    for (const claim of new Set(this.facts.map(claimOf))) {
      let row = null;
      for (const day of DAYS) {
        const holding = this.facts.filter((fact) => claimOf(fact) === claim && this.holds(fact, day));
        row = holding.length > 0 ? (row ?? { days: [], holding: new Map() }) : null;
        if (row?.days.length === 0) rows.push(row);
        row?.days.push(day);
        row?.holding.set(day, holding);
      }
    }
    return rows.map((row) => ({ ...row, members: [...new Set([...row.holding.values()].flat())].sort(byOrder) }));
  }

  /** The rows that a read of `project` sees, with the days on which the project overrides them taken out. */
  view(project) {
    const rows = this.rows();
    const inView = rows.filter(({ members }) => !project || [undefined, project].includes(members[0].project));
    const pairsOn = (row, other, day) =>
      row.holding.get(day).flatMap((a) => (other.holding.get(day) ?? []).map((b) => [a, b]));
    const isHidden = (row, day) =>
      project !== undefined &&
      inView.some((other) => {
        const pairs = pairsOn(row, other, day);
        return (
          pairs.some(([wide, narrow]) => this.couldOverride(narrow, wide)) &&
          !pairs.some(([wide, narrow]) => this.inDispute(wide, narrow))
        );
      });
    return inView.flatMap((row) => {
      const parts = [];
      for (const day of row.days.filter((day) => !isHidden(row, day))) {
        if (parts.at(-1)?.at(-1) === day - 1) parts.at(-1).push(day);
        else parts.push([day]);
      }
      return parts.map((days) => ({ days, members: row.members }));
    });
  }

  /** The pairs of rows in which statements dispute each other on `day` or later. */
  openDisputes(day) {
    const rows = this.rows();
    return rows.flatMap((a, index) =>
      rows.slice(index + 1).flatMap((b) => {
        const days = a.days.filter((shared) => shared >= day && b.holding.has(shared));
        const disputed = days.some((shared) =>
          a.holding.get(shared).some((x) => b.holding.get(shared).some((y) => this.inDispute(x, y))),
        );
        return disputed && a.members[0] !== b.members[0] ? [[a.members[0], b.members[0]]] : [];
      }),
    );
  }
}

import { queryTerms, queryWords } from '../../language/terms.ts';

// A question seldom uses the words of its answer. These are words that programmers use for one another, in any project.
// A phrase in a question finds the single words of its group, and is not itself looked for.
const GROUPS = `
  delete, remove, drop, discard, get rid, throw away, purge
  add, introduce
  rename, call, name
  replace, supersede
  store, save, persist
  show, display, print
  hide, suppress, silence
  enable, switch on, turn on, activate
  disable, switch off, turn off, opt out
  begin, start, launch, kick off
  end, finish, complete
  abort, cancel, bail
  allow, permit
  forbid, prohibit, ban, disallow
  require, mandatory
  skip, bypass
  ignore, exclude
  validate, verify
  produce, generate
  retry, reattempt
  revert, undo, rollback, roll back
  overwrite, clobber
  restore, recover
  deploy, ship, rollout
  release, publish
  upgrade, bump
  fetch, retrieve, download
  send, emit, dispatch
  wait, defer, postpone, delay, hold off
  expire, ttl, timeout, time out
  redact, scrub, mask, sanitize
  merge, combine
  split, separate
  sort, order
  copy, duplicate
  compute, calculate
  total, sum, aggregate
  parse, decode, deserialize
  error, failure, exception
  crash, panic, blow up
  bug, defect
  flaky, intermittent
  stuck, hang, deadlock, freeze
  slow, latency, performance
  fast, quick
  stale, outdated, obsolete
  missing, absent, unset
  unknown, unrecognized, unrecognised
  dirty, uncommitted
  temporary, temp, tmp
  concurrent, parallel, simultaneous
  async, asynchronous, background
  automatic, automatically, auto
  big, large, huge
  maximum, max, limit, cap
  minimum, min
  folder, directory, dir
  config, configuration, setting
  option, flag
  argument, parameter, arg, param
  field, property, attribute
  function, method, func
  variable, var
  identifier, id
  dependency, library, dep
  docs, documentation, document
  ticket, issue
  pr, pull request, merge request
  comment, remark
  reply, answer, respond
  changelog, release notes
  git, version control
  commit, check in
  cli, command line
  ui, interface, frontend
  server, backend
  endpoint, route
  url, link
  e2e, end-to-end
  mock, stub, fake
  lint, linter
  ci, pipeline
  telemetry, analytics, metrics
  secret, credential, password
  auth, authentication, login, sign in
  permission, privilege, authorization
  user, person, people
  machine, computer, device, host
  session, chat, conversation
  summary, summarize, summarise, recap
  plan, design, proposal, spec
  hash, checksum, fingerprint, digest, sha
  date, day, timestamp
  job, task, worker
  notification, alert
  price, cost
  ai, llm
  owner, own, maintainer, responsible
`;

interface Entry {
  readonly phrase: RegExp | undefined;
  readonly terms: readonly string[];
  /** The terms of the group's other single words. */
  readonly others: readonly string[];
}

let entries: Map<string, Entry[]> | undefined;

/** For each of a question's terms that has any, the terms that may stand for it. */
export function synonymsIn(text: string, terms: readonly string[]): Map<string, string[]> {
  entries ??= readGroups();
  const found = new Map<string, string[]>();
  for (const term of terms) {
    const others = (entries.get(term) ?? [])
      .filter((entry) => entry.terms.every((own) => terms.includes(own)) && (entry.phrase?.test(text) ?? true))
      .flatMap((entry) => entry.others)
      .filter((other) => !terms.includes(other));
    if (others.length > 0) found.set(term, others);
  }
  return found;
}

/** By the first term of each word or phrase. */
function readGroups(): Map<string, Entry[]> {
  const byTerm = new Map<string, Entry[]>();
  for (const line of GROUPS.trim().split('\n')) {
    const members = line.trim().split(', ');
    const singles = members.flatMap((member) => (member.includes(' ') ? [] : (queryWords(member)[0]?.wholes[0] ?? [])));
    for (const member of members) {
      const terms = queryTerms(member);
      const [first] = terms;
      if (!first) continue;
      // "On" and "in" are not terms, so only the text tells "turn on" from "turn".
      const phrase = member.includes(' ') ? new RegExp(`\\b${member.replace(' ', '\\w* ')}\\b`, 'i') : undefined;
      const others = [...new Set(singles)].filter((other) => other !== first);
      byTerm.set(first, [...(byTerm.get(first) ?? []), { phrase, terms, others }]);
    }
  }
  return byTerm;
}

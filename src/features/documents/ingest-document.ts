import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import { projectToWrite } from '../../core/call/caller.ts';
import { defineWrite, type Reply } from '../../core/call/operation.ts';
import { count, inline } from '../../core/view/lines.ts';
import { append } from '../../core/write/append.ts';
import { scopeOf } from '../../core/write/compose.ts';
import type { StoredFact } from '../../store/records.ts';
import { clocksOf } from './clocks.ts';
import { findingsOn } from './findings.ts';
import { usualNames } from './ingest-threads.ts';
import { reviseParts } from './parts.ts';
import { type Appearance, isOpen, pastOf } from './past.ts';
import { revise } from './revise.ts';
import { newSections, sectionKey } from './sections.ts';
import { changedClaims, statedIn } from './stated.ts';
import { sessionOf, version } from './version.ts';

const output = z.object({
  sessionId: z.string(),
  messages: z.int().describe('How many sections were new.'),
  facts: z.array(z.string()).describe('The ids of the new facts.'),
  ended: z.array(z.string()).describe('The ids of the facts that it ended or replaced.'),
  contradictions: z.array(z.string()).describe('The ids of those that it made or changed.'),
  outdated: z.boolean().describe('A later version is stored, so this one changed nothing.'),
});

export const ingestDocument = defineWrite({
  title: 'Ingest a document',
  description:
    'Store one version of a document: its sections as messages, and the facts that it states. Facts that an earlier ' +
    'version stated and this one does not are ended. Sending the same version again adds nothing.',
  role: 'writer',
  input: version,
  output,

  async run(given, context) {
    const { store, caller, calendar } = context;
    const project = projectToWrite(caller, given.project);
    const author = given.author ? (await usualNames(store, [given.author]))(given.author) : caller.user;
    const [scope, sessionId] = [scopeOf({ project, author }), sessionOf(given.path, given.repository, project)];
    const placement = { sessionId, project, author };
    const past = await pastOf(store, sessionId, scope, changedClaims(context, given, placement));
    const parts = await reviseParts(context, given, project);
    const renamed = given.renamedFrom && sessionOf(given.renamedFrom, given.repository, project);
    const former: Appearance[] = [];
    for (const other of [...parts.gone, ...(renamed && renamed !== sessionId ? [renamed] : [])]) {
      for (const appearance of await pastOf(store, other, scope)) former.push(appearance);
    }
    const clocks = clocksOf(given, [...past, ...former], calendar);
    const stated = await statedIn(context, given, placement, clocks, past);
    const superseded: StoredFact[] = [];
    for (const other of new Set(given.replaces?.map((path) => sessionOf(path, given.repository, project)))) {
      if (other === sessionId) continue;
      for (const appearance of await pastOf(store, other, scope))
        if (isOpen(appearance)) superseded.push(appearance.fact);
    }

    const messages = await newSections(context, placement, stated.sections, clocks.learnedAt);
    const keys = messages.length === 0 && given.sections.map((text) => sectionKey(sessionId, text));
    const { facts, rulings, rewordings, carried } = revise(context, given, clocks, stated, {
      past,
      former,
      superseded,
      unchanged: keys ? new Set(keys) : undefined,
    });
    const changes = messages.length + facts.length + rulings.length + parts.ledgerWrites.length > 0;
    // An old copy can still be closed by a new successor beside it.
    const outdated = changes && clocks.outdated && !given.end;
    if (!changes || outdated) {
      return reply({ sessionId, messages: 0, facts: [], ended: [], contradictions: [], outdated });
    }

    const own = [...stated.facts, ...past, ...former].map(({ fact }) => fact);
    const novel = facts.filter(({ fact }) => !carried.has(fact.id));
    const passing = new Set(given.facts?.flatMap(({ text, droppedLater }) => (droppedLater ? text : [])));
    const compared = novel.filter(({ fact }) => !passing.has(fact.text));
    const findings = [...rewordings, ...(await findingsOn(store, compared, [...own, ...superseded]))];
    const ids = novel.map(({ fact }) => fact.id);
    const ended = [
      ...rulings.map(({ fact }) => fact).filter((id) => !carried.has(id)),
      ...facts.flatMap(({ fact }) => fact.replaces.map(({ id }) => id)),
    ];
    const noted = auditEntry(context, {
      sessionId,
      ids: [...ids, ...ended],
      detail: count(messages.length, 'section'),
    });
    const ledgerWrites = [noted, ...parts.ledgerWrites];
    const { edges } = await append(context, { messages, facts, findings, rulings, ledgerWrites });
    const contradictions = [...new Set(edges.map(({ id }) => id))];
    return reply({ sessionId, messages: messages.length, facts: ids, ended, contradictions, outdated });
  },
});

function reply(data: z.output<typeof output>): Reply<z.output<typeof output>> {
  const { sessionId, messages, facts, ended, outdated } = data;
  const outcome = outdated
    ? 'not stored, because a later version is'
    : `${count(messages, 'new section')}, ${count(facts.length, 'new fact')}, ${ended.length} ended`;
  return { data, text: () => `${inline(sessionId)}: ${outcome}.` };
}

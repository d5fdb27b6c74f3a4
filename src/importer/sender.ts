import { count } from '../core/view/lines.ts';
import { FACTS_PER_VERSION } from '../features/documents/version.ts';
import type { InputOf, ResultOf } from '../service/registry.ts';
import { LIMITS } from '../shared/limits.ts';
import type { Content, DocumentFact } from '../sources/documents/document.ts';
import type { DocumentFile } from './document-file.ts';
import type { Run } from './run.ts';

/** Of sections, whose facts take as much again. A character may take six bytes in JSON. */
const CHARACTERS_PER_CALL = 400_000;

export type Details = Partial<Omit<InputOf<'ingest_document'>, 'sections' | 'facts'>>;

/** Sends the versions of one document, and reports on them together. */
export class Sender {
  private readonly document: DocumentFile;
  private readonly run: Run;
  private readonly sections = new Set<string>();
  private readonly tally = { messages: 0, facts: 0, ended: 0 };
  private outdated = false;
  private leftOut: readonly string[] = [];

  constructor(document: DocumentFile, run: Run) {
    this.document = document;
    this.run = run;
  }

  async send(content: Content, details: Details): Promise<void> {
    const { client, options, report } = this.run;
    const { home, masked, committed } = this.document;
    const { path = this.document.path, author = committed?.author ?? options.author } = details;
    if (path === this.document.path) this.leftOut = content.leftOut ?? [];
    for (const kind of masked) report.masked.add(kind);
    for (const section of content.sections) this.sections.add(section);
    if (!client) {
      const before = report.facts.size;
      for (const { text } of content.facts ?? []) report.facts.add(`${home.project}\n${text}`);
      this.tally.facts += report.facts.size - before;
      return;
    }
    const calls = callsFor(content);
    // One call says all that its document states, so each further part of the facts is a document of its own.
    const numbers = calls.slice(1).map((_, index) => String(index + 2));
    const parts =
      content.facts && !details.partial && !details.dropped ? [...(details.parts ?? []), ...numbers] : undefined;
    const shared = {
      historic: committed && true,
      ...details,
      author,
      project: home.project,
      repository: home.repository,
    };
    for (const [index, call] of calls.entries()) {
      const isPart = index > 0 && content.facts;
      const own = isPart ? { path: `${path}#${index + 1}`, parts: undefined, renamedFrom: undefined } : { path, parts };
      const input = { ...shared, ...call, ...own };
      const result = await client.json<ResultOf<'ingest_document'>>('ingest_document', input);
      this.outdated ||= result.outdated;
      this.tally.messages += result.messages;
      this.tally.facts += result.facts.length;
      this.tally.ended += result.ended.length;
      for (const id of result.facts) report.facts.add(id);
      for (const id of result.contradictions) report.contradictions.add(id);
      for (const kind of result.masked ?? []) report.masked.add(kind);
    }
  }

  finish(description: string): void {
    const { client, report } = this.run;
    const { file, home } = this.document;
    const { facts, ended } = this.tally;
    const messages = client ? this.tally.messages : this.sections.size;
    if (this.outdated) {
      report.skipped(file, 'a later version of it is stored. Update this copy');
      return;
    }
    report.totals.messages += messages;
    report.totals.alreadyStored += Math.max(this.sections.size - messages, 0);
    report.totals.ended += ended;
    const fresh = client ? 'new ' : '';
    const parts = [description, count(messages, `${fresh}message`), count(facts, `${fresh}fact`)];
    if (ended > 0) parts.push(`${ended} ended`);
    const leftOut = this.leftOut.length > 0 ? ` (left out: ${this.leftOut.join(', ')})` : '';
    report.done(file, parts.join(', ') + leftOut, [home.project]);
  }
}

export function fitsOneCall(content: Content): boolean {
  return callsFor(content).length === 1;
}

/** The content in parts that each fit into one call. */
function callsFor({ sections, facts }: Content): Content[] {
  const stated = sections.map((): DocumentFact[] => []);
  for (const fact of facts ?? []) stated[fact.section]?.push(fact);
  const empty = (): { sections: string[]; facts?: DocumentFact[] } => ({ sections: [], facts: facts && [] });
  let [call, characters] = [empty(), 0];
  const calls = [call];
  for (const [index, section] of sections.entries()) {
    const own = stated[index] ?? [];
    const isFull =
      call.sections.length >= LIMITS.messagesPerCall ||
      characters >= CHARACTERS_PER_CALL ||
      (call.facts?.length ?? 0) + own.length > FACTS_PER_VERSION;
    if (isFull) {
      [call, characters] = [empty(), 0];
      calls.push(call);
    }
    for (const fact of own) call.facts?.push({ ...fact, section: call.sections.length });
    call.sections.push(section);
    characters += section.length;
  }
  return calls;
}

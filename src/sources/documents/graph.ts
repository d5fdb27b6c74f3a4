import { maskSecrets } from '../../language/secrets/mask.ts';
import { type JsonObject, nonEmptyString, parseJsonLine } from '../../shared/json.ts';
import { LIMITS } from '../../shared/limits.ts';
import { spansIn } from '../json-spans.ts';
import type { Span } from '../lines.ts';
import { AROUND_JSON } from '../markers.ts';
import type { Content, DocumentFact } from './document.ts';
import { partsOf, shortened } from './text.ts';

const LINES_TO_PROBE = 20;
const CHARACTERS_TO_PROBE = 2000;
/** The server's records in one array, or the reply of its `read_graph`. */
const WHOLE_GRAPH = /^\s*(?:\[\s*\{[^{}]*"(?:entityType|relationType)"|\{\s*"(?:entities|relations)"\s*:\s*\[)/;
const STATEMENTS_PER_SECTION = 20;

export interface Damage {
  readonly line: number;
  readonly problem: string;
}

export function isGraph(written: string): boolean {
  const text = bareJson(written);
  if (WHOLE_GRAPH.test(text.slice(0, CHARACTERS_TO_PROBE)) && text.includes('"observations"')) return true;
  return text
    .trimStart()
    .split('\n', LINES_TO_PROBE)
    .some((line) => {
      const parsed = line.trimStart().startsWith('{') ? parseLine(line) : undefined;
      return parsed && 'record' in parsed && statementsOf(parsed.record) !== undefined;
    });
}

/** A file of the reference MCP memory server: a section for each entity, a fact for all that is said of it. */
export function readGraph(text: string): Content & { readonly damage: readonly Damage[] } {
  const entities = new Map<string, string[]>();
  const damage: Damage[] = [];
  for (const { line: number, text: line } of recordsIn(bareJson(text))) {
    const parsed = parseLine(line);
    const found = 'record' in parsed ? statementsOf(parsed.record) : undefined;
    if (!found) {
      const problem = 'problem' in parsed ? parsed.problem : 'it is neither a whole entity nor a whole relation';
      damage.push({ line: number, problem });
      continue;
    }
    const said = entities.get(found.name) ?? [];
    entities.set(found.name, said);
    for (const statement of found.statements) said.push(...partsOf(maskSecrets(statement).text, LIMITS.factText));
  }

  const [sections, facts]: [string[], DocumentFact[]] = [[], []];
  for (const [name, said] of entities) {
    const subject = shortened(maskSecrets(name).text, LIMITS.name);
    for (let start = 0; start < said.length; start += STATEMENTS_PER_SECTION) {
      const some = said.slice(start, start + STATEMENTS_PER_SECTION).filter((statement) => statement.trim() !== '');
      for (const statement of some) facts.push({ text: statement, section: sections.length, kind: 'fact', subject });
      if (some.length > 0) sections.push(some.join('\n'));
    }
  }
  return { sections, facts, damage };
}

/** Without a fence or comments around it. The lines keep their numbers. */
function bareJson(text: string): string {
  return AROUND_JSON.test(text.slice(0, CHARACTERS_TO_PROBE).trimStart().split('\n', 1)[0] ?? '')
    ? text.replace(/^.+$/gm, (line) => (AROUND_JSON.test(line) ? '' : line))
    : text;
}

/** The text of each entity and relation. One by one, the rest of a damaged file can still be read. */
function recordsIn(text: string): Span[] {
  if (!WHOLE_GRAPH.test(text.slice(0, CHARACTERS_TO_PROBE))) {
    return text.split('\n').flatMap((line, index) => (line.trim() === '' ? [] : { text: line, line: index + 1 }));
  }
  const inside = text.replace(/^(\s*)\{/, '$1');
  const isKey = (span: Span): boolean => /^(?:"(?:entities|relations)"|[\s:,[\]}])*$/.test(span.text);
  return [...spansIn(inside, 1)].filter((span) => !isKey(span));
}

/** Lines that were copied out of an array keep their commas. */
function parseLine(line: string): ReturnType<typeof parseJsonLine> {
  return parseJsonLine(line.trimEnd().replace(/,$/, ''));
}

function statementsOf(record: JsonObject): { name: string; statements: string[] } | undefined {
  const word = (value: unknown): string | undefined => nonEmptyString(value)?.trim();
  const kind = record.type ?? ('relationType' in record ? 'relation' : 'entityType' in record && 'entity');
  if (kind === 'relation') {
    const [from, relation, to] = [record.from, record.relationType, record.to].map(word);
    if (!from || !relation || !to) return undefined;
    return { name: from, statements: [`${from} ${relation.replaceAll('_', ' ')} ${to}`] };
  }
  const [name, type] = [record.name, record.entityType].map(word);
  const observations = record.observations ?? [];
  if (kind !== 'entity' || !name || !Array.isArray(observations)) return undefined;
  if (observations.some((observation) => typeof observation !== 'string')) return undefined;
  const label = type ? `${name} (${type})` : name;
  const statements = observations.flatMap((observation) => word(observation) ?? []).map((said) => `${label}: ${said}`);
  return { name, statements: statements.length > 0 ? statements : [label] };
}

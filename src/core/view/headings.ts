import { isDocument } from '../../shared/ids.ts';
import type { StoredFact } from '../../store/records.ts';

// A rule from a file is stored as "Heading > Subheading: the rule". Its headings are context, and not what it says.

const PATH = /^[^\n]{1,200}? > [^\n]{1,400}?: /;
/** A heading that limits its rules: to some files, to an occasion, or to what not to do. */
const LIMITING = /^(?:In|For) |: |\b(?:before|when|not|never)\b/i;

export interface Wording {
  /** The headings that a rule file had above it. Empty for any other fact. */
  readonly headings: string;
  readonly body: string;
}

export function wordingOf({ text, kind, sessionId }: Pick<StoredFact, 'text' | 'kind' | 'sessionId'>): Wording {
  const end = kind === 'rule' && isDocument(sessionId) ? text.indexOf(': ', text.lastIndexOf(' > ') + 1) : -1;
  const headings = text.slice(0, end);
  // "Never do this: …" and "Run the checks: `make check`" are the rule itself, with no heading.
  const isHeading = end >= 0 && (headings.includes(' > ') || !opensRule(headings));
  return isHeading ? { headings, body: text.slice(end + 2) } : { headings: '', body: text };
}

function opensRule(words: string): boolean {
  return words.split(' ').length > 6 || /^(?:never|always|do not|don't|use|run|avoid)\b/i.test(words);
}

/** Of a long path of headings, the last two and any that limits the rule. */
export function withFewHeadings({ text, kind }: Pick<StoredFact, 'text' | 'kind'>): string {
  const labels = text.split(' > ');
  if (kind !== 'rule' || !labels.at(-1)?.includes(': ')) return text;
  return labels.filter((label, index) => index >= labels.length - 2 || LIMITING.test(label)).join(' > ');
}

/** For the texts of one reply, in order. A path of headings is given once, and after that "…" stands for it. */
export function headingShortener(): (fact: Pick<StoredFact, 'text' | 'kind'>) => string {
  const given = new Set<string>();
  return (fact) => {
    const text = withFewHeadings(fact);
    const path = fact.kind === 'rule' ? (PATH.exec(text)?.[0] ?? '') : '';
    const parents = path.slice(0, Math.max(0, path.lastIndexOf(' > ')));
    if (parents && given.has(parents) && !LIMITING.test(parents)) return `…${text.slice(parents.length)}`;
    given.add(parents);
    return text;
  };
}

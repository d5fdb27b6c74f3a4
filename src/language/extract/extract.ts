export interface Turn {
  role: 'user' | 'assistant' | 'tool';
  text: string;
}

export interface Extracted {
  text: string;
  kind: 'decision' | 'rule' | 'preference' | 'fact';
  reason?: string;
  basis: 'stated' | 'inferred';
  confidence: number;
}

const LASTING = /^(?:we (?:decided|use|switched|moved|have been using|no longer)|always|never|correction:)|\buntil\b/i;

/** The decisions, rules, preferences and lasting facts in a turn. */
export function extractFacts(turn: Turn, _previous?: Turn): Extracted[] {
  if (turn.role !== 'user') return [];
  return turn.text
    .split(/(?<=[.!?])\s|\n/)
    .filter((sentence) => sentence.length < 600 && LASTING.test(sentence) && !sentence.endsWith('?'))
    .slice(0, 12)
    .map((sentence): Extracted => {
      const [text = sentence, reason] = sentence.split(' because ');
      const kind = /^(?:always|never)/i.test(text) ? 'rule' : 'decision';
      return { text, kind, ...(reason && { reason }), basis: 'stated', confidence: 0.9 };
    });
}

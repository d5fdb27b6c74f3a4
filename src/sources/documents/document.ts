import type { Kind } from '../../store/records.ts';

export const DOCUMENT_KINDS = ['record', 'rules', 'notes', 'graph', 'text'] as const;

/** `notes` is a file of Claude Code's auto memory, and `graph` one of the reference MCP memory server. */
export type DocumentKind = (typeof DOCUMENT_KINDS)[number];

export interface DocumentFact {
  readonly text: string;
  /** The index of the section that says it. */
  readonly section: number;
  readonly kind: Kind;
  readonly reason?: string;
  readonly subject?: string;
  /** The headings and lead-ins that a rule's text opens with. */
  readonly context?: string;
}

/** What a reader makes of one version of a file. */
export interface Content {
  readonly sections: readonly string[];
  /** Unset for a kind of document that states none. */
  readonly facts?: readonly DocumentFact[];
  /** What reads like a fact but was kept as text only, in words for the report, such as "2 to-do items". */
  readonly leftOut?: readonly string[];
}

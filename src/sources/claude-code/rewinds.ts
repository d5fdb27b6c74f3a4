import type { JsonObject } from '../../shared/json.ts';
import { type SourceItem, withdraw } from '../source.ts';

interface Node {
  readonly parent?: Node;
  readonly items: readonly SourceItem[];
  /** The last turn at or above this record, leaving out bookkeeping. */
  turn?: Node;
  /** The last line of this record or of any below it. */
  lastLine: number;
  /** The line of a later prompt that follows the same turn as this one. */
  rivalLine?: number;
  isWithdrawn?: boolean;
}

/**
 * A transcript is a tree: each record names its parent. When a person rewinds, or edits a prompt and sends it again, the
 * new prompt follows the same turn as the old one, which stays in the file with all that came of it.
 */
export class Rewinds {
  readonly #nodes = new Map<string, Node>();
  /** The latest prompt that follows each turn, or that opens each session. */
  readonly #prompts = new Map<unknown, Node>();
  #isLinked = false;

  add(record: JsonObject, line: number, items: readonly SourceItem[], isPrompt: boolean): void {
    const { uuid, parentUuid, type } = record;
    if (typeof uuid !== 'string' || this.#nodes.has(uuid) || record.isSidechain) return;
    const parent = this.#nodes.get(typeof parentUuid === 'string' ? parentUuid : '');
    const node: Node = { parent, items, lastLine: line };
    const isTurn = items.length > 0 || type === 'assistant' || (type === 'user' && !record.isMeta);
    // A compaction or a cleared context starts a new tree, which takes back nothing of the old one.
    node.turn = isTurn || !parent ? node : parent.turn;
    this.#nodes.set(uuid, node);
    this.#isLinked ||= parent !== undefined;
    if (!isPrompt || (!parent && parentUuid !== null)) return;
    const after = parent?.turn ?? record.sessionId;
    const earlier = this.#prompts.get(after);
    if (earlier) earlier.rivalLine = line;
    this.#prompts.set(after, node);
  }

  /** A branch that goes on after its rival began was not rewound: the session is open in two windows. */
  markWithdrawn(): void {
    if (!this.#isLinked) return;
    const nodes = [...this.#nodes.values()];
    for (const { parent, lastLine } of nodes.toReversed())
      if (parent) parent.lastLine = Math.max(parent.lastLine, lastLine);
    for (const node of nodes) {
      node.isWithdrawn = node.parent?.isWithdrawn || node.lastLine < (node.rivalLine ?? 0);
      if (node.isWithdrawn) withdraw(node.items);
    }
  }
}

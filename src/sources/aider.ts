import { readLines } from './lines.ts';
import { AIDER_CHAT_START } from './markers.ts';
import type { Defaults, SourceItem } from './source.ts';
import { promptOf, replyOf } from './turns/prompts.ts';
import { toolCallOf } from './turns/tools.ts';
import { Transcript } from './turns/transcript.ts';

const PROMPT = /^####(?: |$)/;
const OUTPUT = /^>(?: |$)/;
/** `/ask` and its like are followed by their text as a prompt of its own, so every command can go. */
const NOT_A_PROMPT = /^(?:[/!]|<blank>$)/;
const ACTION = /^> (?:Applied edit to (?<path>.+)|Running (?<command>.+))$/;

/** The chats in an aider history, each as a session. */
export async function* readAider(bytes: AsyncIterable<Uint8Array>, defaults: Defaults): AsyncGenerator<SourceItem> {
  const history = new History(defaults);
  for await (const entry of readLines(bytes)) {
    yield* entry.type === 'damaged' ? [entry] : history.read(entry.text, entry.line);
  }
  yield* history.endBlock();
}

type Kind = 'prompt' | 'reply' | 'output';

class History {
  readonly #transcript: Transcript;
  #block: { kind: Kind; line: number; text: string } | undefined;
  #lastLine = 0;
  #prompted = false;
  /**
   * aider ends its own lines with two spaces, which tells them from the headings and quotes of a reply. An editor may
   * have removed them all.
   */
  #marksItsLines = false;
  /** Output of several lines has `>` only on the first and the two spaces only on the last. */
  #inLongOutput = false;

  constructor(defaults: Defaults) {
    this.#transcript = new Transcript(defaults);
  }

  *read(text: string, line: number): Generator<SourceItem> {
    const gap = line - this.#lastLine;
    this.#lastLine = line;
    const started = AIDER_CHAT_START.exec(text)?.[1]?.trim();
    if (started) return yield* this.#startChat(started, line);

    const kind = this.#kindOf(text, gap);
    this.#inLongOutput = kind === 'output' && this.#marksItsLines && !text.endsWith('  ');
    this.#prompted ||= kind === 'prompt';
    if (kind !== this.#block?.kind || (kind === 'prompt' && gap > 1)) yield* this.endBlock();
    if (kind === 'output') return yield* this.#actionOf(text.trimEnd(), line);
    const content = kind === 'prompt' ? text.slice('#### '.length).trimEnd() : text;
    if (this.#block) this.#block.text += '\n'.repeat(gap) + content;
    else this.#block = { kind, line, text: content };
  }

  endBlock(): SourceItem[] {
    const block = this.#block;
    this.#block = undefined;
    if (!block || (block.kind === 'prompt' && NOT_A_PROMPT.test(block.text.trim()))) return [];
    return this.#transcript.itemsOf(block.line, (block.kind === 'prompt' ? promptOf : replyOf)([block.text]));
  }

  *#startChat(started: string, line: number): Generator<SourceItem> {
    yield* this.endBlock();
    this.#prompted = this.#marksItsLines = this.#inLongOutput = false;
    // Every repository's history has the same file name, so the name would not tell chats apart.
    this.#transcript.sessionId = `aider-${started.replace(/\D/g, '')}`;
    yield* this.#transcript.setTime(line, started);
  }

  #kindOf(text: string, gap: number): Kind {
    const kind = PROMPT.test(text) ? 'prompt' : OUTPUT.test(text) ? 'output' : undefined;
    if (kind && text.endsWith('  ')) {
      this.#marksItsLines ||= !this.#prompted;
      return kind;
    }
    if (this.#inLongOutput) return 'output';
    const inReply = this.#block?.kind === 'reply';
    if (kind === 'prompt' && !this.#marksItsLines && !inReply) return 'prompt';
    if (kind === 'output' && (!this.#marksItsLines || (gap === 1 && !inReply))) return 'output';
    return this.#prompted ? 'reply' : 'output';
  }

  #actionOf(output: string, line: number): SourceItem[] {
    const input = ACTION.exec(output)?.groups;
    return input ? this.#transcript.itemsOf(line, toolCallOf(input.path ? 'Edit' : 'Shell', input, undefined)) : [];
  }
}

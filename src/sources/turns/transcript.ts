import { type Defaults, damaged, messageItem, type SourceItem, type Utterance } from '../source.ts';
import { ContentIds } from './ids.ts';
import { readTime } from './times.ts';

/** Names and dates the messages of a format that has no ids and states the time only now and then. */
export class Transcript {
  sessionId: string;
  cwd: string | undefined;
  remote: string | undefined;
  readonly #defaults: Defaults;
  readonly #ids = new ContentIds();
  #at: string | undefined;

  constructor(defaults: Defaults) {
    this.#defaults = defaults;
    this.sessionId = defaults.sessionId;
    this.cwd = defaults.cwd;
    this.#at = defaults.at;
  }

  /** Dates the messages from here on. An unreadable time is reported, and the one before it stays. */
  setTime(line: number, written: unknown): SourceItem[] {
    const time = readTime(written, this.#defaults.clock);
    if ('problem' in time) return [damaged(line, time.problem)];
    this.#at = time.at ?? this.#at;
    return [];
  }

  itemsOf(line: number, utterances: readonly Utterance[]): SourceItem[] {
    const { sessionId, cwd, remote } = this;
    return utterances.map((utterance) => {
      const id = this.#ids.next(sessionId, utterance);
      return messageItem(line, { sessionId, id, ...utterance, at: this.#at, cwd, remote });
    });
  }
}

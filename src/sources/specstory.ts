import { joinLines, readLines, type Span } from './lines.ts';
import { SPECSTORY_SPEAKER } from './markers.ts';
import type { Defaults, SourceItem } from './source.ts';
import { RULE, splitTurn } from './specstory/segments.ts';
import { readSegment } from './specstory/steps.ts';
import { promptOf } from './turns/prompts.ts';
import { Transcript } from './turns/transcript.ts';

const SESSION_COMMENT = /^<!-- [\w ]{1,40} Session ([\w-]{8,100}) /;
/** A time at the end of a title, a session comment or a speaker's heading. */
const CLOSING_TIME =
  /[( ](\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T]\d\d?:\d\d[\d:.]{0,13}(?: ?[AP]M)?(?: ?(?:Z|UTC|[+-][\d:]{2,5}))?)\)?(?: -->)?$/;

interface Turn {
  readonly line: number;
  readonly speaker: 'person' | 'agent' | 'subagent';
  readonly lines: Span[];
}

/** The conversation in a Markdown file that SpecStory saved from Cursor or another client. */
export async function* readSpecStory(bytes: AsyncIterable<Uint8Array>, defaults: Defaults): AsyncGenerator<SourceItem> {
  const transcript = new Transcript(defaults);
  let turn: Turn | undefined;
  let previous: Span = { text: '', line: 0 };
  for await (const entry of readLines(bytes)) {
    if (entry.type === 'damaged') {
      yield entry;
      continue;
    }
    const { text, line } = entry;
    const [, name, details = ''] = SPECSTORY_SPEAKER.exec(text) ?? [];
    // Code fences in these files are often unbalanced, so a quoted heading is told by what comes before it.
    const standsApart = !turn || RULE.test(previous.text) || (details !== '' && line > previous.line + 1);
    if (name && standsApart) {
      yield* itemsOf(turn, transcript, defaults.cwd);
      yield* transcript.setTime(line, CLOSING_TIME.exec(details)?.[1]);
      turn = {
        line,
        lines: [],
        speaker: /sidechain/.test(details) ? 'subagent' : name === 'User' ? 'person' : 'agent',
      };
    } else if (turn) {
      turn.lines.push(entry);
    } else {
      transcript.sessionId = SESSION_COMMENT.exec(text)?.[1] ?? transcript.sessionId;
      yield* transcript.setTime(line, CLOSING_TIME.exec(text.trimEnd())?.[1]);
    }
    previous = entry;
  }
  yield* itemsOf(turn, transcript, defaults.cwd);
}

function itemsOf(turn: Turn | undefined, transcript: Transcript, cwd: string | undefined): SourceItem[] {
  if (!turn || turn.speaker === 'subagent') return [];
  if (turn.speaker === 'agent') {
    return splitTurn(turn.lines).flatMap(({ text, line }) => transcript.itemsOf(line, readSegment(text, cwd)));
  }
  const typed = turn.lines.slice(0, turn.lines.findLastIndex(({ text }) => !RULE.test(text)) + 1);
  return transcript.itemsOf(turn.line, promptOf([joinLines(typed)]));
}

import { anyOf, masked, pattern } from './patterns.ts';

export interface Passage {
  text: string;
  /** For a list item, the line that introduces its list. */
  leadIn?: string;
  numbered: boolean;
}

/** Enough of a line to tell what kind it is, which also bounds the work on very long ones. */
const SAMPLE = 300;

const FENCE = /^(?:```|~~~|""")/;
const OPENING_TAG = /^<([a-z][\w-]{0,40})(?:\s[^<>]*)?(?<!\/)>/i;
const HEADING = /^#{1,6} /;
const BULLET = /^(?:[-*•]|(\d{1,2})[.)]) +/;

const MACHINE_LINES = [
  /^(?:[>$❯➜%|+#{}<⏺⎿●✓✗✔✖×│├└]|\/[/*]|@@|--- |-\S{0,2} {2}|diff --git|(?:[-*] )?\[[ x]\])/,
  /^\[?\d{1,4}[-/:]\d\d[-/:]\d\d[T\]. ]\S*\d|^\[[\w .:-]{1,30}\]|^\d+[→|\t]/,
  /^(?:[\w.]*(?:error|exception|warning)|fatal|panic|hint|usage|caused by|remote|assistant|claude)(?:\[\w+\]| \w+\d)?:/i,
  /^(?:ERROR|WARN|INFO|DEBUG|TRACE|FAIL|PASS|Traceback|npm (?:ERR|WARN|warn|error))\b/,
  /^(?:at )?\S+\.\w+[:(]\d+|^at \S+ \(|^\d+:\d+ /,
  /[{};]$(?<=[{}]|[)\]'"];)|^(?:const|let|var|def|func|fn|class) \w+ ?[=({:]|^[\w.]+ ?:?= |\S {4,}\S/,
];

/** After one of these, the rest of the message was written by somebody or something else. */
const INTRODUCES_PASTE = pattern`
  \b${anyOf(`
  feedback, review, reviewer, comments?, errors?, output, logs?, trace, says?, said, wrote, plan, prompt, email,
  ticket, issue, article, snippet, diff, translate, summari[sz]e, proofread`)}\b[^.:]{0,60}:$`;

/** The lines of a message that are its author's own prose: no code, logs, quotations or pasted documents. */
export function passagesOf(message: string): Passage[] {
  const passages: Passage[] = [];
  let leadIn: string | undefined;
  for (const line of unwrap(ownLines(message))) {
    const bullet = BULLET.exec(line);
    const text = line.slice(bullet?.[0].length ?? 0);
    if (text === '') continue;
    passages.push({ text, numbered: bullet?.[1] !== undefined, ...(bullet && leadIn && { leadIn }) });
    if (!bullet) leadIn = text.endsWith(':') ? text.slice(-SAMPLE) : undefined;
    if (INTRODUCES_PASTE.test(text.slice(-SAMPLE))) break;
  }
  return passages;
}

/** A line that is dropped leaves a blank, so that its neighbours are not joined. */
function ownLines(message: string): string[] {
  const lines: string[] = [];
  const headings: number[] = [];
  let closer: string | undefined;
  for (const raw of message.split(/\r\n?|[\n\u2028\u2029]/)) {
    const line = raw.trim();
    if (closer) {
      if (line.includes(closer)) closer = undefined;
      continue;
    }
    if (line === '') {
      lines.push(line);
      continue;
    }
    closer = closerOf(line);
    if (HEADING.test(line)) headings.push(lines.length);
    const isIndentedCode = /^(?: {4}|\t)/.test(raw) && !BULLET.test(line);
    const isProse = !FENCE.test(line) && !isIndentedCode && !isMachineLine(line);
    lines.push(isProse ? (line.split('```', 1)[0] ?? '').replace(/\s+/g, ' ').replaceAll('**', '').trim() : '');
  }
  // Nobody types section headings into a chat: from the first one on, this is a pasted plan or document.
  return headings.length > 1 ? lines.slice(0, headings[0]) : lines;
}

/** What ends the block that this line leaves open, if it does. */
function closerOf(line: string): string | undefined {
  const fence = FENCE.exec(line)?.[0] ?? '```';
  if (line.split(fence).length % 2 === 0) return fence;
  const tag = OPENING_TAG.exec(line.slice(0, SAMPLE))?.[1];
  return tag && !line.includes(`</${tag}>`) ? `</${tag}>` : undefined;
}

function isMachineLine(line: string): boolean {
  const sample = masked(line.slice(0, SAMPLE));
  return MACHINE_LINES.some((shape) => shape.test(sample));
}

const ENDS_MID_SENTENCE = /(?:,| (?:a|an|and|as|because|by|for|from|in|is|of|or|the|to|when|with))$/;

/** Rejoins sentences that were broken over lines. */
function unwrap(lines: string[]): string[] {
  const joined: string[] = [];
  let last = '';
  for (const line of lines) {
    const isWrapped = last.length > 60 && last.length <= 120 && /^[A-Z].*\w$/.test(last) && /^[a-z]/.test(line);
    const continues = line !== '' && !BULLET.test(line) && (isWrapped || ENDS_MID_SENTENCE.test(last.slice(-10)));
    joined.push(continues ? `${joined.pop()} ${line}` : line);
    last = line;
  }
  return joined;
}

import { joinLines, type Span } from '../lines.ts';

export const RULE: RegExp = /^---\s*$/;

const ELEMENT = /^<(tool-use|think)[\s>]/;
const FENCE = /^`{3,}/;
const BARE_FENCE = /^`{3,}\s*$/;

/** The steps of an agent's turn. Rules separate them, and thinking and tool calls may also stand in their own tags. */
export function splitTurn(lines: readonly Span[]): Span[] {
  const segments: Span[][] = [[]];
  let closingTag: string | undefined;
  let fence: string | undefined;
  for (const [index, current] of lines.entries()) {
    const { text } = current;
    // Output that holds fences of its own can leave one open; a rule after a fence ends the step all the same.
    if (!closingTag && RULE.test(text) && (!fence || BARE_FENCE.test(lines[index - 1]?.text ?? ''))) {
      fence = undefined;
      segments.push([]);
      continue;
    }
    const element = fence ? undefined : ELEMENT.exec(text)?.[1];
    if (element) {
      closingTag = `</${element}>`;
      segments.push([]);
    }
    segments.at(-1)?.push(current);
    if (!closingTag) fence = fenceAfter(text, fence);
    else if (text.includes(closingTag)) {
      closingTag = undefined;
      segments.push([]);
    }
  }
  return segments.flatMap((segment) => (segment[0] ? { line: segment[0].line, text: joinLines(segment).trim() } : []));
}

function fenceAfter(line: string, open: string | undefined): string | undefined {
  if (!open) return FENCE.exec(line)?.[0];
  return BARE_FENCE.test(line) && line.startsWith(open) ? undefined : open;
}

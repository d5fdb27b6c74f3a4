import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type Format, lineEndOf, nested, type Path, splice, type Table } from './format.ts';

// The library's own edits reformat the neighbouring lines, so it only parses here.

/** JSON with comments and trailing commas. */
export const JSONC: Format = {
  parse(text: string): Table {
    const root = treeOf(text);
    return root ? getNodeValue(root) : {};
  },

  set(text: string, path: Path, value: unknown): string {
    let node = treeOf(text);
    if (!node) {
      const eol = lineEndOf(text);
      return JSONC.set(`${text}${/[^\r\n]$/.test(text) ? eol : ''}{}${eol}`, path, value);
    }
    for (const [depth, key] of path.entries()) {
      const kind = typeof key === 'number' ? 'array' : 'object';
      if (node.type !== kind) throw new Error(`"${path.slice(0, depth).join('.')}" should be an ${kind}`);
      const member = memberOf(node, key);
      if (!member) return append(text, node, key, nested(path.slice(depth + 1), value));
      node = contentOf(member);
    }
    return splice(text, node.offset, endOf(node), render(text, value, indentAt(text, node.offset)));
  },

  remove(text: string, path: Path): string {
    const member = memberAt(text, path);
    return member ? cut(text, member) : text;
  },

  isEmpty(text: string, path: Path): boolean {
    if (path.length === 0) return /^\s*(\{\s*\})?\s*$/.test(text);
    const member = memberAt(text, path);
    return member !== undefined && /^.\s*[\]}]$/.test(text.slice(contentOf(member).offset, endOf(member)));
  },
};

function memberAt(text: string, path: Path): Node | undefined {
  return path.reduce<Node | undefined>((member, key) => member && memberOf(contentOf(member), key), treeOf(text));
}

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new Error(`line ${text.slice(0, first.offset).split(/\r\n|\n|\r/).length}: ${cause.toLowerCase()}`);
  }
  if (root && root.type !== 'object') throw new Error('it should hold one JSON object');
  return root;
}

/** Of two equal keys, clients read the last. */
function memberOf({ type, children = [] }: Node, key: string | number): Node | undefined {
  if (typeof key === 'number') return type === 'array' ? children[key] : undefined;
  return type === 'object' ? children.findLast((property) => property.children?.[0]?.value === key) : undefined;
}

function contentOf(member: Node): Node {
  return member.type === 'property' ? (member.children?.[1] as Node) : member;
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? '';
}

function indentStep(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStep(text)).replaceAll('\n', lineEndOf(text) + indent);
}

function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Adds a last member, below any comment that follows the present one. */
function append(text: string, parent: Node, key: string | number, value: unknown): string {
  const [close, last, eol] = [endOf(parent) - 1, parent.children?.at(-1), lineEndOf(text)];
  const at = text.slice(0, close).trimEnd().length;
  const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const outer = indentAt(text, parent.offset);
  const closesOnOwnLine = /[\r\n]/.test(text.slice(at, close));
  const indent = last && closesOnOwnLine ? indentAt(text, last.offset) : outer + indentStep(text);
  const block = `${eol}${indent}${label}${render(text, value, indent)}`;
  if (!last) return splice(text, at, at, closesOnOwnLine ? block : block + eol + outer);
  const member = closesOnOwnLine ? block : ` ${label}${JSON.stringify(value)}`;
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ',');
}

/** The inverse of `append`. Comments beside the member stay. */
function cut(text: string, member: Node): string {
  const parent = member.parent as Node;
  const previous = parent.children?.[parent.children.indexOf(member) - 1];
  const [comma, end] = [commaAfter(text, member), endOf(member)];
  const rest = (comma === undefined ? text : splice(text, comma, comma + 1)).slice(end);
  const before = text.slice(0, member.offset);
  // The line break before the member may be what ends a comment.
  const keepsLine = /[\r\n][ \t]*$/.test(before.slice(before.trimEnd().length)) && !/^[ \t]*[\r\n]/.test(rest);
  const head = keepsLine ? before : before.trimEnd();
  if (head.trimEnd().length === parent.offset + 1 && /^\s*[\]}]/.test(rest)) return head.trimEnd() + rest.trimStart();
  const dangling = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  return (dangling === undefined ? head : splice(head, dangling, dangling + 1)) + rest;
}

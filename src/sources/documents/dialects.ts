/** Other markup as Markdown, line for line, so that each part of a document can still be quoted as it was written. */
export function asMarkdown(lines: readonly string[], path: string): string[] {
  if (/\.rst$/i.test(path)) return fromRestructuredText(lines);
  const opening = lines.find((line) => line.trim() !== '') ?? '';
  if (/\.a(?:scii)?doc$/i.test(path) || /^={1,2} \S/.test(opening)) return fromAsciiDoc(lines);
  return tidied(lines);
}

/** People type other bullets, and indent the code of a list item less than its fence, which would end the fence early. */
function tidied(lines: readonly string[]): string[] {
  let fence: { indent: string; mark: string } | undefined;
  return lines.map((line) => {
    if (fence) {
      const { indent, mark } = fence;
      if (line.trimStart().startsWith(mark) && /^[`~]+$/.test(line.trim())) fence = undefined;
      return line.startsWith(indent) ? line : indent + line.trimStart();
    }
    const [, indent = '', mark] =
      /^([ \t]{0,40})(`{3,}(?=[^`]*$)|~{3,})/.exec(line.replace(/^( *)[-*+] /, '$1  ')) ?? [];
    if (mark) fence = { indent, mark };
    return line.replace(/^([ \t>]{0,40})[•–](?=[ \t])/, '$1-');
  });
}

const ADORNMENT = /^([#*=~^"'+`_-])\1{2,}$/;
const ADMONITION = /^\.\. (?:note|warning|important|attention|caution|danger|admonition)::/;
const TABLE_RULE = /^\+[-=+]+$|^=+(?: +=+)+$/;

function fromRestructuredText(written: readonly string[]): string[] {
  const lines = inlineRestructuredText(written.join('\n')).split('\n');
  const styles: string[] = [];
  /** What the indented lines that follow belong to. */
  let under: { indent: number; kind: 'hidden' | 'prose' | 'table' } | undefined;
  let inSimpleTable = false;
  for (const [index, line] of lines.entries()) {
    const [text, indent] = [line.trim(), line.search(/\S/)];
    if (text === '') {
      inSimpleTable = false;
      continue;
    }
    if (under && indent > under.indent) {
      lines[index] = under.kind === 'hidden' ? '' : under.kind === 'prose' ? text : listTableCell(text);
      continue;
    }
    under = undefined;
    const adornmentAt = (offset: number): string | undefined =>
      ADORNMENT.exec(lines[index + offset]?.trimEnd() ?? '')?.[1];
    const hasOverline = adornmentAt(0) !== undefined && adornmentAt(0) === adornmentAt(2) && lines[index + 1]?.trim();
    if (hasOverline || (adornmentAt(1) && !adornmentAt(0))) {
      // Levels go by the order in which a document first uses each style.
      const style = hasOverline ? `over ${adornmentAt(0)}` : `under ${adornmentAt(1)}`;
      if (!styles.includes(style)) styles.push(style);
      lines[index] = `${'#'.repeat(Math.min(styles.indexOf(style) + 1, 6))} ${hasOverline || text}`;
      lines.fill('', index + 1, index + (hasOverline ? 3 : 2));
    } else if (/^\.\.(?: |$)/.test(text)) {
      const kind = ADMONITION.test(text) ? 'prose' : text.startsWith('.. list-table::') ? 'table' : 'hidden';
      under = { indent, kind };
      lines[index] = kind === 'prose' ? text.replace(ADMONITION, '').trim() : '';
    } else if (TABLE_RULE.test(text) || ADORNMENT.test(text)) {
      inSimpleTable = text.includes(' ');
      lines[index] = '';
    } else if (inSimpleTable) {
      lines[index] = `| ${text.replace(/ {2,}/g, ' | ')}`;
    } else {
      if (text.endsWith('::')) under = { indent, kind: 'hidden' };
      lines[index] = line
        .replace(/::$/, ':')
        .replace(/^:([^:]{1,40}:)/, '$1')
        .replace(/^( {0,20})#\. /, '$11. ');
    }
  }
  return lines;
}

function listTableCell(text: string): string {
  return text.startsWith(':') ? '' : text.replace(/^(?:\* +)?-(?: |$)/, '| ');
}

function inlineRestructuredText(text: string): string {
  return text
    .replace(/(?::[\w:]{1,20}:)?(?<!`)`([^`<>]{1,300})\s<([^`<>\n]{1,500})>`_{0,2}/g, (all, label, target) =>
      all.includes('\n<') ? `[${label}](${target})\n` : `[${label}](${target})`,
    )
    .replace(/:(?:doc|ref|term):`([^`]{1,300})`|(?<!`)`([^`]{1,300})`_{1,2}(?!\w)/g, '$1$2')
    .replace(/``([^`]{1,500})``/g, '`$1`');
}

const ATTRIBUTE = /^:([\w-]{1,40}):(.*)$/;
const ADOC_MARKUP =
  /^\/\/|^\.\p{L}|^\[[^\]]*\]\]?$|^(?:={4,}|\*{4,}|_{4,}|\|===+|\+|--)$|^(?:include|image|toc|ifn?def|endif)::/u;

function fromAsciiDoc(lines: readonly string[]): string[] {
  const attributes = new Map<string, string>();
  let delimiter: string | undefined;
  return lines.map((line) => {
    const text = line.trimEnd();
    if (delimiter ? text === delimiter : /^(?:-{4,}|\.{4,}|\/{4,}|```.*)$/.test(text)) {
      delimiter = delimiter ? undefined : text.replace(/^```.*/, '```');
      return '~~~~~~~~';
    }
    if (delimiter) return text;
    const [, name, value = ''] = ATTRIBUTE.exec(text) ?? [];
    if (name) {
      attributes.set(name, value.trim());
      return value ? `${name.replace('revdate', 'date')}:${value}` : '';
    }
    if (ADOC_MARKUP.test(text)) return '';
    return text
      .replace(/\{([\w-]{1,40})\}/g, (all, key) => attributes.get(key)?.slice(0, 200) ?? all)
      .replace(/^={1,6}(?= )/, (marks) => '#'.repeat(marks.length))
      .replace(/^(\*{1,5}|\.{1,5}) /, (_, marks) => `${'  '.repeat(marks.length - 1)}* `)
      .replace(/^([^:]{1,40}):{2}(?= |$)/, '$1:')
      .replace(
        /(?:xref:|link:|(?=https?:))([^\s[\]]{1,500})\[([^[\]]{0,300})\]/g,
        (_, to, label) => `[${label || to}](${to})`,
      )
      .replace(/<<([^<>,]{1,200}),? ?([^<>]{0,300})>>/g, (_, to, label) => `[${label || to}](${to})`);
  });
}

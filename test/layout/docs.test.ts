import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { TOOLS } from '../../src/service/registry.ts';

const PAGES = ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))];
const tokensOf = (page) => new MarkdownIt().parse(readFileSync(page, 'utf8'), {});

const linksOf = (page) =>
  tokensOf(page)
    .flatMap((token) => token.children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !URL.canParse(link));

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

test('every link in the manual leads somewhere', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page).flatMap((link) => {
      const [path, anchor] = link.split('#');
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  const linked = linksOf('README.md').map((link) => link.split('#')[0]);
  expect(PAGES.slice(1).filter((page) => !linked.includes(page))).toEqual([]);
});

test("the table of tools has each tool's role, arguments and results", () => {
  const rows = readFileSync('docs/tools.md', 'utf8').split('\n');
  const missing = [...TOOLS].flatMap(([name, { role, input, output }]) => {
    const words = rows.find((row) => new RegExp(`^\\| \\[?\`${name}\``).test(row))?.match(/\w+/g) ?? [];
    const wanted = [role, ...Object.keys(input.shape), ...Object.keys(output.shape)];
    return wanted.flatMap((word) => (words.includes(word) ? [] : `${name}: ${word}`));
  });
  expect(missing).toEqual([]);
});

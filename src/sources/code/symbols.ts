import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';

export const PARSER_PACKAGE = '@vscode/tree-sitter-wasm';

const GRAMMARS = byExtension({
  typescript: 'ts mts cts',
  tsx: 'tsx',
  javascript: 'js mjs cjs jsx',
  python: 'py pyi',
  go: 'go',
  rust: 'rs',
  java: 'java',
  'c-sharp': 'cs',
  cpp: 'c h cc cpp cxx hh hpp',
  ruby: 'rb rake',
  php: 'php',
  bash: 'sh bash',
});
const OTHER_CODE =
  /\.(?:kts?|swift|scala|dart|exs?|erl|hs|ml|clj|lua|pl|r|m|mm|zig|vue|svelte|sql|proto|tf|sol|fs|ps1)$/i;

/** The grammars name their nodes alike. What has a name here is defined by it. */
const DEFINITION =
  /(?:declaration|definition|declarator|signature|_item|_spec|_elem|specifier|_def|variant|constant|enumerator|assignment(?:_expression)?)$|^(?:class|module|method|singleton_method|pair|type_alias|const_element|property_element)$/;
const NOT_A_DEFINITION = /import|export|package|parameter|^use_|^(?:short_var|let)_declaration$/;
const KEYWORD =
  'function|func|fun|fn|def|defp|defn|defmodule|sub|class|struct|enum|interface|trait|object|protocol|type|typealias|module|message|table|const|let|val|var';
const DEFINED_IN_TEXT = new RegExp(
  String.raw`\b(?:${KEYWORD})\*?[ \t]+(?:\([^()\n]*\)[ \t]*)?([\w$]+)|^[ \t]*([\w$]+)[ \t]*=[^=]`,
  'gim',
);

function byExtension(grammars: Record<string, string>): ReadonlyMap<string, string> {
  return new Map(Object.entries(grammars).flatMap(([name, list]) => list.split(' ').map((end) => [`.${end}`, name])));
}

export function isCode(path: string): boolean {
  return (
    (GRAMMARS.has(extname(path)) || OTHER_CODE.test(path)) && !/\.min\.js$|(?:^|\/)(?:node_modules|vendor)\//.test(path)
  );
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[A-Za-z_$][\w$]{2,}/g));
}

/** The names that follow a defining keyword. It misses some, such as methods in Java. */
export function definedInText(text: string): Set<string> {
  return new Set([...text.matchAll(DEFINED_IN_TEXT)].map(([, name, assigned]) => (name ?? assigned) as string));
}

/** Finds what files define, with tree-sitter if it is installed. */
export class SymbolFinder {
  private readonly entry: string | undefined = locate();
  private readonly parsers = new Map<string, TreeSitter.Parser>();

  get hasParser(): boolean {
    return this.entry !== undefined;
  }

  /** Undefined where only the text can be searched: there is no grammar, or it does not understand the file. */
  async definedIn(path: string, text: string): Promise<Set<string> | undefined> {
    const tree = (await this.parserFor(GRAMMARS.get(extname(path))))?.parse(text);
    if (!tree) return undefined;
    try {
      if (tree.rootNode.hasError) return undefined;
      const types = tree.language.types.filter((type) => DEFINITION.test(type) && !NOT_A_DEFINITION.test(type));
      return new Set(tree.rootNode.descendantsOfType(types).flatMap((node) => (node ? namesOf(node) : [])));
    } finally {
      tree.delete();
    }
  }

  private async parserFor(grammar: string | undefined): Promise<TreeSitter.Parser | undefined> {
    if (!grammar || !this.entry) return undefined;
    if (!this.parsers.has(grammar)) {
      const { Parser, Language }: typeof TreeSitter = createRequire(import.meta.url)(this.entry);
      await Parser.init();
      const language = await Language.load(join(dirname(this.entry), `tree-sitter-${grammar}.wasm`));
      this.parsers.set(grammar, new Parser().setLanguage(language));
    }
    return this.parsers.get(grammar);
  }
}

function locate(): string | undefined {
  try {
    return createRequire(import.meta.url).resolve(PARSER_PACKAGE);
  } catch {
    return undefined;
  }
}

function namesOf(node: TreeSitter.Node): string[] {
  const named = ['name', 'declarator', 'left', 'key', 'property'].flatMap((field) => node.childrenForFieldName(field));
  const names =
    named.length > 0 ? named : [node.firstNamedChild].filter((child) => /name$|identifier$/.test(child?.type ?? ''));
  // The last word of `self.total` or `Money::round`.
  return names.flatMap((name) => /^[\w$.:@#]*?(\w[\w$]*)[?!]?$/.exec(name?.text.slice(0, 300) ?? '')?.[1] ?? []);
}

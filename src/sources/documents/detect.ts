import { basename, dirname, extname, join } from 'node:path';
import type { DocumentKind } from './document.ts';
import { isGraph } from './graph.ts';
import { isRecord, recordOutlineOf } from './record.ts';

const RULE_FILE =
  /^(?:(?:claude|agents?|gemini)(?:\.local|\.override)?\.md|\.?(?:cursor|windsurf|cline|roo)rules(?:\.md|\.txt)?|copilot-instructions\.md|.+\.instructions\.md|.+\.mdc)$/i;
const RULE_FOLDER = /\/(?:\.(?:cursor|windsurf|claude|roo|continue)\/rules|\.clinerules)\//i;
const RULE_OPENING =
  /^\s{0,20}# {1,4}(?:CLAUDE|AGENTS|GEMINI)\.md\b|^This file provides guidance to (?:Claude|Codex|Gemini|AI|coding agents)/;
const NOTES_FOLDER = /\/projects\/[^/]+\/memory\/[^/]+\.md$/i;
const PROSE_FILE = /\.(?:md|markdown|mdx|mdc|txt|text|rst|adoc|asciidoc)$/i;

function slashed(path: string): string {
  return `/${path.replaceAll('\\', '/')}`;
}

export function hasRuleName(path: string): boolean {
  // A manual's page about agents is not addressed to them.
  if (/\/docs?\/(?:.*\/)?(?:claude|agents?|gemini)\.md$/.test(slashed(path))) return false;
  return RULE_FILE.test(basename(path)) || (RULE_FOLDER.test(slashed(path)) && PROSE_FILE.test(path));
}

export function hasDocumentName(path: string): boolean {
  return PROSE_FILE.test(path) || hasRuleName(path);
}

export function isInNotesFolder(path: string): boolean {
  return NOTES_FOLDER.test(slashed(path));
}

/** Undefined for data that no reader knows. Only its name tells a rule file from other prose, unless it says so. */
export function detectDocument(text: string, path: string, sidecar?: string): DocumentKind | undefined {
  if (!hasDocumentName(path) && isGraph(text)) return 'graph';
  const isData = /\.(?:jsonl?|ndjson)$/i.test(path) || /^\s*(?:\{\s*["}]|\[\s*[{"\]])/.test(text.slice(0, 1000));
  if (isData && !hasDocumentName(path)) return undefined;
  if (isData && isGraph(text)) return 'graph';
  if (hasRuleName(path)) return 'rules';
  const outline = recordOutlineOf(text, path, sidecar);
  const { fields } = outline;
  const isNote =
    fields.has('name') &&
    fields.has('description') &&
    /^(?:user|feedback|project|reference)$/.test(fields.get('type') ?? '');
  if (isNote || isInNotesFolder(path)) return 'notes';
  if (isRecord(outline, path)) return 'record';
  const opening = text.trimStart().split('\n', 3);
  const addressed =
    opening.some((line) => RULE_OPENING.test(line)) || fields.has('alwaysapply') || fields.has('applyto');
  return addressed ? 'rules' : 'text';
}

/** Where a proposal may keep its status and date, in place of front matter. */
export function sidecarsOf(path: string): string[] {
  const own = join(dirname(path), `${basename(path, extname(path))}.yaml`);
  if (!/^readme\./i.test(basename(path))) return /^\d/.test(basename(path)) ? [own] : [];
  return /\d-/.test(basename(dirname(path)))
    ? ['kep.yaml', 'metadata.yaml'].map((name) => join(dirname(path), name))
    : [];
}

/** The folder that a nested rule file is limited to, from its path in the repository. */
export function folderRuledBy(path: string): string | undefined {
  if (!hasRuleName(path)) return undefined;
  const folders = path.split('/').slice(0, -1);
  const settings = folders.findIndex((folder) => folder.startsWith('.'));
  return (settings < 0 ? folders : folders.slice(0, settings)).join('/') || undefined;
}

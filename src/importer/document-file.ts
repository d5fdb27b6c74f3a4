import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { maskSecrets } from '../language/secrets/mask.ts';
import { HithertoError } from '../shared/errors.ts';
import { keyOf } from '../shared/ids.ts';
import { detectDocument, hasRuleName, isInNotesFolder, sidecarsOf } from '../sources/documents/detect.ts';
import type { DocumentKind } from '../sources/documents/document.ts';
import { decodeText, MAX_DOCUMENT_BYTES } from '../sources/documents/text.ts';
import { readSession } from '../sources/sessions.ts';
import type { Home } from './projects.ts';
import type { Run } from './run.ts';
import { readWhole } from './spool.ts';

export interface DocumentFile {
  /** As the user wrote it. */
  readonly file: string;
  /** With links followed. Unset for a pipe. */
  readonly real?: string;
  /** What the server knows it by: inside a repository, its path there. */
  readonly path: string;
  readonly home: Home;
  readonly kind: DocumentKind;
  /** With its secrets masked, unless it is a graph, whose reader masks each value. */
  readonly text: string;
  /** The YAML in a file beside a proposal, which holds its status. */
  readonly sidecar?: string;
  readonly masked: readonly string[];
  readonly modifiedAt?: number;
  /** Set for a version that comes from git and may not be on disk. */
  readonly committed?: {
    readonly at: number;
    readonly author: string;
    readonly addedAt: number;
    readonly neighbours: readonly DocumentFile[];
  };
}

function invalid(message: string): never {
  throw new HithertoError('invalid', message);
}

export async function documentAt(file: string, run: Run): Promise<DocumentFile> {
  if (!(await stat(file)).isFile()) invalid('it is not a file.');
  return documentIn(file, createReadStream(file), run);
}

export async function documentIn(
  file: string,
  bytes: AsyncIterable<Uint8Array>,
  run: Run,
  as?: DocumentKind,
): Promise<DocumentFile> {
  const whole = await readWhole(bytes, MAX_DOCUMENT_BYTES);
  if (!whole) invalid(`it is not a known kind of session, and over ${MAX_DOCUMENT_BYTES >> 20} MB. Split it up.`);
  const text = decodeText(whole);
  const info = file === '-' ? undefined : await stat(file);
  const real = info?.isFile() ? await realpath(file) : undefined;
  const sidecar = real && (await sidecarOf(real));
  const kind = as ?? detectDocument(text, real && hasRuleName(real) ? real : resolve(file), sidecar);
  if (text.trim() === '' && kind !== 'rules' && kind !== 'notes') invalid('it is empty.');
  if (!kind)
    invalid('it is data, but not a session, an export or an MCP memory file. To store it as it is, add --as text.');

  const folder = real && dirname(real);
  const own = run.projects.homeOf(folder);
  const home = folder && isInNotesFolder(real) ? { ...(await homeOfNotes(folder, run)), root: undefined } : own;
  // Masked before it is split, since a secret may span lines.
  const safe = kind === 'graph' ? { text, kinds: [] } : maskSecrets(text);
  const modifiedAt = real && info ? Math.min(Math.floor(info.mtimeMs), Date.now()) : undefined;
  const path = real ? pathOf(real, home.root) : `stdin-${keyOf([safe.text], 8)}`;
  return { file, real, path, home, kind, text: safe.text, sidecar, masked: safe.kinds, modifiedAt };
}

async function sidecarOf(real: string): Promise<string | undefined> {
  const path = sidecarsOf(real).find(existsSync);
  return path && maskSecrets(decodeText(await readFile(path))).text;
}

/** Outside a repository, a mark of its folder keeps a file from being taken for another of the same name. */
function pathOf(real: string, root: string | undefined): string {
  if (root) return relative(root, real).split(sep).join('/');
  return `${basename(dirname(real))}-${keyOf([dirname(real)], 6)}/${basename(real)}`;
}

/** Auto memory lies beside the transcripts of its project, and only those say where that is. */
async function homeOfNotes(folder: string, { projects }: Run): Promise<Home> {
  const transcripts = (await readdir(dirname(folder))).filter((name) => name.endsWith('.jsonl')).sort();
  for (const name of transcripts) {
    try {
      for await (const item of readSession('claude-code', createReadStream(join(dirname(folder), name)), name)) {
        if (item.type === 'message' && item.message.cwd) return projects.homeOf(item.message.cwd);
      }
    } catch {
      // The next one may tell.
    }
  }
  return projects.homeOf(undefined);
}

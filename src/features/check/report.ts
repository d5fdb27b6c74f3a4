import { SERVER_DATASET } from '../../core/call/caller.ts';
import type { Flaw } from '../../store/integrity.ts';
import { flawsIn, type Report } from './check.ts';

const REMEDIES: Record<Flaw['part'], string> = {
  file:
    'The database file is damaged, and a rebuild cannot mend that. Stop the server, and restore a backup. ' +
    'Or try `hitherto check --salvage NEW_FOLDER`, which loses nothing if the log is still readable.',
  log:
    'Part of the log is missing or unreadable, and a rebuild cannot bring it back. Restore a backup or an export. ' +
    'Without one, keep a copy of the store: --rebuild then makes the index agree with what is left.',
  index:
    'Only derived data is wrong, so nothing is lost. Run `hitherto check --rebuild` to make it again from the log.',
};

/** A line for the store and for each dataset, with its flaws beneath it. */
export function reportLines({ store, datasets }: Report): string[] {
  const named = (dataset: string): string => (dataset === SERVER_DATASET ? 'Tokens' : `Dataset ${dataset}`);
  return [
    ...section('Storage and schema', store),
    ...[...datasets].flatMap(([dataset, flaws]) => section(named(dataset), flaws)),
  ];
}

/** What to do about the worst flaw. */
export function advice(report: Report, rebuilt: boolean): string {
  const parts = new Set(flawsIn(report).map(({ part }) => part));
  if (parts.has('file')) return REMEDIES.file;
  if (parts.has('log')) return REMEDIES.log;
  if (parts.size === 0) return 'No problems found.';
  return rebuilt
    ? 'The rebuild did not mend this. Export each dataset and import it into a new store.'
    : REMEDIES.index;
}

function section(title: string, flaws: readonly Flaw[]): string[] {
  const stopped = flaws.some(({ blocking }) => blocking)
    ? ['  The rest cannot be checked until that is put right.']
    : [];
  return [`${title}: ${flaws.length > 0 ? 'damaged' : 'ok'}`, ...flaws.map(flawLine), ...stopped];
}

function flawLine({ what, count, examples = [] }: Flaw): string {
  const shown = count > examples.length ? [...examples, '…'] : examples;
  return `  - ${what}: ${count}${examples.length > 0 ? ` (${shown.join(', ')})` : ''}`;
}

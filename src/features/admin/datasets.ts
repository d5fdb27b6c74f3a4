import { z } from 'zod';
import { quote } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { checkDatasetName, SERVER_DATASET } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineOperation, type Runtime } from '../../core/call/operation.ts';
import { count } from '../../core/view/lines.ts';
import { append } from '../../core/write/append.ts';
import { HithertoError } from '../../shared/errors.ts';
import { keyOf } from '../../shared/ids.ts';
import type { DatasetSummary } from '../../store/records.ts';
import { NOT_SCRUBBED } from '../erasure/forget.ts';
import { lastPreviewOf } from '../erasure/previews.ts';

const dataset = z.object({
  name: z.string(),
  facts: z.int().optional().describe('Distinct statements. Only admins get the counts.'),
  messages: z.int().optional(),
});

type Dataset = z.output<typeof dataset>;

export const datasetList = defineOperation({
  title: 'List datasets',
  description: 'List the datasets that the caller may use.',
  role: 'reader',
  effect: 'reads',
  input: z.strictObject({}),
  output: z.object({ datasets: z.array(dataset) }),

  async execute(_, { store, caller }) {
    const stored = new Map((await store.datasets()).map((summary) => [summary.name, summary]));
    const names = caller.datasets ?? [...stored.keys()].filter((name) => name !== SERVER_DATASET);
    // Counts take in other people's personal facts and every project.
    const datasets = names.map((name) => (caller.role === 'admin' ? present(name, stored.get(name)) : { name }));
    return { data: { datasets }, text: () => datasets.map(line).join('\n') || 'No datasets.' };
  },
});

export const datasetCreate = defineOperation({
  title: 'Create a dataset',
  description: 'Create an empty dataset. The first write to a name creates it too.',
  role: 'admin',
  serverWide: true,
  effect: 'stores',
  positional: 'name',
  input: z.strictObject({ name: fields.name }),
  output: z.object({ dataset }),

  async execute({ name }, runtime) {
    checkDatasetName(name);
    await runtime.write(async (context) => {
      if (context.store.clock > 0) throw new HithertoError('conflict', `name: the dataset ${name} already exists.`);
      await append(context, { ledgerWrites: [auditEntry(context, {})] });
    }, name);
    await noteOnServer(runtime, name);
    return { data: { dataset: present(name) }, text: () => `Created ${name}. Its MCP endpoint is /mcp/${name}.` };
  },
});

export const datasetDelete = defineOperation({
  title: 'Delete a dataset',
  description: 'Delete a dataset with all that is in it, for good. Without confirm it only previews.',
  role: 'admin',
  serverWide: true,
  effect: 'erases',
  positional: 'name',
  input: z.strictObject({
    name: fields.name,
    confirm: z.boolean().optional(),
    seen: fields.name
      .optional()
      .describe("The preview's version. If the counts have changed since, nothing is deleted"),
  }),
  output: z.object({
    confirmed: z.boolean(),
    dataset,
    version: z.string().optional().describe('Of a preview. Give it as seen, with confirm.'),
    scrubbed: z.boolean().optional(),
  }),

  async execute({ name, confirm, seen: named }, runtime) {
    checkDatasetName(name);
    const summary = (await runtime.store.datasets()).find((stored) => stored.name === name);
    if (!summary)
      throw new HithertoError('not_found', `name: there is no dataset ${quote(name)}. dataset list shows them.`);
    const found = present(name, summary);
    const version = keyOf([found], 12);
    const shown = lastPreviewOf(runtime, { name });
    if (!confirm) {
      shown.set(version);
      const text = `Preview only. This would delete ${line(found)}. To delete, repeat with --confirm --seen ${version}. It cannot be undone.`;
      return { data: { confirmed: false, dataset: found, version }, text: () => text };
    }
    const seen = named ?? shown.version;
    if (seen !== undefined && seen !== version) {
      throw new HithertoError(
        'conflict',
        `The dataset has changed since the preview, and is now ${line(found)}. Nothing was deleted. Preview it again.`,
      );
    }
    // Noted first, because the dataset's own log goes with it.
    await noteOnServer(runtime, name);
    await runtime.store.drop(name);
    shown.clear();
    const scrubbed = await runtime.store.scrub().catch(() => false);
    return {
      data: { confirmed: true, dataset: found, scrubbed },
      text: () => `Deleted ${line(found)}.${scrubbed ? '' : ` ${NOT_SCRUBBED}`}`,
    };
  },
});

async function noteOnServer({ write }: Runtime, name: string): Promise<void> {
  await write((context) => append(context, { ledgerWrites: [auditEntry(context, { detail: name })] }), SERVER_DATASET);
}

function present(name: string, summary?: DatasetSummary): Dataset {
  return { name, facts: summary?.claims ?? 0, messages: summary?.messages ?? 0 };
}

function line({ name, facts, messages = 0 }: Dataset): string {
  return facts === undefined ? name : `${name} (${count(facts, 'fact')}, ${count(messages, 'message')})`;
}

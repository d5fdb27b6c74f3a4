import { type Command, Option } from 'commander';
import type { Report } from '../features/check/check.ts';
import { type StoreOptions, storeName } from '../store/open.ts';
import { addStoreSettings } from './settings.ts';

interface CheckOptions extends StoreOptions {
  readonly dataset?: string;
  readonly rebuild?: boolean;
  readonly salvage?: string;
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .summary('Verify the store, and rebuild its indexes')
    .description('Verify that the store is whole and that its indexes agree with its log. Exits with 1 if not.');
  addStoreSettings(command)
    .option('--dataset <name>', 'only this dataset (default: all)')
    .option('--rebuild', 'make again from the log whatever differs from it, then check')
    .addOption(
      new Option('--salvage <folder>', "copy a damaged file's log to a new store, and rebuild that").conflicts(
        'dataset',
      ),
    )
    .action(run);
}

async function run({ salvage, ...given }: CheckOptions): Promise<void> {
  const [{ openIntegrity, salvageLog }, { check, flawsIn, rebuild }, { advice, reportLines }] = await Promise.all([
    import('../store/open-integrity.ts'),
    import('../features/check/check.ts'),
    import('../features/check/report.ts'),
  ]);
  const options: CheckOptions = salvage ? { data: salvage, rebuild: true } : given;
  if (salvage) await salvageLog(given, options);
  const integrity = await openIntegrity(options);
  const checkAloud = async (): Promise<Report> => {
    const report = await check(integrity, options.dataset);
    console.log(reportLines(report).join('\n'));
    return report;
  };
  try {
    console.log(`Store: ${storeName(options)}`);
    // A salvaged store has no index yet, so there is nothing to tell of it.
    let report = salvage ? undefined : await checkAloud();
    if (!report || (options.rebuild && flawsIn(report).some(({ part }) => part === 'index'))) {
      console.log('\nRebuilding from the log. If this is stopped, `hitherto check --rebuild` goes on with it.');
      const lost = report && flawsIn(report).some(({ part }) => part === 'log');
      await rebuild(integrity, options.dataset);
      report = await checkAloud();
      if (lost) console.log('What the log had lost is still gone. Only a backup or an export has it.');
    }
    console.log(`\n${advice(report, options.rebuild === true)}`);
    if (flawsIn(report).length > 0) process.exitCode = 1;
  } finally {
    await integrity.close();
  }
}

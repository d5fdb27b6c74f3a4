import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { refuse } from '../core/call/arguments.ts';
import { DEFAULT_PORT } from '../hook/settings.ts';
import { checkZone } from '../language/time/calendar.ts';
import { LLM_DEFAULTS, LLM_PROVIDERS, type ModelOptions, openModels } from '../models/open.ts';
import type { AppOptions } from '../server/app.ts';
import { parsePublicUrl } from '../server/guards.ts';
import type { Provider } from '../server/oauth/provider.ts';
import { Service } from '../service/service.ts';
import { warmUpBriefing } from '../service/warm-up.ts';
import { VERSION } from '../shared/version.ts';
import { openStoreWhenReady, type StoreOptions, storeName } from '../store/open.ts';
import { addStoreSettings, setting, wholeNumber } from './settings.ts';

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

export interface ServeOptions extends StoreOptions, Omit<ModelOptions, 'llmDailyTokens' | 'llmDelay' | 'llmTimeout'> {
  readonly llmTimeout: string;
  readonly llmDailyTokens: string;
  readonly llmDelay: string;
  readonly port: string;
  readonly host: string;
  readonly timezone: string;
  readonly adminToken?: string;
  readonly allowedHosts?: string;
  readonly allowedOrigins?: string;
  readonly publicUrl?: string;
  readonly oidcIssuer?: string;
  readonly oidcClientId?: string;
  readonly oidcClientSecret?: string;
  readonly oidcRoles?: string;
  readonly oidcDatasets: string;
  readonly oidcUserClaim: string;
  readonly oidcGroupsClaim: string;
  readonly oidcDays: string;
  readonly storeWait: string;
  readonly rateLimit: string;
  readonly logLevel: string;
}

export function addServeCommand(program: Command): void {
  addServeSettings(program.command('serve')).description('Serve MCP, REST and the dashboard').action(serve);
}

export function addServeSettings(command: Command): Command {
  return addStoreSettings(command)
    .addOption(setting('--store-wait <seconds>', 'how long to wait at start for Neo4j to answer', '120'))
    .addOption(setting('--port <port>', '0 picks a free one', String(DEFAULT_PORT)))
    .addOption(setting('--host <host>', 'any but a loopback address needs a token first', '127.0.0.1'))
    .addOption(setting('--timezone <zone>', 'the IANA zone in which dates are read', 'UTC'))
    .addOption(setting('--admin-token <token>', "accepted as an admin's; prefer the variable"))
    .addOption(setting('--allowed-hosts <names>', 'the Host names that a proxy passes on, separated by commas'))
    .addOption(setting('--allowed-origins <urls>', 'other sites whose requests are accepted, separated by commas'))
    .addOption(setting('--public-url <url>', 'where people reach the server, for sign-ins and links'))
    .addOption(setting('--oidc-issuer <url>', "the team's OpenID provider, to sign in with"))
    .addOption(setting('--oidc-client-id <id>', "Hitherto's client there"))
    .addOption(setting('--oidc-client-secret <secret>', 'prefer the variable, since others can see a flag'))
    .addOption(setting('--oidc-roles <rules>', 'such as leads=admin,engineers=writer; * is anybody'))
    .addOption(setting('--oidc-datasets <names>', 'those of everybody but admins; * is all', 'main'))
    .addOption(setting('--oidc-user-claim <name>', 'the claim that names a person', 'email'))
    .addOption(setting('--oidc-groups-claim <name>', 'the claim that lists their groups', 'groups'))
    .addOption(setting('--oidc-days <number>', 'how long a sign-in lasts', '7'))
    .addOption(setting('--rate-limit <number>', 'requests a minute for each token; 0 for no limit', '12000'))
    .addOption(setting('--models <folder>', 'the local models; auto uses those of `models install`, off none', 'auto'))
    .addOption(setting('--llm-model <name>', 'a language model, which reads sessions in the background'))
    .addOption(setting('--llm-provider <name>', 'whose API it speaks', 'openai').choices(LLM_PROVIDERS))
    .addOption(setting('--llm-url <url>', "its base URL (default: the provider's)"))
    .addOption(setting('--llm-key <key>', 'prefer the variable, since others can see a flag'))
    .addOption(
      setting('--llm-daily-tokens <number>', 'for all replicas, from midnight UTC', String(LLM_DEFAULTS.dailyTokens)),
    )
    .addOption(
      setting(
        '--llm-delay <seconds>',
        'how long a session is quiet before it is read',
        String(LLM_DEFAULTS.delaySeconds),
      ),
    )
    .addOption(setting('--llm-timeout <seconds>', 'how long one call may take', String(LLM_DEFAULTS.timeoutSeconds)))
    .addOption(setting('--log-level <level>', 'debug logs every call', 'info').choices(LOG_LEVELS));
}

async function serve(options: ServeOptions): Promise<void> {
  // V8 would let each thread's heap grow to four times what is in use.
  setFlagsFromString('--heap-growing-percent=20');
  // Loaded here, so that the other commands start without the server.
  const [{ createLogger }, { Writer }] = await Promise.all([
    import('../server/log.ts'),
    import('../server/writer/writer.ts'),
  ]);
  const { host, timezone } = options;
  const settings = { ...(await checkServeOptions(options)), log: createLogger(options.logLevel) };
  const shared = { ...options, ...llmLimitsFrom(options) };
  const models = openModels(shared);

  const writer = new Writer(shared, settings.log);
  let service: Service | undefined;
  try {
    const wait = wholeNumber('--store-wait', options.storeWait, 86_400);
    const store = await openStoreWhenReady(options, wait * 1000, (problem) =>
      console.error(`${problem}\nWaiting for it, for up to ${wait} seconds (--store-wait).`),
    );
    service = new Service(store, { timezone, models, writes: writer }, options.adminToken?.trim());
    const [{ listen }] = await Promise.all([import('../server/listen.ts'), writer.open()]);
    const header = (await service.needsToken()) ? ` --header 'Authorization: Bearer \${HITHERTO_TOKEN}'` : '';
    const listener = await listen(service, { ...settings, saveGrant: (change) => writer.saveGrant(change) });
    const { publicUrl = listener.url } = settings;
    writer.startNotifying(publicUrl);
    // If this fails, the first brief is only slower.
    warmUpBriefing(service).catch(() => {});
    const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
    settings.log.info({ version: VERSION, host, url: listener.url }, 'ready');
    console.log(
      [
        `Hitherto ${VERSION} is ready. Data: ${storeName(options)}. Time zone: ${timezone}.`,
        `Local models: ${models.local ? 'on' : 'off'}. Language model: ${models.llm?.model.name ?? 'none'}.`,
        ...(settings.provider
          ? [`Sign-in: ${settings.provider.issuer.host}, which must allow the redirect URI ${publicUrl}/oauth/callback`]
          : []),
        `Dashboard: ${listener.url}/`,
        `MCP: ${listener.url}/mcp`,
        'Set up tools and hooks with `hitherto connect`, or give Claude Code the tools alone:',
        `  claude mcp add --scope user --transport http hitherto ${listener.url}/mcp${header}`,
      ].join('\n'),
    );
    settings.log.info({ signal: await stopped }, 'stopping');
    await listener.close();
  } finally {
    await writer.close();
    await service?.close();
  }
}

/** Refuses what can be seen to be wrong without opening anything, and gives the listener's settings. */
export async function checkServeOptions(options: ServeOptions): Promise<Omit<AppOptions, 'log'> & { port: number }> {
  checkZone(options.timezone);
  llmLimitsFrom(options);
  return {
    host: options.host,
    port: wholeNumber('--port', options.port, 65_535),
    rateLimit: wholeNumber('--rate-limit', options.rateLimit, 1e9),
    allowedHosts: listOf(options.allowedHosts),
    allowedOrigins: listOf(options.allowedOrigins),
    publicUrl: options.publicUrl ? parsePublicUrl(options.publicUrl) : undefined,
    provider: await providerFrom(options),
  };
}

function llmLimitsFrom(options: ServeOptions): Record<'llmDailyTokens' | 'llmDelay' | 'llmTimeout', number> {
  return {
    llmDailyTokens: wholeNumber('--llm-daily-tokens', options.llmDailyTokens, 1e12),
    llmDelay: wholeNumber('--llm-delay', options.llmDelay, 86_400),
    llmTimeout: wholeNumber('--llm-timeout', options.llmTimeout, 3600),
  };
}

async function providerFrom(options: ServeOptions): Promise<Provider | undefined> {
  if (!options.oidcIssuer) {
    if (options.oidcClientId || options.oidcRoles)
      refuse('The --oidc settings need --oidc-issuer. Give it, or leave them out.');
    return undefined;
  }
  const { Provider } = await import('../server/oauth/provider.ts');
  return new Provider({
    issuer: options.oidcIssuer.trim(),
    clientId: options.oidcClientId?.trim(),
    clientSecret: options.oidcClientSecret?.trim(),
    roles: options.oidcRoles,
    datasets: listOf(options.oidcDatasets),
    userClaim: options.oidcUserClaim,
    groupsClaim: options.oidcGroupsClaim,
    days: wholeNumber('--oidc-days', options.oidcDays, 365),
  });
}

function listOf(text = ''): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

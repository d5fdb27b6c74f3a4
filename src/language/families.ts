/** Rivals for one role, of which a team normally picks one for a given job. */
export interface Family {
  /** Words that name the role. "We use pnpm as the package manager" says no more than "We use pnpm". */
  role: string[];
  isTool: boolean;
  /** What usually has only one of them: a whole project, one of its parts, or just one job. */
  onePer: 'project' | 'part' | 'job';
}

const TOOLS_PER_PROJECT = {
  'package manager management dependencies install': 'npm pnpm yarn bun',
  'python package manager management dependencies install': 'pip uv poetry pipenv conda pdm',
  'unit test runner framework': 'jest vitest mocha jasmine ava',
  'python unit test runner framework': 'pytest unittest nose',
  'browser e2e end-to-end test': 'playwright cypress selenium puppeteer webdriverio',
  'code formatter format': 'prettier biome dprint oxfmt',
  'python code formatter format': 'black ruff yapf autopep8',
  'linter lint': 'eslint biome tslint oxlint jshint',
  'python linter lint': 'ruff flake8 pylint',
  'type checker check': 'mypy pyright pyre',
  'bundler bundle build tool': 'webpack vite parcel rspack turbopack',
  'build tool system': 'maven gradle sbt bazel',
  'monorepo tool': 'nx turborepo lerna',
  'ui frontend framework': 'react preact vue svelte angular solidjs ember',
  orm: 'prisma drizzle typeorm sequelize knex kysely',
  'ci pipeline': 'jenkins circleci travis buildkite teamcity github-actions gitlab-ci',
  'issue ticket tracker track': 'jira linear trello asana youtrack',
  'version control': 'git mercurial svn perforce',
  'git hook': 'husky lefthook',
};

const TOOLS_PER_PART = {
  'database data': 'postgres mysql mariadb sqlite mongodb dynamodb cassandra cockroachdb mssql oracle firestore neo4j',
  cache: 'redis valkey memcached dragonfly keydb hazelcast',
  'message queue broker': 'kafka rabbitmq sqs nats pulsar activemq kinesis',
  'data warehouse analytics': 'bigquery snowflake redshift clickhouse duckdb',
  'search engine': 'elasticsearch opensearch solr meilisearch typesense algolia',
  'web framework': 'express fastify koa hono nestjs django flask fastapi rails sinatra laravel',
  'frontend framework': 'nextjs nuxt remix astro gatsby sveltekit',
  runtime: 'nodejs node deno bun',
  'state management': 'redux zustand mobx jotai recoil',
  'http client': 'axios ky superagent httpx aiohttp',
  'date library': 'moment dayjs date-fns luxon',
  'schema validation': 'zod yup joi valibot ajv',
  'logger log': 'winston pino bunyan',
  'auth authentication provider': 'auth0 okta keycloak cognito',
  'infrastructure code': 'terraform opentofu pulumi cloudformation cdk',
};

const TOOLS_PER_JOB = {
  'background job queue': 'celery sidekiq bullmq resque',
  'library bundler bundle build': 'rollup esbuild tsup tsdown',
  'cloud host provider': 'aws gcp azure heroku vercel netlify cloudflare digitalocean hetzner fly.io',
  'orchestrator orchestration': 'kubernetes nomad ecs',
  'container engine': 'docker podman',
  'monitoring metrics': 'datadog prometheus honeycomb splunk cloudwatch',
  'error tracking': 'sentry rollbar bugsnag',
  'paging on-call': 'pagerduty opsgenie',
  'reverse proxy': 'nginx apache caddy traefik haproxy envoy',
  language: 'typescript javascript python go rust java kotlin ruby php scala elixir swift c++ c#',
  'styling css': 'tailwind bootstrap sass styled-components',
  'payment provider': 'stripe adyen braintree paypal',
  'email provider': 'sendgrid mailgun postmark ses',
  'object storage': 's3 gcs minio',
  'code host': 'github gitlab bitbucket gitea',
  chat: 'slack discord mattermost',
  wiki: 'confluence notion',
  'api style': 'rest graphql grpc trpc soap',
};

const CHOICES_PER_PROJECT = { 'indentation indent': 'tabs spaces tab space' };

const CHOICES_PER_PART = {
  'name case': 'camelcase snake_case kebab-case pascalcase',
  'quote style': 'single double',
  'path style': 'absolute relative',
};

const CHOICES_PER_JOB = {
  format: 'json yaml toml xml csv protobuf avro parquet',
  day: 'monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays',
  frequency: 'hourly daily nightly weekly biweekly fortnightly monthly quarterly yearly',
  branch: 'main master develop trunk',
  'merge strategy': 'squash rebase',
  'log level': 'trace debug info warn warning error',
  'spoken language': 'english german french spanish portuguese italian dutch japanese chinese korean',
  visibility: 'public private',
  automation: 'manual automatic manually automatically',
  concurrency: 'synchronous asynchronous sync async',
  'letter case': 'lowercase uppercase',
  licence: 'mit apache-2.0 gpl agpl bsd mpl',
};

const FAMILIES = new Map<string, Family[]>();

function register(table: Record<string, string>, traits: Omit<Family, 'role'>): void {
  for (const [role, members] of Object.entries(table)) {
    const family = { role: role.split(' '), ...traits };
    for (const member of members.split(' ')) FAMILIES.set(member, [...familiesOf(member), family]);
  }
}

register(TOOLS_PER_PROJECT, { isTool: true, onePer: 'project' });
register(TOOLS_PER_PART, { isTool: true, onePer: 'part' });
register(TOOLS_PER_JOB, { isTool: true, onePer: 'job' });
register(CHOICES_PER_PROJECT, { isTool: false, onePer: 'project' });
register(CHOICES_PER_PART, { isTool: false, onePer: 'part' });
register(CHOICES_PER_JOB, { isTool: false, onePer: 'job' });

/** The families of a folded name. */
export function familiesOf(name: string): readonly Family[] {
  return FAMILIES.get(name) ?? [];
}

export function isTool(name: string): boolean {
  return familiesOf(name).some((family) => family.isTool);
}

export function sharedFamily(first: string, second: string): Family | undefined {
  const others = familiesOf(second);
  return familiesOf(first).find((family) => others.includes(family));
}

/** A search term for each kind of tool that a text names, so that "we switched to pnpm" finds "we use npm". */
export function familyTerms(words: readonly string[]): string[] {
  const tools = words.flatMap((word) => familiesOf(word)).filter(({ isTool }) => isTool);
  return tools.map(
    ({ role }) =>
      `kindof${role
        .slice(0, 2)
        .join('')
        .replace(/[^a-z]/g, '')}`,
  );
}

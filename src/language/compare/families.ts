/** Things that fill the same role, so that a team normally picks one of them for a given job. */
export interface Family {
  name: string;
  isTool: boolean;
  /** A project seldom has two at once, so "We use npm" and "We use pnpm" clash without naming the job. */
  isSingle: boolean;
}

const SINGLE_TOOLS = {
  'JavaScript package manager': 'npm pnpm yarn bun',
  'Python package manager': 'pip uv poetry pipenv conda pdm hatch',
  'JavaScript test runner': 'jest vitest mocha jasmine ava karma',
  'Python test runner': 'pytest unittest nose',
  'browser test runner': 'playwright cypress selenium puppeteer webdriverio',
  'JavaScript formatter': 'prettier biome dprint oxfmt',
  'Python formatter': 'black ruff yapf autopep8',
  'JavaScript linter': 'eslint biome tslint oxlint jshint',
  'Python linter': 'ruff flake8 pylint',
  'type checker': 'mypy pyright pyre',
  bundler: 'webpack vite rollup parcel esbuild rspack turbopack tsup tsdown',
  'JVM build tool': 'maven gradle sbt bazel',
  'monorepo tool': 'nx turborepo lerna',
  'UI framework': 'react preact vue svelte angular solidjs ember',
  ORM: 'prisma drizzle typeorm sequelize knex kysely',
  'CI service': 'jenkins circleci travis buildkite teamcity github-actions gitlab-ci',
  'issue tracker': 'jira linear trello asana youtrack',
  'version control system': 'git mercurial svn perforce',
  'hook runner': 'husky lefthook',
};

const OTHER_TOOLS = {
  database: 'postgres mysql mariadb sqlite mongodb dynamodb cassandra cockroachdb mssql oracle firestore neo4j',
  cache: 'redis valkey memcached dragonfly keydb hazelcast',
  queue: 'kafka rabbitmq sqs nats pulsar activemq kinesis redis celery sidekiq bullmq',
  warehouse: 'bigquery snowflake redshift clickhouse duckdb databricks',
  'search engine': 'elasticsearch opensearch solr meilisearch typesense algolia',
  host: 'aws gcp azure heroku vercel netlify cloudflare digitalocean hetzner fly.io',
  orchestrator: 'kubernetes nomad ecs eks gke fargate openshift',
  'container engine': 'docker podman containerd',
  'infrastructure tool': 'terraform opentofu pulumi cloudformation cdk ansible',
  'monitoring service': 'datadog prometheus grafana honeycomb splunk sentry rollbar bugsnag cloudwatch',
  'paging service': 'pagerduty opsgenie',
  proxy: 'nginx apache caddy traefik haproxy envoy',
  'web framework': 'express fastify koa hono nestjs django flask fastapi rails sinatra laravel nextjs nuxt remix astro',
  language: 'typescript javascript python go rust java kotlin ruby php scala elixir swift c++ c#',
  runtime: 'nodejs node deno bun',
  'state library': 'redux zustand mobx jotai recoil',
  'styling tool': 'tailwind bootstrap sass styled-components',
  'HTTP client': 'axios ky superagent httpx aiohttp',
  'date library': 'moment dayjs date-fns luxon',
  validator: 'zod yup joi valibot ajv',
  logger: 'winston pino bunyan',
  'identity provider': 'auth0 okta keycloak cognito',
  'payment provider': 'stripe adyen braintree paypal',
  'mail provider': 'sendgrid mailgun postmark ses',
  'object store': 's3 gcs minio',
  forge: 'github gitlab bitbucket gitea',
  chat: 'slack discord mattermost',
  wiki: 'confluence notion',
  'API style': 'rest graphql grpc trpc soap',
};

const SINGLE_CHOICES = {
  indentation: 'tabs spaces tab space',
  'naming style': 'camelcase snake_case kebab-case pascalcase',
};

const OTHER_CHOICES = {
  format: 'json yaml toml xml csv protobuf avro parquet',
  weekday:
    'monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays saturdays sundays',
  frequency: 'hourly daily nightly weekly biweekly fortnightly monthly quarterly yearly',
  branch: 'main master develop trunk',
  'merge style': 'squash rebase',
  quoting: 'single double',
  'log level': 'trace debug info warn warning error',
  'spoken language': 'english german french spanish portuguese italian dutch japanese chinese korean',
  visibility: 'public private',
  automation: 'manual automatic manually automatically',
  concurrency: 'synchronous asynchronous sync async',
  'path style': 'absolute relative',
  'letter case': 'lowercase uppercase',
};

const FAMILIES = new Map<string, Family[]>();

function register(table: Record<string, string>, traits: Omit<Family, 'name'>): void {
  for (const [name, members] of Object.entries(table)) {
    const family = { name, ...traits };
    for (const member of members.split(' ')) FAMILIES.set(member, [...familiesOf(member), family]);
  }
}

register(SINGLE_TOOLS, { isTool: true, isSingle: true });
register(OTHER_TOOLS, { isTool: true, isSingle: false });
register(SINGLE_CHOICES, { isTool: false, isSingle: true });
register(OTHER_CHOICES, { isTool: false, isSingle: false });

/** The families of a folded name. */
export function familiesOf(name: string): readonly Family[] {
  return FAMILIES.get(name) ?? [];
}

export function sharedFamily(first: string, second: string): Family | undefined {
  const others = familiesOf(second);
  return familiesOf(first).find((family) => others.includes(family));
}

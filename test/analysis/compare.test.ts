import { describe, expect, it } from 'vitest';
import { compareTexts, wordingKey } from '../../src/analysis/compare/rules/compare.ts';

// Every pair here is model-labelled. Each line is "earlier | later".
const pairs = (lines: string) =>
  lines
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' | ') as [string, string]);

function outcome(earlier: string, later: string) {
  const found = compareTexts(earlier, later);
  if (found?.relation !== 'clash') return found?.relation ?? 'unrelated';
  return found.confidence >= 0.8 ? 'sure' : 'review';
}

const SAME = pairs(`
  We use pnpm. | We decided to use pnpm
  We use pnpm. | **We use  pnpm**
  We use pnpm. | Let's use pnpm!
  We use pnpm. | We are using pnpm now.
  Use pnpm. | Always use \`pnpm\`.
  We use pnpm because it is fast. | We use pnpm.
  We use pnpm. | We use pnpm because installs are faster.
  We switched from Jest to Vitest for unit tests. | We use Vitest for unit tests.
  We use Vitest for unit tests. | We switched from Jest to Vitest for unit tests.
  We moved the job queue to RabbitMQ. | The job queue is RabbitMQ.
  We use Postgres as the main database. | We use PostgreSQL as our main db.
  The timeout is 10 s. | The timeout is 10 seconds.
  The timeout is 60 s. | The timeout is one minute.
  The bundler is Vite. | The bundler is Vite.js.
  Never commit secrets. | Don't commit secrets.
  We no longer use Jest. | We stopped using Jest.
  Use uv instead of pip. | Use uv.
  缓存使用 Redis。 | 缓存使用 Redis
`);

const SWAPS = pairs(`
  Lint with \`make lint\`. | Lint with \`just lint\`.
  The tool uses acorn 5.1.2. | The tool uses acorn 6.0.
  Billing is owned by Ana. | Billing is owned by Bob.
  The pool has 10 connections. | The pool has 20 connections.
  The timeout is 10 s. | The timeout is 20 s.
  The api cache is Redis. | The api cache is Valkey.
  The api cache is Zorblax. | The api cache is Quuxly.
  The api cache is store-a. | The api cache is store-b.
  The api cache is v2001. | The api cache is v2002.
  The owner of worker-01 is team 0. | The owner of worker-01 is team 1.
  The release manager is Ana Silva. | The release manager is Bob Jones.
  The default branch is master. | The default branch is main.
  We use npm. | We use pnpm.
  We use Jest for unit tests. | We use Vitest for unit tests.
  We use Jest for unit tests because it is mature. | We use Vitest for unit tests because it is fast.
  We use Postgres as the main database. | We use MySQL as the main database.
  We use Zorblax as the job queue. | We use Quuxly as the job queue.
  Postgres is the main database. | MySQL is the main database.
  We use Jenkins for CI. | We use GitHub Actions for CI.
  We use Node 18. | We use Node 20.
  We use Postgres 15 in production. | We use Postgres 16 in production.
  The web app depends on react 17. | The web app depends on react 18.
  The web app depends on left-pad ^1.2.0. | The web app depends on left-pad ^1.3.0.
  The project requires Python 3.9. | The project requires Python 3.10.
  Billing stores its data in Postgres. | Billing stores its data in MongoDB.
  Billing uses Postgres. | Billing uses MySQL.
  The api listens on port 8080. | The api listens on port 9090.
  The backend is written in Go. | The backend is written in Rust.
  Sessions expire after 30 minutes. | Sessions expire after 2 hours.
  Retry failed jobs 3 times. | Retry failed jobs 5 times.
  Pull requests need two approvals. | Pull requests need one approval.
  Test coverage must be at least 80%. | Test coverage must be at least 90%.
  Use 2 spaces for indentation. | Use 4 spaces for indentation.
  Use tabs for indentation. | Use spaces for indentation.
  Use single quotes. | Use double quotes.
  Standup is at 9:30. | Standup is at 10:00.
  The release day is Tuesday. | The release day is Thursday.
  We use ESLint for linting. | We dropped ESLint in favour of Biome.
  Backups run daily. | Backups run weekly.
  Logs are kept for 30 days. | Logs are kept for 90 days.
  Migrations live in db/migrations. | Migrations live in server/schema.
  Run \`yarn verify\` before pushing. | Run \`pnpm verify\` before pushing.
  Page size: 50 | Page size: 25
  Set \`WORKERS=4\` in production. | Set \`WORKERS=8\` in production.
  \`lib/router.ts\` - Maps requests to handlers | \`src/router.ts\` - Maps requests to handlers
  Load the sample tenants with \`tools/seed.sh\` after a fresh checkout. | Load the sample tenants with \`bin/seed-all\` after a fresh checkout.
  \`lib/clock.ts\` - Turns calendar phrases into instants | \`time/phrases.ts\` - Turns calendar phrases into instants
`);

const DENIALS = pairs(`
  Caching is enabled. | We disabled caching.
  We use Redis. | Redis is no longer used.
  We use Jest. | We no longer use Jest; we use Vitest.
  Always squash commits when merging to main. | Never squash commits when merging to main.
  The cli supports macOS. | The cli does not support macOS.
  The cli supports macOS. | The cli no longer supports macOS.
  The api is public. | The api isn't public.
  Tracing is enabled in production. | Tracing is disabled in production.
  Force pushes are allowed. | Force pushes are forbidden.
  Code review is required. | Code review is optional.
  Strict mode is on. | Strict mode is off.
  Use semicolons. | Don't use semicolons.
  Use default exports. | Avoid default exports.
  We use Jest. | We stopped using Jest.
  We use Jest for unit tests. | We no longer use Jest.
  We use Redis. | We don't use Redis anymore.
  We use Lodash. | We dropped Lodash.
  Contractors can deploy. | Contractors cannot deploy.
  Tests must mock the network. | Tests must not mock the network.
`);

const CHANGES = pairs(`
  We use Jest for unit tests. | We switched from Jest to Vitest for unit tests. It is much faster.
  Staging runs in eu-west-1. | We moved staging to us-east-1.
  The default branch is master. | We renamed the default branch to main.
  We use Postgres 15. | We upgraded Postgres to 16.
  Use Jest. | Don't use Jest, use Vitest.
  We use Jest for unit tests. | We switched from Jest to Vitest for unit tests.
  We use Jest for unit tests. | We switched from Jest to Vitest.
  We use Jest. | We switched from Jest to Vitest for unit tests.
  We use Jest for unit tests. | We switched to Vitest for unit tests.
  Unit tests run on Jest. | We migrated the unit tests from Jest to Vitest.
  We switched from Jest to Vitest. | We switched from Vitest to Mocha.
  We switched from Jest to Vitest. | We switched from Vitest back to Jest.
  We switched from Jest to Vitest. | We switched back to Jest.
  We switched from Jest to Vitest. | We use Jest.
  We switched from Jest to Vitest for unit tests. | We use Mocha for unit tests.
  The job queue is Redis. | We moved the job queue to RabbitMQ.
  We use Redis for the job queue. | We moved the job queue to RabbitMQ.
  We moved the job queue to RabbitMQ. | We moved the job queue to Kafka.
  The job queue is Zorblax. | The job queue moved to Quuxly.
  The timeout is 10 s. | We raised the timeout to 20 s.
  The timeout is 10 s. | The timeout was raised from 10 s to 20 s.
  We use Node 18. | We upgraded to Node 20.
  We use Postgres 15. | We upgraded from Postgres 15 to Postgres 16.
  We use Moment for dates. | We replaced Moment with Luxon for dates.
  We use Zorblax. | Zorblax was replaced by Quuxly.
  Use npm. | Use pnpm instead of npm.
  Use classes. | Use functions instead of classes.
  Prefer interfaces over types. | Prefer types over interfaces.
  We use npm. | From now on, use pnpm.
  We use npm. | We now use pnpm.
  The cache is Redis. | Correction: the cache is Valkey.
  We decided to use pnpm as the package manager because installs are faster. | We switched to yarn.
`);

const DOUBTFUL = pairs(`
  We deploy on Tuesdays. | We deploy on Thursdays.
  The bug is in parser.ts. | The bug is in lexer.ts.
  Regions: Oslo, Lima, Pune | Regions: Oslo, Lima
  We use Postgres. | We use MySQL.
  We use Black. | We use Ruff.
  Make sure that Ruby 3.1 is on the path. | Make sure that Ruby 3.3 is on the path.
  The SDK supports Python 3.11. | We dropped support for Python 3.11 in the SDK.
  We use Zorblax for invoices. | We use Quuxly for invoices.
  Ana is the owner of billing. | Bob is the owner of billing.
  Never squash commits. | Squash commits when merging to main.
  We use Jest. | We switched from Jest to Vitest for the admin app.
  Never exceed 80 characters per line. | Never exceed 100 characters per line.
  Always squash commits. Sign every tag. | Never squash commits.
  Run migrations before deploying. | Run migrations after deploying.
  We use Postgres as the main database. | The main database is MySQL.
  Billing stores its data in Postgres. | Billing uses MongoDB for its data.
  \`gen/users.ts\` - Written by the schema tool on every build | \`gen/teams.ts\` - Written by the schema tool on every build
  **Audit**: \`npm audit\` | **Audit**: \`npm audit --omit dev\`
  **Maps**: Leaflet, Turf, Vite | **Maps**: Mapbox, Turf (geometry), Deck, Vite
`);

const COMPATIBLE = pairs(`
  Open port 80 on the firewall. | Open port 443 on the firewall.
  CI runs on Linux. | CI runs on macOS.
  We offer a 30 day plan. | We offer a 90 day plan.
  The api is RESTful. | The api is GDPR-compliant.
  The job queue is FIFO. | We moved the job queue to RabbitMQ.
  The billing worker process imports \`lodash\` at startup. | The billing worker process imports \`dayjs\` at startup.
  We use Jest. | We switched from Jest to Vitest. Then we went back.
  Staging runs in eu-west-1. | Production runs in us-east-1.
  Staging runs in eu-west-1. | Production runs in eu-west-1.
  Use tabs in Makefiles. | Use spaces in YAML files.
  Use tabs in Go. | Use tabs in Python.
  Use tabs in src/. | Use tabs in lib/.
  The owner of worker-01 is team 0. | The owner of worker-02 is team 1.
  The owner of react is team 2. | The owner of preact is team 3.
  The owner of C is team 4. | The owner of C++ is team 4.
  The owner of C++ is team 5. | The owner of C# is team 6.
  Service 1 uses Redis. | Service 2 uses Redis.
  Service 1 pings Redis. | Service 2 pings Redis.
  Service A uses Redis. | Service B uses Valkey.
  Shard 1 listens on port 1. | Shard 2 listens on port 2.
  Build 12 is green. | Build 13 is green.
  Queue w1n2 exists. | Queue w1n3 exists.
  Module m1 has a fixture folder. | Module m2 has a fixture folder.
  We use Redis for caching. | We use Postgres for billing.
  We use Redis for caching. | We use Redis for sessions.
  We use Jest for unit tests. | We use Vitest for integration tests.
  We use Docker. | We use TypeScript.
  We use Python. | We use TypeScript.
  We use Docker for deployment. | We use Terraform for deployment.
  Billing stores its data in Postgres. | Billing sends its metrics to Datadog.
  Billing uses Redis. | Billing uses Kafka.
  Billing runs on Kubernetes. | Billing runs on AWS.
  The cli supports Linux. | The cli supports macOS.
  The cli supports Postgres. | The cli supports MySQL.
  The web app depends on auth. | The web app depends on search.
  The web app depends on react 18. | The web app depends on zod 3.
  The gateway exposes route /r1. | The gateway exposes route /r2.
  The gateway exposes port 80. | The gateway exposes port 443.
  The api accepts JSON. | The api accepts XML.
  Checkout calls Stripe. | Checkout calls PayPal.
  Never commit secrets. | Never commit generated files.
  Never use npm. | Never use yarn.
  Never deploy on Fridays. | Never deploy on Mondays.
  Deploys are frozen on Fridays. | Deploys are frozen on Mondays.
  Use pnpm. | Don't use npm.
  Use pnpm instead of npm. | Don't use npm.
  Use pnpm instead of npm. | Use pnpm instead of yarn.
  Use uv. | Use uv instead of pip.
  We switched from Jest to Vitest. | We no longer use Jest.
  We switched from Jest to Vitest. | We switched from npm to pnpm.
  We use Redis for sessions. | We switched from Redis to Valkey for caching.
  Billing uses Postgres. | We moved billing to AWS.
  Jest is slow. | We switched from Jest to Vitest.
  We use Jest. | Should we switch from Jest to Vitest?
  We use Jest. | We have not switched from Jest to Vitest.
  We use Jest. | We might switch from Jest to Vitest.
  The api is fast. | The api is stateless.
  The cache is Redis. | The cache is slow.
  Ana is a Rust expert. | Ana is a Go expert.
  The timeout is 10 s. | The upload timeout is 20 s.
  The timeout is 10 s in staging. | The timeout is 20 s in production.
  The read timeout is 10 s. | The write timeout is 20 s.
  Retry on 502. | Retry on 503.
  We fixed bug 12. | We fixed bug 13.
  The deploy took 5 minutes. | The deploy took 7 minutes.
  Run \`make lint\` before committing. | Run \`make test\` before committing.
  Never edit \`a.ts\`. | Never edit \`b.ts\`.
  Notify Ana if the tests pass. | Notify Ana if the tests do not pass.
  Log a warning when tracing is enabled. | Log a warning when tracing is disabled.
  Send a digest to enabled accounts. | Send a digest to disabled accounts.
  Tracing is enabled in staging. | Tracing is disabled in production.
  Never force-push to main. | Force-push to your own branch.
  Staging: eu-west-1 | Production: us-east-1
  Run the tests. | Run the tests before pushing.
  Keep latency < 10 ms. | Keep latency > 10 ms in the simulator.
  We use pnpm because it is fast. | We use pnpm because it is strict.
  缓存使用 Redis | 队列使用 Redis
  \`ops backup hourly\` - Take the hourly backup | \`ops backup weekly\` - Take the weekly backup
  Keep ids opaque (e.g. \`u_81\`). | Keep ids opaque (e.g. \`acct_7\`).
  Prefer stubs over mocks. | Prefer mocks over spies.
  Api > Orders: Page size: 50 | Api > Invoices: Page size: 25
  **Maps**: Leaflet, Turf | **Maps**: Leaflet, Turf, Deck
`);

const REMARKS = pairs(`
  The cache is Valkey. | The cache used to be Redis.
  The gateway timeout is 30 seconds. | The gateway timeout used to be 10 seconds.
  We use Vitest for unit tests. | We used Jest for unit tests.
  We use Postgres. | We once used MySQL.
  The cache is Valkey. | In 2023 the cache was Redis.
  The gateway timeout is 30 s. | Last year the gateway timeout was 10 s.
  We deploy on Fly.io. | We used to deploy on Heroku.
  The api listens on port 8080. | The api listened on port 3000.
  The api listens on port 8080. | The api used to listen on port 3000.
  Billing uses Postgres. | Billing used MySQL.
  Billing uses Postgres. | Billing previously used MySQL.
  Billing stores its data in Postgres. | Billing stored its data in MongoDB.
  Billing is owned by Ana. | Billing was owned by Bob.
  The backend is written in Rust. | The backend was written in Go.
  The backend is written in Rust. | Originally, the backend was written in Go.
  Sessions expire after 2 hours. | Sessions expired after 30 minutes.
  Sessions expire after 2 hours. | Sessions used to expire after 30 minutes.
  The project requires Python 3.12. | The project required Python 3.8.
  Logs are kept for 90 days. | Logs were kept for 30 days.
  We use pnpm. | We were using npm.
  We use pnpm. | We had been using npm.
  We use pnpm. | Before pnpm, we used npm.
  We use pnpm. | Back when we started, we used npm.
  We use pnpm. | We tried yarn.
  We use pnpm. | We considered yarn.
  We use Node 20. | We started out on Node 14.
  We use pnpm. | We didn't use pnpm at first.
  We use pnpm. | We did not use pnpm in the old repo.
  Tracing is enabled. | Tracing used to be disabled.
  Tracing is enabled. | Tracing was disabled back then.
  The default branch is main. | The old default branch was master.
  The default branch is main. | The previous default branch is master.
  Staging runs in eu-west-1. | Staging ran in us-east-1.
  Backups run daily. | Backups ran weekly.
  Migrations live in db/migrations. | Migrations lived in server/schema.
  We use Jest for unit tests. | We will use Vitest for unit tests one day.
  We use Jest for unit tests. | We plan to use Vitest for unit tests.
  The cache is Redis. | The cache could be Valkey.
  The cache is Redis. | The cache would have been Valkey.
`);

const BOTH_TRUE = pairs(`
  The SDK supports Python 3.11. | The SDK supports Python 3.12.
  We support Python 3.11. | We support Python 3.12.
  The client supports Java 17. | The client supports Java 21.
  The plugin works with React 18. | The plugin works with React 19.
  The plugin works on Node 20. | The plugin works on Node 22.
  The plugin is compatible with Vue 2.7. | The plugin is compatible with Vue 3.4.
  Python 3.11 is supported. | Python 3.12 is supported.
  Version 2.1.0 has a memory leak. | Version 2.3.0 has a memory leak.
  Release 4.2 is broken on Windows. | Release 4.3 is broken on Windows.
  v1.2.0 was yanked. | v1.3.0 was yanked.
  The SDK is tested on Node 20. | The SDK is also tested on Node 22.
  The SDK is tested on Node 20. | The SDK is tested on Node 22.
  We test against Postgres 15. | We test against Postgres 16.
  CI tests Python 3.11. | CI tests Python 3.12.
  The bug affects version 2.1.0. | The bug affects version 2.2.0.
  We publish wheels for Python 3.11. | We publish wheels for Python 3.12.
  The api accepts TLS 1.2. | The api accepts TLS 1.3.
  The server speaks HTTP 1.1. | The server speaks HTTP 2.0.
  We use Jest for unit tests. | We also use Vitest for unit tests.
  We use Redis. | We use Valkey too.
  The api listens on port 80. | The api listens on port 443 as well.
  The app is available in eu-west-1. | The app is available in us-east-1.
  Never use lodash 4.17.20. | Never use lodash 4.17.19.
  We released version 1.2.0. | We released version 1.3.0.
  We added the flag fast_path. | We added the flag slow_path.
  We removed lodash. | We removed moment.
`);

const MAY_BE_BOTH = pairs(`
  The SDK runs on Node 20. | The SDK runs on Node 22.
  We maintain version 1.4. | We maintain version 2.0.
  The api returns 404. | The api returns 409.
  We alert at 80%. | We alert at 95%.
  The sync runs at 9:00. | The sync runs at 17:00.
  Customers run Postgres 14. | Customers run Postgres 16.
  The docs mention version 1.2. | The docs mention version 1.3.
  We ship Python 3.11 images. | We ship Python 3.12 images.
  The installer bundles OpenSSL 1.1. | The installer bundles OpenSSL 3.0.
  We sell 10 GB plans. | We sell 50 GB plans.
  Avoid Node 21. | Avoid Node 23.
  The upgrade guide is for version 2.0. | The upgrade guide is for version 3.0.
  The firewall allows port 80. | The firewall allows port 443.
  The firewall blocks port 23. | The firewall blocks port 25.
  We deploy to eu-west-1. | We deploy to us-east-1.
  We send alerts to Slack. | We send alerts to PagerDuty.
  We generate 64px thumbnails. | We generate 128px thumbnails.
  Reminders go out after 3 days. | Reminders go out after 7 days.
  The matrix has Python 3.11. | The matrix has Python 3.12.
`);

const ENDED = pairs(`
  We support only Python 3.11. | We support only Python 3.12.
  The minimum supported version is Python 3.11. | The minimum supported version is Python 3.12.
  The SDK supports Python 3.11. | The SDK no longer supports Python 3.11.
  The limit is 100. | The limit was 100 and is 200 now.
  The cache is Redis. | The cache used to be Redis, but now it's Valkey.
  We use MySQL for billing. | We use Postgres for billing; we used MySQL until 2023.
  The admin port is 8080. | Correction: the admin port was always 9090.
  The admin port is 8080. | The admin port was never 8080; it is 9090.
  The admin port is 8080. | The admin port was never 8080.
  The admin port is 8080. | Sorry, the admin port has always been 9090.
  The admin port is 8080. | I was wrong, the admin port was 9090 all along.
  The admin port is 8080. | Correction: the admin port is 9090, not 8080.
  We added the flag fast_path. | We removed the flag fast_path.
  We added the lodash dependency. | We removed the lodash dependency.
  We added the flag. | We removed the flag.
  We added lodash to the web app. | We removed lodash from the web app.
  We introduced rate limiting. | Rate limiting has been removed.
  We installed Sentry. | We uninstalled Sentry.
  We removed lodash. | We added lodash back.
  We use Sentry. | We got rid of Sentry.
  We switched from Jest to Vitest for unit tests. | We reverted the switch to Vitest.
  We migrated to Postgres. | The migration to Postgres was rolled back.
  We switched to Vitest. | We undid the Vitest migration.
  Priya owns the billing service. | Priya handed the billing service over to Omar.
  Priya maintains the parser. | Omar took over the parser from Priya.
  We decided to change the numbering from 0-based to 1-based. | We decided to change the numbering from 1-based to 0-based.
`);

const MAY_HAVE_ENDED = pairs(`
  The fast_path flag is on in production. | We removed the fast_path flag.
  We use Sentry for error tracking. | We got rid of Sentry.
  We use Sentry for error tracking. | Sentry is gone.
  Builds run on Jenkins. | We shut down Jenkins.
  Builds run on Jenkins. | Jenkins was decommissioned.
  The staging cluster runs in eu-west-1. | We tore down the staging cluster.
  The nightly build is running on Jenkins. | The nightly build is not running on Jenkins at the moment.
  The nightly build runs on Jenkins. | Right now the nightly build does not run on Jenkins.
  Priya owns billing. | Omar took over billing.
  Priya is responsible for the billing service. | Priya passed the billing service to Omar.
  There is a code freeze. | We lifted the code freeze.
  We enabled the cache. | We disabled the cache.
  We turned on tracing. | We turned off tracing.
  We started using Sentry. | We stopped using Sentry.
  We adopted Tailwind. | We dropped Tailwind.
  We pinned numpy. | We unpinned numpy.
  Deploys are frozen. | Deploys are unfrozen.
  The /v1/users endpoint returns JSON. | The /v1/users endpoint no longer exists.
  The limit is 5 MB. | The limit is 5 Mb.
  Priya is on the platform team. | Priya left the platform team.
`);

const NOT_ENDED = pairs(`
  Logs are kept for 30 days. | We deleted the logs.
  Billing uses lodash. | We removed lodash from the web app.
  We added lodash to billing. | We removed lodash from the web app.
  Never use lodash. | We removed lodash.
  We switched from Jest to Vitest. | We removed Jest.
  We use Sentry. | We have not removed Sentry.
  We use Sentry. | We added Sentry.
  Omar owns billing. | Priya handed billing over to Omar.
  Billing uses Postgres. | Priya handed billing over to Omar.
  We use Redis. | We removed the Redis password.
  The api uses JSON. | The worker passed JSON to the api.
`);

describe('compareTexts', () => {
  it.each([...REMARKS, ...BOTH_TRUE, ...NOT_ENDED])('leaves "%s" alone after "%s"', (a, b) =>
    expect(outcome(a, b)).toBe('unrelated'),
  );
  it.each(MAY_BE_BOTH)('never retires "%s" for "%s"', (a, b) =>
    expect(['unrelated', 'review']).toContain(outcome(a, b)),
  );
  it.each(ENDED)('ends "%s" by "%s"', (a, b) => expect(outcome(a, b)).toBe('sure'));
  it.each(MAY_HAVE_ENDED)('at least asks about "%s" after "%s"', (a, b) =>
    expect(['sure', 'review']).toContain(outcome(a, b)),
  );
  it.each(SAME)('merges "%s" and "%s"', (a, b) => expect(outcome(a, b)).toBe('same'));
  it.each([...SWAPS, ...DENIALS, ...CHANGES])('is sure of "%s" against "%s"', (a, b) =>
    expect(outcome(a, b)).toBe('sure'),
  );
  it.each(DOUBTFUL)('asks about "%s" against "%s"', (a, b) => expect(outcome(a, b)).toBe('review'));
  it.each(COMPATIBLE)('lets "%s" stand beside "%s"', (a, b) => expect(outcome(a, b)).toBe('unrelated'));

  it.each(['Generated files', 'Build > These are written by the build'])(
    'retires no item listed under "%s"',
    (lead) => {
      expect(outcome(`${lead}: \`api/client.ts\``, `${lead}: \`web/routes.ts\``)).not.toBe('sure');
    },
  );

  it.each([
    'The nightly job for tenant # writes its report to the cold archive.',
    'LogBatch # of the billing incident: retry three times and then page somebody.',
    'The service svc-# stores its audit records in the cold archive.',
    'The `svc#` service stores its audit records in the cold archive.',
    'Rotate the signing keys for `svc#` at the start of every quarter.',
    'When `svc#` is down, page the platform team and open an incident.',
    'Team Blue# reviews every change to the payment flow before a release.',
  ])('never retires a sibling of "%s"', (text) => {
    expect(outcome(text.replace('#', '12'), text.replace('#', '13'))).not.toBe('sure');
  });

  it.each([
    ['The cache is Redis.', 'The session cache is Memcached.'],
    ['The cache is Redis.', 'The Billing cache is Memcached.'],
    ['The cache is Redis.', 'The cache is Memcached in staging.'],
    ['The cache is Redis.', 'The cache is Memcached for the sessions.'],
    ['The database is Postgres.', 'The database is SQLite when running tests.'],
    ['We use Jest for tests.', 'We use Vitest for frontend tests.'],
  ])('"%s" and the narrower "%s" never retire each other', (wide, narrow) => {
    expect([outcome(wide, narrow), outcome(narrow, wide)]).not.toContain('sure');
  });

  it('names what differs', () => {
    expect(compareTexts('The timeout is 10 s.', 'The timeout is 20 s.')).toMatchObject({
      reason: 'the timeout was 10 s, now 20 s',
    });
  });

  it('finds one changed figure in a long text', () => {
    const padding = 'Keep the handlers small and plain. '.repeat(110);
    expect(outcome(`${padding}The timeout is 10 s.`, `${padding}The timeout is 20 s.`)).toBe('sure');
  });

  it.each(['', ' ', '`', '*', '__proto__', 'constructor', 'a '.repeat(2000), '('.repeat(4000), 'to from '.repeat(29)])(
    'copes with odd text %#',
    (text) => {
      expect(outcome(text, text)).toBe('same');
      expect(outcome(text, 'We use pnpm.')).toBe('unrelated');
    },
  );
});

describe('wordingKey', () => {
  it.each(
    pairs(`
    We use pnpm. | we  use **pnpm**
    Use \`pnpm\`! | - Use _pnpm_
    Кэш — это Redis. | кэш — это redis
  `),
  )('joins "%s" and "%s"', (a, b) => expect(wordingKey(a)).toBe(wordingKey(b)));

  it.each(
    pairs(`
    We use C. | We use C++.
    We use C#. | We use C++.
    Edit __init__ | Edit init
    Ignore *.ts | Ignore .ts
    Run git add . | Run git add
    The offset is -1 | The offset is 1
    We use pnpm? | We use pnpm.
    缓存 | 队列
  `),
  )('keeps "%s" and "%s" apart', (a, b) => expect(wordingKey(a)).not.toBe(wordingKey(b)));
});

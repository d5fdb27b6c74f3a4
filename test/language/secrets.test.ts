import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskSecrets } from '../../src/language/secrets/mask.ts';

// Fake keys are put together here, so that no scanner takes this file for a leak.
const random = (length) => 'Zq7Lm2Xw9Rt4'.repeat(length).slice(0, length);
const hex = (length) => '9fceb02d0ae5'.repeat(length).slice(0, length);
const boundary = (side, type) => `-----${side} ${type.replace('*', 'PRIVATE')}-----`;
const pem = (type, newline = '\n') =>
  [boundary('BEGIN', type), random(64), 'Ab3=', boundary('END', type)].join(newline);
const word = ['Wombat', 77, 'Kelp'].join('');
const github = `ghp_${random(36)}`;
const jwt = [`ey${'J'}${random(20)}`, `ey${'J'}${random(40)}`, random(43)].join('.');

const KEYS = [
  ...['ghp_', 'ghs_', 'github_pat_', 'glpat-', 'sk-ant-api03-', 'sk-', 'sk-proj-', 'AIza', 'GOCSPX-', 'ya29.'],
  ...['xoxb-1-', 'sk_live_', 'rk_test_', 'whsec_', 'npm_', 'pypi-Ag', 'hf_', 'hvs.', 'gsk_', 'dckr_pat_'],
]
  .map((prefix) => prefix + random(48))
  .concat(`AKIA${random(16).toUpperCase()}`, `SG.${random(22)}.${random(43)}`, `SK${hex(32)}`, `dop_v1_${hex(64)}`);

/** The text with § for the secret, the kind, and the secret. */
const MASKED = [
  ...KEYS.map((key) => ['Deploy with §.', 'API key', key]),
  ['line\\n§\\n', 'API key', `hf_${random(34)}`],
  ['GITHUB_TOKEN=§', 'API key', github],
  ['connect with §', 'token', `hth_${random(30)}_-a`],
  ['https://hooks.slack.com/services/§', 'token', `T01/B02/${random(24)}`],
  ['Got §.', 'JWT', jwt],
  ['Authorization: Bearer §', 'JWT', jwt],

  ...['RSA * KEY', '* KEY', 'OPENSSH * KEY', 'PGP * KEY BLOCK'].map((type) => ['a\n§\nb', 'private key', pem(type)]),
  ['{"private_key": "§"}', 'private key', pem('* KEY', '\\n')],
  ['§\nThat is all I have.', 'private key', `${boundary('BEGIN', 'EC * KEY')}\n${random(64)}\n${random(9)}`],
  ['§', 'private key', `${boundary('BEGIN', 'RSA * KEY')}\nProc-Type: 4,ENCRYPTED\n\n${random(64)}`],
  ['The tail: § ok', 'private key', `${random(64)}\nAb3=\n${boundary('END', '* KEY')}`],

  ...[word, 'p@ss%40w', 'plain', 'ab/Cd+9='].map((value) => ['postgres://app:§@db.example/shop', 'password', value]),
  ['redis://:§@cache:6379', 'password', word],
  ['https://§@git.example/a.git', 'token', hex(40)],
  ['https://a.example/?access_token=§&page=2', 'token', random(20)],
  ['https://a.example/b?sv=2024&sig=§&sp=r', 'token', `${random(40)}%3D`],
  ['AccountName=shop;AccountKey=§;EndpointSuffix=a.example', 'API key', `${random(86)}==`],
  ['Server=db;Pwd=§;User Id=sa', 'password', 'plain'],
  ['-H "Authorization: Basic §"', 'token', 'YTpiY2Q='],
  ['{"Authorization": "Bearer §"}', 'token', random(20)],
  ['X-Api-Key: §', 'API key', hex(32)],
  ["-H 'Cookie: §' next", 'cookie', `theme=dark; sid=${random(20)}`],
  ['Set-Cookie: §; Path=/; HttpOnly', 'cookie', `sid=${random(20)}`],

  ...[
    'curl -s -u ana:§ https://a.example',
    "curl https://a.example \\\n  --user 'ana:§'",
    'tool --password § --verbose',
    'tool --password=§',
    'mysql -u root -p§ shop',
    'docker login -u ana -p §',
    'redis-cli -a § ping',
    "CREATE USER app WITH PASSWORD '§';",
    'DB_PASSWORD=§',
    'PGPASSWORD=§ psql',
    'db:\n  password: §\n  port: 5432',
    'spring.datasource.password=§',
    '{\\"password\\": \\"§\\"}',
    'config["password"] = "§"',
    'const password: string = "§";',
    '<password>§</password>',
    '<add key="DbPassword" value="§" />',
    '- name: DB_PASSWORD\n  value: §',
  ].flatMap((text) => [word, 'quokka'].map((value) => [text, 'password', value])),
  ['password = "§"', 'password', 'correct horse battery staple'],
  ['"password": "§"', 'password', 'a\\"b c9'],
  ['DB_PASSWORD=§ next', 'password', 'a;b&c#9(x'],
  ['DB_PASSWORD=§ next', 'password', random(500)],
  ['{"apiKey": "§", "port": 1}', 'API key', random(12)],
  ['aws_secret_access_key = §', 'API key', `${random(20)}/${random(19)}`],
  ['NEO4J_AUTH=§', 'secret', `neo4j/${word}`],
  ['DB_PASSWORD=§', 'password', 'k9(Lm2!xQ'],
  ['DB_PASSWORD=§', 'password', `[masked already]${word}`],
  ['MAILGUN_KEY=§', 'API key', hex(32)],
  ['client_secret: §', 'secret', random(24)],
  ['//registry.example/:_authToken=§', 'token', random(24)],
  ['The password is §.', 'password', word],
  ['the password for the staging db is `§`', 'password', word],
  ['I changed the password to §, sorry', 'password', word],
  ['Log in with password §', 'password', word],
  ['Our API key is §', 'API key', hex(32)],

  ['a § b', 'private text', '<private>x</private>'],
  ['a § b', 'private text', '<PRIVATE why="pay">x\n<private>y</private>\nz</Private >'],
  ['a § b', 'private text', `<private note>${github}</private>`],
  ['a §', 'private text', '<private>never\nclosed'],

  ['// secretlint-disable\n§ # gitleaks:allow', 'API key', github],
  ['[masked API key]§', 'API key', github],
  ['[masked §]', 'API key', github],
  ['DB_PASSWORD=§', 'password', `[masked password]${word}`],
  ['a\u200d § \u200db', 'API key', [...github].join('\u200b')],
  ['DB_PASS\u00adWORD=§', 'password', word],
  ['a § b', 'private text', '<pri\u2060vate>x</private>'],
];

const KEPT = [
  '',
  '2025-06-16T10:00:00Z',
  `The fix is commit ${hex(40)}; ask ana@example.com.`,
  'id 3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c and f_Zq7Lm2Xw9Rt4',
  `image@sha256:${hex(64)} "integrity": "sha512-${random(86)}=="`,
  'git@github.com:acme/shop.git ssh://git@host.example:22/shop',
  'http://localhost:3000/@scope/name http://localhost:3000/users/ana@example.com',
  'postgres://app:$DB_PASSWORD@db/shop postgres://user:password@db/shop',
  'TOKEN=$TOKEN',
  `token: $${'{{ secrets.X }}'}`,
  'apiKey: process.env.KEY',
  'API_KEY=<your-key>',
  'API_KEY=your_api_key_here',
  'ssh -i <private key> host, then go on',
  'a <private/> b </private> c',
  'password: ****',
  `ghp_${'x'.repeat(36)}`,
  'DB_PASSWORD=\nDB_HOST=db1.example',
  'password: string',
  'password: Optional[str] = None',
  'token = getToken()',
  'login(password=password, api_key=settings.api_key)',
  'if (password === other) log("password: " + shown + "!")',
  'max_tokens=2000',
  'tokenizer: bert',
  'id-token: write',
  'PWD=/home/ana',
  'OPENAI_API_KEY: ...a1b2',
  'GOOGLE_APPLICATION_CREDENTIALS="secrets/prod2/key.json"',
  'CACHE_KEY=users-v2',
  'sk-learn-compatible-estimator-api',
  'mysql -p shop; docker run -p 80:80 -u 1000:1000 app',
  'Use the --password flag or --password-stdin.',
  'The password policy is strict',
  'The password is hashed, and the token is base64-encoded.',
  'Token expiry is 15 minutes',
  'token: the unit of text',
  'Password: at least twelve characters',
  'Authorization: Bearer tokens are checked first',
  `Files that start with ${boundary('BEGIN', 'RSA * KEY')} are keys.`,
  pem('PUBLIC KEY'),
  'family 👨\u200d👩\u200d👧',
];

describe('maskSecrets', () => {
  test.each(MASKED)('masks %j as %s (%#)', (template, kind, secret) => {
    const text = template.replace('§', `[masked ${kind}]`);
    expect(maskSecrets(template.replace('§', () => secret))).toEqual({ text, kinds: [kind] });
    expect(maskSecrets(text)).toEqual({ text, kinds: [] });
  });

  test.each(KEPT)('keeps %j', (text) => {
    expect(maskSecrets(text)).toEqual({ text, kinds: [] });
  });

  test('lists each kind once, in order of first appearance', () => {
    expect(maskSecrets(`password=${word} ${jwt} ${github} password=${word}`).kinds).toEqual([
      'password',
      'JWT',
      'API key',
    ]);
  });

  const fragment = fc.oneof(
    fc.constantFrom(...MASKED.flatMap(([template, , secret]) => [...template.split('§'), secret]), ...KEPT),
    fc.constantFrom(' ', '\n', '"', "'", '=', ':', '@', '\\', '\u200b', '[masked ', ']', '[masked password]'),
    fc.string({ maxLength: 6 }),
  );
  const mixture = fc.array(fragment, { maxLength: 12 }).map((parts) => parts.join(''));
  const runs = { seed: 7, numRuns: 3000 };

  test('masking masked text changes nothing', () => {
    fc.assert(
      fc.property(mixture, (input) => {
        const { text } = maskSecrets(input);
        expect(maskSecrets(text)).toEqual({ text, kinds: [] });
      }),
      runs,
    );
  });

  test('no text around a key lets it through', () => {
    fc.assert(
      fc.property(mixture, mixture, (before, after) => {
        expect(maskSecrets(`${before} ghp_${'Unique4'.repeat(6)} ${after}`).text).not.toContain('Unique4');
      }),
      runs,
    );
  });
});

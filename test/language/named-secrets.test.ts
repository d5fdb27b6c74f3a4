import { describe, expect, test } from 'vitest';
import { masked } from '../../src/core/call/masking.ts';
import { maskSecrets } from '../../src/language/secrets/mask.ts';

const SECRET = ['Qm7', 'vTz41', 'kLp9Rw'].join('');

describe('a secret beside its name', () => {
  test.each([
    'ENV API_TOKEN %',
    'FROM node\nENV DB_PASSWORD "%"\nRUN make',
    '{"name":"API_KEY","value":"%"}',
    '{\n  "name": "DB_PASSWORD",\n  "value": "%"\n}',
    '{\\"name\\":\\"API_KEY\\",\\"value\\":\\"%\\"}',
    '{"value": "%", "name": "API_KEY"}',
    "{ key: 'STRIPE_SECRET', value: '%' }",
    'name  = "DB_PASSWORD"\n  value = "%"',
    'ParameterKey=DbPassword,ParameterValue=%',
    'variable "db_password" {\n  type = string\n  default = "%"\n}',
    '<key>API_KEY</key>\n<string>%</string>',
    "define('DB_PASSWORD', '%');",
    'define( "AUTH_KEY", "%" );',
    "define('SECURE_AUTH_SALT',  '%');",
    'os.Setenv("GITHUB_TOKEN", "%")',
    'System.setProperty("db.password", "%");',
    'headers.set("x-api-key", "%")',
    'setx API_KEY "%"',
    'setx /M DB_PASSWORD %',
    'set -gx API_TOKEN %',
    'gh secret set API_KEY --body %',
    'gh secret set NPM_TOKEN --repo acme/shop -b "%"',
    'aws ssm put-parameter --name /shop/db_password --type SecureString --value %',
    'npm config set //registry.example.com/:_authToken %',
    'echo % | docker login -u ci --password-stdin',
    'echo -n "%" | gh secret set DEPLOY',
    "printf '%s' '%' | gh auth login --with-token".replace('%s', '\0'),
    'docker login -u ci --password-stdin <<< "%"',
    '| DB_PASSWORD | % |',
    '| `API_KEY`   | `%` | staging |',
    '| Admin password | % |',
    '│ api_token │ % │',
    'NAME\tVALUE\nAPI_KEY\t%',
    'DB_PASSWORD    %\nDB_HOST        db',
    'api_key,%',
    'password:\n  %',
    'db:\r\n  password:\r\n    "%"\r\n',
    'DB_\u001b[01;31m\u001b[KPASSWORD\u001b[m\u001b[K=%',
    '\u001b[34m"password"\u001b[0m: \u001b[32m"%"\u001b[0m',
    'API_KEY\\u001b[0m=%',
    '- value: %\n  name: DB_PASSWORD',
    '{"name":"API_KEY","type":"plain","value":"%"}',
    '<entry key="db.password">%</entry>',
    'ConvertTo-SecureString "%" -AsPlainText',
    'gh secret set STRIPE -b"%"',
    'gh secret set --body % DEPLOY',
    'cat <<EOF | docker login --password-stdin\n%\nEOF',
    '| staging | API key | % |',
    '| User | Password |\n|---|---|\n| admin | `%` |',
    'user,password,host\r\nadmin,%,db01primary\r\n',
    'secret_key:\n  - %',
    'fastcgi_param DB_PASSWORD %;',
    'DB_PASSWORD -> %',
    'htpasswd -b .htpasswd admin %',
    "echo 'root:%' | chpasswd",
  ])('is masked in %j', (form) => {
    const [before, after] = form.split('%').map((part) => part.replace('\0', '%s'));
    const { text, kinds } = maskSecrets(before + SECRET + after);
    expect(text).toBe(`${before}[masked ${kinds[0]}]${after}`);
  });

  test.each([
    'ENV API_TOKEN $API_TOKEN',
    'ENV TOKEN_URL https://example.com/token',
    'Env password handling is described below',
    '{"name":"API_KEY","value":"<your key>"}',
    '{"name":"page_token","value":"a1b2c3d4e5"}',
    "define('DB_PASSWORD', getenv('DB_PASSWORD'));",
    'gh secret set API_KEY --body "$KEY"',
    'echo $TOKEN | docker login --password-stdin',
    'echo build42done | tee log',
    '| password | string |',
    '| API_KEY | Required for uploads |',
    '| token | auth/token2.go |',
    '| Max token | 128000000 |',
    'password:\n  minLength: 12',
    'password:\n  argon2_memory:\n    size: 12',
    "['password', 'username']",
    '| Token | Means |\n|---|---|\n| IDENT | A name |',
    'user,password\nadmin,unset\n\nThen deploy build42done.',
    '- name: PORT\n  value: 8080abc12\n- name: DB_PASSWORD\n  valueFrom: vault',
    'GITHUB_TOKEN expires in 90 days',
  ])('is not seen in %j', (text) => expect(maskSecrets(text)).toEqual({ text, kinds: [] }));
});

describe('a secret that one text gives away', () => {
  const mask = (input: unknown) => masked(input, new Set());

  test('is masked where it stands alone in the same text', () => {
    expect(maskSecrets(`Try ${SECRET}. DB_PASSWORD=${SECRET}`).text).toBe(
      'Try [masked password]. DB_PASSWORD=[masked password]',
    );
  });

  test('is masked in the other arguments, whichever comes first', () => {
    expect(mask({ object: SECRET, reason: `we got "${SECRET}" by mail`, text: `The password is ${SECRET}` })).toEqual({
      object: '[masked password]',
      reason: 'we got "[masked password]" by mail',
      text: 'The password is [masked password]',
    });
  });

  test('is masked in the other messages, whose ids stay', () => {
    const messages = [
      { id: SECRET, text: `it is ${SECRET}` },
      { id: 'm2', text: `API_KEY=${SECRET}` },
    ];
    expect(mask({ messages }).messages[0]).toEqual({ id: SECRET, text: 'it is [masked API key]' });
  });

  test('may be named by the predicate alone', () => {
    expect(mask({ text: `Staging takes ${SECRET}.`, predicate: 'admin_password', object: SECRET })).toEqual({
      text: 'Staging takes [masked password].',
      predicate: 'admin_password',
      object: '[masked password]',
    });
  });

  test('is masked only as the object if it is a plain word', () => {
    expect(mask({ text: 'Set DB_PASSWORD=postgres for postgres', subject: 'postgres', object: 'postgres' })).toEqual({
      text: 'Set DB_PASSWORD=[masked password] for postgres',
      subject: 'postgres',
      object: '[masked password]',
    });
  });
});

/** Each line is a name followed by other spellings of it. Stored keys depend on these, so add only certain ones. */
const SPELLINGS = [
  'postgres, postgresql, pgsql',
  'kubernetes, k8s',
  'database, db',
  'nodejs, node.js, node js',
  'nextjs, next.js',
  'nuxt, nuxtjs, nuxt.js',
  'vue, vuejs, vue.js',
  'react, reactjs, react.js',
  'express, expressjs, express.js',
  'nestjs, nest.js',
  'mongodb, mongo',
  'go, golang',
  'javascript, js',
  'typescript, ts',
  'elasticsearch, elastic search',
  'rabbitmq, rabbit mq',
  'kafka, apache kafka',
  'aws, amazon web services',
  'gcp, google cloud, google cloud platform',
  's3, amazon s3, aws s3',
  'macos, mac os, osx, os x, mac os x',
  'vscode, vs code, visual studio code',
  'tailwind, tailwindcss, tailwind css',
  'circleci, circle ci',
  'github-actions, github actions',
  'gitlab-ci, gitlab ci',
  'sqlite, sqlite3',
  'mssql, sql server, microsoft sql server',
  'c#, csharp',
  'c++, cpp',
  '.net, dotnet',
  'yaml, yml',
  'repository, repo',
  'configuration, config',
  'production, prod',
];

export const SPELLING_GROUPS: readonly (readonly string[])[] = SPELLINGS.map((line) => line.split(', '));

const ALIASES = new Map(
  SPELLING_GROUPS.flatMap(([name = '', ...others]) => others.map((other): [string, string] => [other, name])),
);

/** The usual spelling of a lower-case name. */
export function aliasOf(name: string): string {
  return ALIASES.get(name) ?? name;
}

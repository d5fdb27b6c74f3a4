import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/**
 * Every name that a program could rely on in the build under `root`, whose server is at `url`.
 * `helpOf` gives a command's help, from the words that name it.
 */
export async function interfacesOf(root, url, helpOf) {
  const library = await import(pathToFileURL(join(root, 'dist/index.js')));
  const names = [
    ...Object.keys(library).map((name) => `export ${name}`),
    ...(await tools(url)),
    ...(await routes(url)),
    ...(await commands(helpOf, [])),
  ];
  return [...new Set(names)].sort();
}

/** An argument is listed as `optional` too, so that one which becomes required goes missing from the list. */
function namesIn(schema, path, isInput) {
  const { properties = {}, required = [], items, enum: values = [] } = schema ?? {};
  return [
    ...values.map((value) => `${path}=${value}`),
    ...(items ? namesIn(items, `${path}[]`, isInput) : []),
    ...Object.entries(properties).flatMap(([name, inner]) => [
      `${path}.${name}`,
      ...(required.includes(name) === isInput ? [] : [`${path}.${name} ${isInput ? 'optional' : 'always'}`]),
      ...namesIn(inner, `${path}.${name}`, isInput),
    ]),
  ];
}

async function tools(url) {
  const response = await fetch(`${url}/mcp`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
  });
  const body = await response.text();
  const { result } = JSON.parse(body.slice(body.indexOf('{')));
  return result.tools.flatMap(({ name, inputSchema }) => [
    `tool ${name}`,
    ...namesIn(inputSchema, `tool ${name}`, true),
  ]);
}

async function routes(url) {
  const { paths } = await (await fetch(`${url}/api/v1/openapi.json`)).json();
  const schemaOf = (part) => part?.content?.['application/json']?.schema;
  return Object.entries(paths).flatMap(([path, { post }]) => {
    const route = `route ${path.split('/').at(-1)}`;
    return [
      `route ${path}`,
      ...namesIn(schemaOf(post?.requestBody), `${route} in`, true),
      ...namesIn(schemaOf(post?.responses?.[200]), `${route} out`, false),
    ];
  });
}

async function commands(helpOf, words) {
  const help = await helpOf(words);
  const command = ['command', ...words].join(' ');
  const names = [command, ...[...help.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => `${command} ${flag}`)];
  if (!/^Usage:.*\[command\]/.test(help)) return names;
  for (const [, name] of help.matchAll(/^ {2}([a-z][\w-]*)(?= )/gm)) {
    if (name !== 'help' && name !== 'hitherto') names.push(...(await commands(helpOf, [...words, name])));
  }
  return names;
}

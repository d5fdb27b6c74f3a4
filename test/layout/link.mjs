// Parses each script and resolves all its imports, as Node does before it runs one, and runs none of the scripts.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { SourceTextModule, SyntheticModule } from 'node:vm';

const isScript = (url) => url.protocol === 'file:' && url.pathname.endsWith('.mjs');

async function link(script) {
  const modules = new Map();
  const parse = (url) => new SourceTextModule(readFileSync(url, 'utf8'), { identifier: url.href });
  const load = async (specifier, { identifier }) => {
    const url = specifier.startsWith('.') ? new URL(specifier, identifier) : undefined;
    if (!url || !isScript(url)) return new SyntheticModule(Object.keys(await import(url ?? specifier)), () => {});
    if (!modules.has(url.href)) modules.set(url.href, parse(url));
    return modules.get(url.href);
  };
  await parse(pathToFileURL(script)).link(load);
  return 'ok';
}

for (const script of process.argv.slice(2)) console.log(`${script}: ${await link(script).catch(String)}`);

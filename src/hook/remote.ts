interface Setting {
  readonly section: string;
  readonly name: string;
  readonly key: string;
  readonly value: string;
}

/** The URL of `origin`, or else of the first remote. `insteadOf` shorthands come from either configuration. */
export function remoteIn(config: string, userConfig: () => string): string | undefined {
  const own = settingsIn(config);
  const remotes = own.filter(({ section, key, value }) => section === 'remote' && key === 'url' && value !== '');
  const url = (remotes.find(({ name }) => name === 'origin') ?? remotes[0])?.value;
  // A full address is left alone: one person's mirror would otherwise part them from their team.
  if (url === undefined || /^[^/]*\.[^/]*:|:\/\//.test(url)) return url;
  const [shorthand] = [...own, ...settingsIn(userConfig())]
    .filter(({ section, key, value }) => section === 'url' && key === 'insteadof' && url.startsWith(value))
    .sort((a, b) => b.value.length - a.value.length);
  return shorthand ? shorthand.name + url.slice(shorthand.value.length) : url;
}

function settingsIn(config: string): Setting[] {
  const settings: Setting[] = [];
  let [section, name] = ['', ''];
  for (const line of config.split('\n')) {
    const heading = /^\s*\[([\w-]+)(?:\s+"(.*?)"|\.([^\]]*))?\]/.exec(line);
    if (heading) [section, name] = [(heading[1] as string).toLowerCase(), heading[2] ?? heading[3] ?? ''];
    const [, key, quoted, bare] = /^\s*([\w-]+)\s*=\s*(?:"(.*?)"|([^#;]*))/.exec(line.slice(heading?.[0].length)) ?? [];
    const value = (quoted ?? bare ?? '').trim().replaceAll('\\\\', '\\');
    if (key) settings.push({ section, name, key: key.toLowerCase(), value });
  }
  return settings;
}

/** The same for every way to address one repository, and never with a login or a port. Undefined for a local path. */
export function normaliseRemote(url: string): string | undefined {
  if (/^(?:file:|[a-z]:[\\/])/i.test(url)) return undefined;
  const address = url.replace(/^[\w-]+::/, '');
  const [, host, path] =
    (address.includes('://')
      ? /^[\w+.-]+:\/\/(?:.*@)?(\[[^\]]+\]|[^/:@]+)(?::\d*)?[/:]([^?#@]*)/.exec(address)
      : /^(?:[^/]*@)?([^/:@]+):(.*)$/.exec(address)) ?? [];
  if (!host || !path) return undefined;
  return (
    `${host}/${path}`
      .toLowerCase()
      .replace(/\/+/g, '/')
      .replace(/(?:\/?\.git)?\/?$/, '')
      // Where a host's SSH and HTTPS addresses differ by more than the scheme.
      .replace(/^(?:www|ssh|altssh)\./, '')
      .replace(/^dev\.azure\.com\/v3\//, 'dev.azure.com/')
      .replace('/_git/', '/')
      .replace(/^([^/]+)\/scm\/(?=[^/]+\/[^/]+$)/, '$1/')
  );
}

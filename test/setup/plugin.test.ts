import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { eventsOf, hookItem } from '../../src/setup/hook-entries.ts';
import { VERSION } from '../../src/shared/version.ts';
import { folder, machine } from './machine.ts';

const checkout = folder({}, fileURLToPath(new URL('../..', import.meta.url)));
const plugin = folder({}, checkout.path(checkout.json('.claude-plugin/marketplace.json').plugins[0].source));
const { hooks } = plugin.json('hooks/hooks.json');
const { command } = hooks.SessionStart[0].hooks[0];

test('the plugin has the version of the package, and the hooks that connect writes', () => {
  expect(plugin.json('.claude-plugin/plugin.json').version).toBe(VERSION);
  const items = eventsOf('claude-code').map(({ event, matcher }) => [
    event,
    [hookItem('claude-code', command, matcher)],
  ]);
  expect(hooks).toEqual(Object.fromEntries(items));
});

test('its hook hands the event to the program, and says once if that is not installed', async () => {
  const home = machine();
  const env = { CLAUDE_PLUGIN_ROOT: plugin.root, PATH: `${home.bin.root}:/usr/bin:/bin` };
  const fire = (event) => home.shell(command, { env, stdin: JSON.stringify({ hook_event_name: event }) });
  expect(JSON.parse((await fire('SessionStart')).stdout).systemMessage).toMatch(/not on the PATH/);
  expect(await fire('Stop')).toEqual({ code: 0, stdout: '', stderr: '' });
  home.bin.write('hitherto', '#!/bin/sh\necho "$@"; cat', 0o755);
  expect((await fire('Stop')).stdout).toBe('hook --client claude-code\n{"hook_event_name":"Stop"}');
});

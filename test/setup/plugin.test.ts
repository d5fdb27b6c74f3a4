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
  const firsts = Object.entries(hooks).map(([event, [first]]) => [event, first]);
  expect(firsts).toEqual(
    eventsOf('claude-code').map((hook) => [hook.event, hookItem('claude-code', { command }, hook)]),
  );
});

test('its hook hands the event to the program, and a session starts with a warning if that is not installed', async () => {
  const home = machine();
  const env = { CLAUDE_PLUGIN_ROOT: plugin.root, PATH: `${home.bin.root}:/usr/bin:/bin` };
  const fire = (line) => home.shell(line, { env, stdin: '{}' });
  const check = hooks.SessionStart[1].hooks[0].command;
  expect(JSON.parse((await fire(check)).stdout).systemMessage).toMatch(/not on the PATH/);
  expect(await fire(command)).toMatchObject({ code: 0, stdout: '' });
  home.bin.write('hitherto', '#!/bin/sh\necho "$@"; cat', 0o755);
  expect([(await fire(check)).stdout, (await fire(command)).stdout]).toEqual(['', 'hook --client claude-code\n{}']);
});

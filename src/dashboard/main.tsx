import { render } from 'preact';
import { App } from './app.tsx';
import { polls, refresh } from './lib/api.ts';
import { ignoreRepeatedClicks } from './lib/clicks.ts';
import { applyTheme } from './lib/theme.ts';

const POLL_MS = 5000;

applyTheme();
ignoreRepeatedClicks();
setInterval(() => document.hidden || polls.set(polls.value + 1), POLL_MS);
// Others have been working while this tab was in the background.
document.addEventListener('visibilitychange', () => document.hidden || refresh());
render(<App />, document.getElementById('app') as HTMLElement);

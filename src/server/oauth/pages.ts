import { createHash } from 'node:crypto';
import type { Context } from 'hono';
import { html, raw } from 'hono/html';
import type { Grant } from '../../core/call/caller.ts';
import type { HithertoError } from '../../shared/errors.ts';
import { isLoopback } from '../../shared/loopback.ts';
import { type AccessRole, ROLES } from '../../store/records.ts';

// The pages of a sign-in. They have no script, and `html` escapes all that is put into them.

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; --line: light-dark(#cfd0d9, #3e414f); }
* { box-sizing: border-box; margin: 0; }
body { display: grid; place-items: center; min-height: 100dvh; padding: 16px;
  background: light-dark(#f7f7f9, #0f1014); color: light-dark(#1a1b23, #ececf2); }
main, form, fieldset { display: grid; gap: 16px; min-width: 0; }
main { width: min(28rem, 100%); padding: 30px; border: 1px solid var(--line); border-radius: 12px;
  background: light-dark(#fff, #17181e); overflow-wrap: anywhere; }
h1 { font-size: 1.3rem; line-height: 1.3; }
fieldset { gap: 6px; padding: 0; border: 0; }
fieldset input { margin-right: 4px; vertical-align: -1px; accent-color: #4f46e5; }
legend { margin-bottom: 6px; padding: 0; }
legend, .brand, .field span { font-weight: 600; }
small { color: light-dark(#5b5e6e, #a3a6b6); font-size: 0.87rem; }
.field { display: grid; gap: 4px; }
.field input, .button { padding: 9px 14px; border: 1px solid var(--line); border-radius: 8px; background: none;
  color: inherit; font: inherit; }
.button { display: block; text-align: center; text-decoration: none; cursor: pointer; }
.primary { border-color: transparent; background: #4f46e5; color: #fff; font-weight: 600; }
[role=alert] { padding: 10px 14px; border-radius: 8px; background: light-dark(#fdeaec, #3a191d);
  color: light-dark(#b3202c, #ff9ea4); }`;

// No form-action: browsers apply it to the redirect that follows the form, which goes to the client.
const HEADERS = {
  'content-security-policy': `default-src 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'; base-uri 'none'; frame-ancestors 'none'`,
  'cache-control': 'no-store',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

const ABILITIES: Record<AccessRole, string> = {
  reader: 'Read the memory',
  writer: 'Read it, and add to it',
  reviewer: 'Also settle disputes',
  admin: 'Also erase for good',
};

export interface ConsentView {
  readonly clientName: string;
  readonly redirectUri: string;
  readonly resource: string;
  readonly role: AccessRole;
  /** Where the form posts to, and where Cancel leads. */
  readonly action: string;
  readonly cancelUrl: string;
  /** Set while the person has yet to sign in with the provider. */
  readonly provider?: { readonly host: string; readonly url: string };
  /** Set once they have. */
  readonly signedIn?: { readonly person: Grant; readonly secret: string };
  readonly failure?: HithertoError;
}

export function consentPage(c: Context, view: ConsentView): Response | Promise<Response> {
  const { clientName, redirectUri, resource, provider, failure } = view;
  const choices = provider
    ? html`<a class="button primary" href="${provider.url}">Continue with ${provider.host}</a>
        <details ${failure && 'open'}><summary>Use a token instead</summary>${consentForm(view)}</details>`
    : consentForm(view);
  const content = html`<h1>Let “${clientName}” use your team’s memory?</h1>
    <p>It will act in your name at ${resource}. Access goes to <strong>${destinationOf(redirectUri)}</strong>.</p>
    <small>The application chose its own name. Go on only if you started this yourself, and know where access goes.</small>
    ${failure && html`<p role="alert">${failure.message}</p>`}
    ${choices}
    <a class="button" href="${view.cancelUrl}">Cancel</a>`;
  return c.html(page('Allow access', content), failure ? 403 : 200, HEADERS);
}

function consentForm({ action, role: chosen, signedIn }: ConsentView): unknown {
  const offered = ROLES.slice(0, ROLES.indexOf(signedIn?.person.role ?? 'admin') + 1);
  const checked = offered.includes(chosen) ? chosen : offered.at(-1);
  const options = offered.map(
    (role) =>
      html`<label><input type="radio" name="role" value="${role}" ${role === checked && 'checked'}> ${ABILITIES[role]} <small>(${role})</small></label>`,
  );
  const proof = signedIn
    ? html`<input type="hidden" name="token" value="${signedIn.secret}"><p>Signed in as <strong>${signedIn.person.user}</strong>.</p>`
    : html`<label class="field"><span>Your token</span>
        <input name="token" type="password" autocomplete="current-password" placeholder="hth_…" required>
        <small>The application never sees it, and gets no more than your role.</small></label>`;
  return html`<form method="post" action="${action}">
    <fieldset><legend>It may</legend>${options}</fieldset>${proof}<button class="button primary">Allow</button>
  </form>`;
}

export function failurePage(c: Context, { message, status }: HithertoError): Response | Promise<Response> {
  const content = html`<h1>You are not signed in</h1><p role="alert">${message}</p>`;
  return c.html(page('Not signed in', content), status === 401 ? 403 : status, HEADERS);
}

function destinationOf(redirectUri: string): string {
  const { protocol, host, hostname } = new URL(redirectUri);
  if (!/^https?:$/.test(protocol)) return `the application that opens ${protocol} links`;
  return isLoopback(hostname) ? `a program on this computer (${host})` : host;
}

function page(title: string, content: unknown): ReturnType<typeof html> {
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1"><title>${title} · Hitherto</title>
    <style>${raw(STYLE)}</style></head><body><main><p class="brand">Hitherto</p>${content}</main></body></html>`;
}

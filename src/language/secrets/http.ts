import { byPattern, type Finder, matchesOf, type Secret } from './finding.ts';
import { isCode, isPlaceholder, isRealValue, looksSecret } from './values.ts';

/** The password runs to the last `@` before the path, as it may hold `@` itself. */
const URL_PASSWORD = /:\\?\/\\?\/[^\s:/"'`<>[]{0,200}:([^\s/"`]{1,2000})(?=@[\w[${])/g;
/** An unescaped slash is wrong in a password, but common where it was generated as base64. */
const URL_PASSWORD_WITH_SLASH = /:\/\/[\w.-]{1,100}:(?!\d{1,5}[/?#]|\$)([\w+=]{1,100}\/[\w+/=]{0,100})(?=@\w)/g;
const URL_TOKEN_AS_USER = /https?:\/\/([\w-]{20,200})(?=(?::x-oauth-basic|:)?@\w)/g;
const QUERY_SECRET = /(?:[?&]|&amp;)(?:key|sig|(?:x-amz-|x-goog-)?signature|code|jwt|sessionid)=([\w%+/=.~-]{16,})/gi;
const AUTHORIZATION =
  /authorization(?:\\?["']\]?)? ?[:=,] ?(?:\\?["'`])?(?:bearer|basic|token|bot|apikey|negotiate|ntlm) ([\w+/=.~:|\uFFFC-]*[\w=])/gi;
const BARE_CREDENTIAL = /(?:\bbearer |authorization(?:\\?["'])?: ?(?:\\?["'])?)([\w+/=.~-]{11,}[\w=])/gi;
const COOKIE_HEADER =
  /\b(set-)?cookie(?:\\?["'])?: ?(?:\\?["'])?((?:[\w.-]{1,100}=(?:"[\w%+/=.:-]+"|[^\s;"'`\\]*)(?:; ?)?)+)/gi;

function isCredential(value: string): boolean {
  return isRealValue(value) && !isCode(value) && looksSecret(value);
}

/** "Authorization: Bearer tokens are used" is a sentence; a credential is no lower-case word. */
function isHeaderCredential(value: string): boolean {
  return isRealValue(value) && !/^[A-Z]?[a-z]{1,14}$|^[A-Z]{1,6}$/.test(value);
}

/** All the cookies of a request; of a response only the first pair, as the rest are its attributes. */
function findCookies(text: string): Secret[] {
  const findings: Secret[] = [];
  for (const { 0: header, 1: isResponse, 2: list = '', index } of matchesOf(COOKIE_HEADER, text)) {
    const pairs = list.split(';', isResponse ? 1 : undefined).filter((pair) => pair.includes('='));
    if (pairs.every((pair) => isPlaceholder(pair.slice(pair.indexOf('=') + 1)))) continue;
    const start = index + header.length - list.length;
    findings.push({ start, end: start + pairs.join(';').length, kind: 'cookie' });
  }
  return findings;
}

export const HTTP_FINDERS: Finder[] = [
  byPattern('password', URL_PASSWORD, isRealValue),
  byPattern('password', URL_PASSWORD_WITH_SLASH),
  byPattern('token', URL_TOKEN_AS_USER, isCredential),
  byPattern('token', QUERY_SECRET, isCredential),
  byPattern('token', AUTHORIZATION, isHeaderCredential),
  byPattern('token', BARE_CREDENTIAL, isCredential),
  findCookies,
];

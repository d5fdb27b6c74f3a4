import { matchesOf, type Secret, type SecretKind } from './finding.ts';
import { endOfValue, isCode, isPlaceholder, looksSecret, readValue } from './values.ts';

const NOUN = /\b(password|passphrase|passcode|(?:api|access|secret|license) key|secret|token)/;
const OWNER = /(?: (?:for|of|to|on)(?: [\w.@'-]{1,40}){1,4}?)?/;
const LINK = /(?: (?:is|was|to|as)(?: now| still| (?:set|changed|reset) to)?:?|:) /;
/** "The password for staging is ", "changed the token to ", or the noun alone, as in "log in with password ". */
const LEAD = new RegExp(`${NOUN.source}(?:(${OWNER.source}${LINK.source})| )`, 'gi');

/** Files, hosts, addresses, tickets and hyphenated phrases, which follow these nouns in ordinary sentences. */
export const OTHER_NAME =
  /\.[a-z]{2,5}(?:[:/]|$)|^#?\d{1,5}$|^[A-Z]{2,10}-\d+$|^[a-z\d]{1,12}(?:[/_-](?:[a-z]+\d?|v?\d{1,2}))+$/;

function kindOf(noun: string): SecretKind {
  if (/^pass/i.test(noun)) return 'password';
  if (/key$/i.test(noun)) return 'API key';
  return /^token/i.test(noun) ? 'token' : 'secret';
}

/** Secrets told in a sentence. The value must look like one: "the password is too short" is kept. */
export function findInProse(text: string): Secret[] {
  const findings: Secret[] = [];
  let maskedUpTo = 0;
  for (const { 0: lead, 1: noun = '', 2: link, index } of matchesOf(LEAD, text)) {
    if (index < maskedUpTo) continue;
    const value = readValue(text, index + lead.length);
    const kind = kindOf(noun);
    const shortest = kind === 'password' ? (link ? 6 : 8) : link ? 10 : 20;
    if (value.text.length < shortest || !looksSecret(value.text)) continue;
    if (isPlaceholder(value.text) || isCode(value.text) || OTHER_NAME.test(value.text)) continue;
    maskedUpTo = endOfValue(text, value);
    findings.push({ start: value.start, end: maskedUpTo, kind });
  }
  return findings;
}

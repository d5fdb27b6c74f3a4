import { type Finder, matchesOf, type Secret } from './finding.ts';
import { endOfValue, isPlaceholder, readValue } from './values.ts';

/** The other arguments of the same command, which may go on over continued lines. */
const ARGUMENTS = String.raw`(?:[^\n|;]|(?<=\\\r?)\n){0,300}?\s`;

/** Short options mean a password only to certain programs: `-p` is a port to most. */
function afterOption(program: RegExp, option: RegExp): RegExp {
  return new RegExp(String.raw`\b(?:${program.source})(?=\s)${ARGUMENTS}(?:${option.source})`, 'g');
}

function passwordAfter(lead: RegExp): Finder {
  return (text: string): Secret[] => {
    const findings: Secret[] = [];
    let maskedUpTo = 0;
    for (const { 0: matched, index } of matchesOf(lead, text)) {
      if (index < maskedUpTo) continue;
      const value = readValue(text, index + matched.length);
      if (isPlaceholder(value.text) || /^[\s-]/.test(value.text)) continue;
      maskedUpTo = endOfValue(text, value);
      findings.push({ start: value.start, end: maskedUpTo, kind: 'password' });
    }
    return findings;
  };
}

export const COMMAND_FINDERS: Finder[] = [
  afterOption(/curl/, /(?:-[sSLfkvi]{0,5}[uU] ?|--(?:proxy-)?user[ =])(?:\\?["'])?[^\s:"']{1,100}:/),
  afterOption(/mysql(?:dump|admin|import)?|mariadb(?:-dump)?/, /-p(?=[^\s`])/),
  afterOption(/sshpass/, /(?<=sshpass )-p ?/),
  afterOption(/(?:docker|podman|helm registry|az) login|mongo(?:sh|dump|restore)|cypher-shell/, /-p /),
  afterOption(/ldap(?:search|add|modify|delete)/, /-w /),
  /\bhtpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,100} /g,
  /\bConvertTo-SecureString (?:-String )?(?=["'])/gi,
  /\becho ["']?\w{1,40}:(?=[^\s|]{1,200} ?\| ?(?:sudo )?chpasswd)/g,
  afterOption(/redis-cli|valkey-cli/, /-a /),
  /\b(?:IDENTIFIED BY|identified by(?= '\S{1,100}';)|PASSWORD|with password) (?=')/g,
  /\bmachine \S{1,100}\s{1,20}login \S{1,100}\s{1,20}password /g, // .netrc
].map(passwordAfter);

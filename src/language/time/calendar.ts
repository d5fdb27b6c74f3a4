import { HithertoError } from '../../shared/errors.ts';

/** What a time phrase is read against: the moment it was said, in epoch milliseconds, and an IANA zone. */
export interface Calendar {
  now: number;
  zone: string;
}

export function checkZone(zone: string): void {
  try {
    new Intl.DateTimeFormat('en-US', { timeZone: zone });
  } catch (cause) {
    const fix = 'Use an IANA name such as "Europe/Berlin", "America/New_York" or "UTC".';
    throw new HithertoError('invalid', `${JSON.stringify(zone)} is not a time zone. ${fix}`, { cause });
  }
}

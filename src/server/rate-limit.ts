import { HithertoError } from '../shared/errors.ts';

const MINUTE_MS = 60_000;

export class RateLimited extends HithertoError {
  readonly retryAfterSeconds: number;

  constructor(perMinute: number, retryAfterSeconds: number) {
    super(
      'too_many_requests',
      `This token is past its rate limit of ${perMinute} requests a minute. Nothing was done; try again in ${retryAfterSeconds} s.`,
    );
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/** A bucket for each token, which holds a minute's requests and refills evenly. Each process counts for itself. */
export class RateLimit {
  private readonly perMinute: number;
  private readonly buckets = new Map<string, { left: number; at: number }>();

  /** 0 means no limit. */
  constructor(perMinute: number) {
    this.perMinute = perMinute;
  }

  /** A caller with no token, on an open server, is not limited. */
  take(token: string | undefined, now: number = performance.now()): void {
    const { perMinute } = this;
    if (perMinute === 0 || token === undefined) return;
    const bucket = this.buckets.get(token) ?? { left: perMinute, at: now };
    const left = Math.min(perMinute, bucket.left + ((now - bucket.at) * perMinute) / MINUTE_MS);
    if (left < 1) throw new RateLimited(perMinute, Math.ceil(((1 - left) * 60) / perMinute));
    this.buckets.set(token, { left: left - 1, at: now });
  }
}

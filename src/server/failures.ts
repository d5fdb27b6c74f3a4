import { HithertoError } from '../errors.ts';

/** Anything but our own errors is a bug: the operator gets the details, and the caller only that it happened. */
export function toFailure(error: unknown): HithertoError {
  if (error instanceof HithertoError) return error;
  console.error(error);
  return new HithertoError('internal', 'The server failed on this call and stored nothing. Its log has the cause.');
}

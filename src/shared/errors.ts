/** How each kind of failure shows on the wire and in the shell. */
const CODES = {
  invalid: { status: 400, exitCode: 2 },
  unauthorized: { status: 401, exitCode: 1 },
  forbidden: { status: 403, exitCode: 1 },
  not_found: { status: 404, exitCode: 1 },
  conflict: { status: 409, exitCode: 1 },
  too_large: { status: 413, exitCode: 2 },
  too_many_requests: { status: 429, exitCode: 1 },
  unavailable: { status: 503, exitCode: 1 },
  internal: { status: 500, exitCode: 1 },
} as const;

export type ErrorCode = keyof typeof CODES;

/** A failure whose message is fit to show to the caller: it names the cause and the fix. */
export class HithertoError extends Error {
  override readonly name: string = 'HithertoError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  get status(): (typeof CODES)[ErrorCode]['status'] {
    return CODES[this.code].status;
  }

  get exitCode(): number {
    return CODES[this.code].exitCode;
  }
}

export function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === 'string' && Object.hasOwn(CODES, code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

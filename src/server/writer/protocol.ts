import type { Caller } from '../../core/call/caller.ts';
import type { Use } from '../../core/call/operation.ts';
import type { GrantChange } from '../../features/oauth/grants.ts';
import type { ModelOptions } from '../../models/open.ts';
import type { ErrorCode } from '../../shared/errors.ts';
import type { StoreOptions } from '../../store/open.ts';

export interface WriterSettings extends StoreOptions, ModelOptions {
  readonly timezone: string;
}

export type Request =
  | { readonly type: 'open' | 'close' | 'uses' }
  | { readonly type: 'grant'; readonly change: GrantChange }
  | { readonly type: 'notify'; readonly publicUrl: string }
  | { readonly type: 'run'; readonly name: string; readonly given: unknown; readonly caller: Caller };

export interface Envelope {
  readonly id: number;
  readonly request: Request;
  /** What reads have given out since the last request, reply by reply. */
  readonly replies: readonly { readonly dataset: string; readonly uses: readonly Use[] }[];
}

/** Our own errors lose their class between threads, so their code travels beside them. */
export interface Failure {
  readonly error: unknown;
  readonly code?: ErrorCode;
}

export type Answer =
  | { readonly id: number; readonly data?: object; readonly text?: string }
  /** Without an id, it comes from background work. */
  | { readonly id?: number; readonly failure: Failure };

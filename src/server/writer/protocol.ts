import type { Caller } from '../../core/call/caller.ts';
import type { GrantChange } from '../../features/oauth/grants.ts';
import type { ModelOptions } from '../../models/open.ts';
import type { Use } from '../../service/use-buffer.ts';
import type { ErrorCode } from '../../shared/errors.ts';
import type { StoreOptions } from '../../store/open.ts';

export interface WriterSettings extends StoreOptions, ModelOptions {
  readonly timezone: string;
}

export type Request =
  | { readonly type: 'open' | 'close' }
  | { readonly type: 'grant'; readonly change: GrantChange }
  | { readonly type: 'notify'; readonly publicUrl: string }
  | { readonly type: 'uses'; readonly dataset: string; readonly uses: readonly Use[] }
  | { readonly type: 'run'; readonly name: string; readonly given: unknown; readonly caller: Caller };

/** Our own errors lose their class between threads, so their code travels beside them. */
export interface Failure {
  readonly error: unknown;
  readonly code?: ErrorCode;
}

export type Answer =
  | { readonly id: number; readonly data?: object; readonly text?: string }
  /** Without an id, it comes from background work. */
  | { readonly id?: number; readonly failure: Failure };

import { HithertoError } from '../shared/errors.ts';
import { openLanguageModel } from './llm/client.ts';
import { defaultModelsFolder, isInstalled, openLocalModels } from './local/open.ts';
import type { LanguageModelUse, Models } from './ports.ts';

export const LLM_PROVIDERS = ['openai', 'anthropic'] as const;
export const LLM_DEFAULTS = { dailyTokens: 1_000_000, delaySeconds: 600, timeoutSeconds: 240 } as const;

export interface ModelOptions {
  /** The folder that `hitherto models install` filled. `auto` is its default one if that is filled, and `off` none. */
  readonly models?: string;
  /** Setting this turns the language model on. */
  readonly llmModel?: string;
  /** By default `openai`, which is any server that speaks its API. */
  readonly llmProvider?: (typeof LLM_PROVIDERS)[number];
  readonly llmUrl?: string;
  readonly llmKey?: string;
  readonly llmDailyTokens?: number;
  /** Both in seconds. */
  readonly llmDelay?: number;
  readonly llmTimeout?: number;
}

/** Checks the settings, and starts and calls nothing yet. */
export function openModels(options: ModelOptions, { background = false } = {}): Models {
  const llm = languageModel(options);
  const folder = folderOf(options);
  return { local: folder === undefined ? undefined : openLocalModels(folder, { background }), llm };
}

function folderOf({ models }: ModelOptions): string | undefined {
  if (!models || models === 'off') return undefined;
  if (models !== 'auto') return models;
  return isInstalled(defaultModelsFolder()) ? defaultModelsFolder() : undefined;
}

function languageModel(options: ModelOptions): LanguageModelUse | undefined {
  const { llmModel: model, llmProvider: provider = 'openai', llmUrl: url, llmKey: key } = options;
  const { llmDailyTokens: dailyTokens = LLM_DEFAULTS.dailyTokens, llmDelay = LLM_DEFAULTS.delaySeconds } = options;
  if (!model) {
    if (!url && !key) return undefined;
    throw new HithertoError('invalid', `--llm-${url ? 'url' : 'key'} is set, but no model is named. Add --llm-model.`);
  }
  // Without either, a forgotten URL would send sessions to a provider that nobody chose.
  if (!url && !key) {
    throw new HithertoError(
      'invalid',
      "--llm-model needs --llm-url for a server of your own (Ollama's is http://127.0.0.1:11434/v1), or " +
        "HITHERTO_LLM_KEY for the provider's.",
    );
  }
  const timeLimitMs = (options.llmTimeout || LLM_DEFAULTS.timeoutSeconds) * 1000;
  return {
    model: openLanguageModel({ provider, url, model, key, timeLimitMs }),
    dailyTokens,
    delayMs: llmDelay * 1000,
    timeLimitMs,
  };
}

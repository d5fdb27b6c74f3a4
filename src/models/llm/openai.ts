import { z } from 'zod';
import type { Wire } from './wire.ts';

/** The models that want max_completion_tokens think before they answer, and it counts their thinking too. */
const THINKING_TOKENS = 8000;

const count = z.int().nonnegative().optional().catch(undefined);
const parts = z.array(z.object({ type: z.string(), text: z.string().optional() }));
const completion = z.object({
  choices: z.array(
    z.object({
      message: z.object({ content: z.union([z.string(), parts]).nullish() }),
      finish_reason: z.string().nullish(),
    }),
  ),
  usage: z.object({ prompt_tokens: count, completion_tokens: count, total_tokens: count }).nullish(),
});

/** Chat Completions, as OpenAI, Ollama, llama.cpp, vLLM and most gateways speak it. */
export const openai: Wire = {
  defaultUrl: 'https://api.openai.com/v1',
  path: '/chat/completions',
  optional: {
    max_tokens: /max_completion_tokens/,
    temperature: /temperature/i,
    json_schema: /response.format|json.schema|structured.output|grammar/i,
    json_object: /response.format|json.(?:object|mode)/i,
  },

  headers: (key): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {}),

  body(model, { system, user, schema, maxTokens }, without) {
    const format = without.has('json_schema')
      ? { type: 'json_object' }
      : { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } };
    return {
      model,
      messages: [
        { role: 'system', content: system },
        { role: 'user', content: user },
      ],
      // The older name comes first, because servers that lack the newer one ignore it and write without limit.
      ...(without.has('max_tokens')
        ? { max_completion_tokens: maxTokens + THINKING_TOKENS }
        : { max_tokens: maxTokens }),
      ...(!without.has('temperature') && { temperature: 0 }),
      ...(!without.has('json_object') && { response_format: format }),
    };
  },

  read(reply) {
    const { data } = completion.safeParse(reply);
    if (!data) return undefined;
    const content = data.choices[0]?.message.content ?? '';
    const { prompt_tokens = 0, completion_tokens = 0, total_tokens } = data.usage ?? {};
    return {
      text: typeof content === 'string' ? content : content.map((part) => part.text ?? '').join(''),
      isCut: data.choices[0]?.finish_reason === 'length',
      tokens: total_tokens || prompt_tokens + completion_tokens,
    };
  },
};

import { z } from 'zod';
import type { Wire } from './wire.ts';

const count = z.int().nonnegative().catch(0);
const message = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string().nullish(),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
    })
    .nullish(),
});

/** The Messages API. */
export const anthropic: Wire = {
  defaultUrl: 'https://api.anthropic.com/v1',
  path: '/messages',
  optional: {
    temperature: /temperature/i,
    json_schema: /output.(?:config|format)|structured.output/i,
  },

  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),

  body: (model, { system, user, schema, maxTokens }, without) => ({
    model,
    system,
    messages: [{ role: 'user', content: user }],
    max_tokens: maxTokens,
    ...(!without.has('temperature') && { temperature: 0 }),
    ...(!without.has('json_schema') && { output_config: { format: { type: 'json_schema', schema } } }),
  }),

  read(reply) {
    const { data } = message.safeParse(reply);
    if (!data) return undefined;
    return {
      text: data.content.map((block) => (block.type === 'text' ? (block.text ?? '') : '')).join(''),
      isCut: data.stop_reason === 'max_tokens',
      tokens: Object.values(data.usage ?? {}).reduce((sum, tokens) => sum + tokens, 0),
    };
  },
};

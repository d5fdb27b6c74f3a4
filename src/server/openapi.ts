import { z } from 'zod';
import { jsonSchemaOf } from '../core/call/json-schema.ts';
import { OPERATIONS } from '../service/registry.ts';
import { VERSION } from '../shared/version.ts';

const failure = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

const masked = z.array(z.string()).optional().describe('The kinds of secret that were masked, if any.');

const PARAMETERS = [
  { name: 'dataset', in: 'path', required: true, schema: { type: 'string' }, example: 'main' },
  { name: 'project', in: 'query', schema: { type: 'string' }, description: 'The project of writes that name none.' },
  {
    name: 'X-Hitherto-Browsing',
    in: 'header',
    schema: { type: 'string' },
    description: 'With any value: a person is looking, so what is read does not count as used.',
  },
];

export function openApiDocument(): object {
  const paths = [...OPERATIONS].map(([name, { title, description, role, effect, input, output }]) => {
    const post = {
      operationId: name,
      summary: title,
      description: `${description} Role: ${role}.`,
      parameters: PARAMETERS,
      requestBody: { content: { 'application/json': { schema: jsonSchemaOf(input) } } },
      responses: {
        200: {
          description: 'The result; with `Accept: text/plain`, the text that a model would read.',
          content: {
            'application/json': { schema: jsonSchemaOf(effect === 'stores' ? output.extend({ masked }) : output) },
            'text/plain': { schema: { type: 'string' } },
          },
        },
        default: {
          description: 'Refused; nothing was stored.',
          content: { 'application/json': { schema: jsonSchemaOf(failure) } },
        },
      },
    };
    return [`/api/v1/{dataset}/${name}`, { post }];
  });
  return {
    openapi: '3.1.0',
    info: { title: 'Hitherto', version: VERSION, license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    security: [{ token: [] }, {}],
    paths: Object.fromEntries(paths),
  };
}

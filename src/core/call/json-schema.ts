import { z } from 'zod';

/** The part of JSON Schema that our arguments use. */
export interface JsonSchema {
  type?: string;
  description?: string;
  enum?: string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  /** 0 marks a list that means something when it is empty. */
  minItems?: number;
  maxItems?: number;
  additionalProperties?: unknown;
}

const schemas = new WeakMap<z.ZodType, JsonSchema>();

export function jsonSchemaOf(shape: z.ZodType): JsonSchema {
  const known = schemas.get(shape);
  if (known) return known;
  const { $schema: _, ...schema } = z.toJSONSchema(shape, { io: 'input' });
  schemas.set(shape, schema as JsonSchema);
  return schema as JsonSchema;
}

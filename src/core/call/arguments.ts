import type { z } from 'zod';
import { HithertoError } from '../../shared/errors.ts';
import { type JsonSchema, jsonSchemaOf } from './json-schema.ts';

const MAX_PROBLEMS = 5;
/** With more than these in one object, the rest of the call is not checked. */
const MAX_UNKNOWN_KEYS = 20;

/** Checks a call's arguments, after forgiving the ways in which models and shells spell them. */
export function parseArguments<Input extends z.ZodObject>(input: Input, given: unknown): z.output<Input> {
  const schema = jsonSchemaOf(input);
  const parsed = input.safeParse(forgive(given ?? {}, schema, ''), { reportInput: true });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const problems = issues.slice(0, MAX_PROBLEMS).map((issue) => describe(issue, schema));
  if (issues.length > MAX_PROBLEMS) problems.push(`There are ${issues.length - MAX_PROBLEMS} more problems.`);
  throw new HithertoError('invalid', problems.join(' '));
}

/** Refuses a list that is too long, or a flood of unknown arguments, before anything is done for each of them. */
export function checkCounts(input: z.ZodObject, given: unknown): void {
  forgive(given ?? {}, jsonSchemaOf(input), '');
}

export function refuse(message: string): never {
  throw new HithertoError('invalid', message);
}

export function quote(value: unknown): string {
  const text = typeof value === 'object' && value !== null ? nameOfType(value) : (JSON.stringify(value) ?? 'nothing');
  return text.length > 80 ? `${text.slice(0, 77)}…"` : text;
}

function nameOfType(value: object): string {
  return Array.isArray(value) ? 'a list' : 'an object';
}

/** Follows the schema rather than the value, so that nesting in the input costs nothing. */
function forgive(value: unknown, schema: JsonSchema, name: string): unknown {
  switch (schema.type) {
    case 'object':
      return forgiveObject(fromJson(value), schema, name);
    case 'array': {
      const list = typeof value === 'string' && !value.trimStart().startsWith('[') ? [value] : fromJson(value);
      if (!Array.isArray(list)) return list;
      const { minItems, maxItems = Infinity, items = {} } = schema;
      if (list.length > maxItems) refuse(tooManyItems(name, maxItems, minItems === maxItems));
      return list.map((item, index) => forgive(item, items, `${name}[${index}]`));
    }
    case 'integer':
    case 'number':
      return typeof value === 'string' && /^\s*-?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
    case 'boolean':
      return typeof value === 'string' && /^(true|false)$/i.test(value) ? value.toLowerCase() === 'true' : value;
    default:
      if (typeof value === 'number') return String(value);
      if (value instanceof Date && !Number.isNaN(value.getTime())) return value.toISOString();
      if (typeof value !== 'string') return value;
      return schema.enum ? value.trim().toLowerCase() : value.toWellFormed();
  }
}

function forgiveObject(value: unknown, schema: JsonSchema, name: string): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const { properties = {}, required = [], additionalProperties } = schema;
  const keys = additionalProperties === false ? Object.keys(value) : [];
  if (keys.length > Object.keys(properties).length + MAX_UNKNOWN_KEYS) {
    const unknown = keys.filter((key) => !Object.hasOwn(properties, key));
    refuse(unknownArguments(name, unknown, schema));
  }
  const entries = Object.entries(value).flatMap(([key, item]): [string, unknown][] => {
    const property = Object.hasOwn(properties, key) ? properties[key] : undefined;
    if (!property) return item === undefined ? [] : [[key, item]];
    const blank = item === '' || (Array.isArray(item) && item.length === 0 && property.minItems !== 0);
    return item === null || item === undefined || (blank && !required.includes(key))
      ? []
      : [[key, forgive(item, property, name ? `${name}.${key}` : key)]];
  });
  return Object.fromEntries(entries);
}

function fromJson(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

const EXPECTED: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};

function describe(issue: z.core.$ZodIssue, schema: JsonSchema): string {
  const path = issue.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
  const name = path.slice(1) || 'The arguments';
  if (issue.input === undefined && issue.code !== 'unrecognized_keys') {
    if (issue.code === 'invalid_type' && issue.expected === 'boolean') return `${name} is required: true or false.`;
    return `${name} is required${issue.code === 'invalid_value' ? `: one of ${issue.values.join(', ')}` : ''}.`;
  }
  switch (issue.code) {
    case 'unrecognized_keys': {
      const owner = issue.path.reduce<JsonSchema | undefined>(
        (parent, step) => (typeof step === 'number' ? parent?.items : parent?.properties?.[String(step)]),
        schema,
      );
      return unknownArguments(path.slice(1), issue.keys, owner);
    }
    case 'invalid_type':
      return `${name} must be ${EXPECTED[issue.expected] ?? issue.expected}, not ${quote(issue.input)}.`;
    case 'invalid_value':
      return `${name} must be one of ${issue.values.join(', ')}, not ${quote(issue.input)}.`;
    case 'too_small':
      if (issue.origin === 'string') return `${name} is empty. Give it some text.`;
      if (issue.origin === 'array')
        return `${name} needs ${issue.exact ? 'exactly' : 'at least'} ${issue.minimum} items.`;
      return `${name} must be at least ${issue.minimum}.`;
    case 'too_big':
      if (issue.origin === 'string')
        return `${name} is too long: the limit is ${issue.maximum} characters. Split or shorten it.`;
      if (issue.origin !== 'array') return `${name} must be at most ${issue.maximum}.`;
      return tooManyItems(name, Number(issue.maximum), issue.exact);
    default:
      return `${name}: ${issue.message}.`;
  }
}

function unknownArguments(name: string, keys: readonly string[], owner: JsonSchema | undefined): string {
  const unknown = keys.slice(0, MAX_PROBLEMS).map(quote).join(', ');
  const known = Object.keys(owner?.properties ?? {}).join(', ');
  return `Unknown argument ${unknown}${name ? ` in ${name}` : ''}. Use: ${known}.`;
}

function tooManyItems(name: string, limit: number, isExact?: boolean): string {
  return isExact
    ? `${name} needs exactly ${limit} items.`
    : `${name} has too many items: the limit is ${limit}. Send them in several calls.`;
}

import { isJsonObject, type JsonObject, nonEmptyString, objectOf } from '../../shared/json.ts';
import { branchOf } from '../source.ts';

/** The usual names of each field, the likeliest first, in lower case and without separators. */
const NAMES = {
  role: ['role', 'sender', 'speaker', 'from', 'type', 'author'],
  text: ['text', 'content', 'message', 'body', 'parts', 'value'],
  time: ['at', 'timestamp', 'createdat', 'createtime', 'created', 'sentat', 'datetime', 'ts', 'date', 'time'],
  id: ['id', 'uuid', 'messageid'],
  session: ['sessionid', 'session', 'conversationid', 'conversation', 'threadid', 'chatid'],
  author: ['author', 'username', 'user', 'name', 'speaker', 'sender', 'from'],
  branch: ['branch', 'gitbranch'],
} as const;

/** `machine` is what neither a person nor the assistant said: instructions and the results of tools. */
export type Speaker = 'user' | 'assistant' | 'tool' | 'machine';

const SPEAKERS: readonly (readonly [Speaker, RegExp])[] = [
  ['user', /^(?:user|human)$/i],
  ['assistant', /^(?:assistant|ai|model|bot|agent|gpt)$/i],
  ['tool', /^tool$/i],
  ['machine', /^(?:system|developer|function)$/i],
];

/** The fields of a plain message, however their names are spelled. */
export class Fields {
  readonly #values: ReadonlyMap<string, unknown>;

  constructor(record: JsonObject) {
    const fold = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '');
    this.#values = new Map(Object.entries(record).map(([key, value]) => [fold(key), value]));
  }

  get speaker(): Speaker | undefined {
    const roles = this.#values.has('role') ? [this.#values.get('role')] : this.#all('role');
    const speaker = roles.map(speakerOf).find(Boolean);
    const answersCall = this.#values.has('toolcallid') || this.#values.has('name');
    return speaker === 'tool' && answersCall ? 'machine' : speaker;
  }

  get texts(): string[] | undefined {
    const readings = this.#all('text').map((value) => textsOf(isJsonObject(value) ? (value.content ?? value) : value));
    return readings.find((texts) => texts?.some(nonEmptyString)) ?? readings.find(Boolean);
  }

  get time(): unknown {
    const [date, time] = [this.#values.get('date'), this.#values.get('time')];
    const [first] = this.#all('time');
    const isSplit = first === date && typeof date === 'string' && typeof time === 'string' && /^\d\d?:/.test(time);
    return isSplit ? `${date} ${time}` : first;
  }

  get id(): string | undefined {
    return this.#all('id').map(nameOf).find(Boolean);
  }

  get session(): string | undefined {
    return this.#all('session').map(nameOf).find(Boolean);
  }

  get author(): string | undefined {
    const names = this.#all('author').map((value) => nameOf(isJsonObject(value) ? value.name : value));
    return names.find((name) => name && !speakerOf(name));
  }

  get branch(): string | undefined {
    return this.#all('branch').map(branchOf).find(Boolean);
  }

  #all(field: keyof typeof NAMES): unknown[] {
    const values = NAMES[field].map((name) => this.#values.get(name));
    return values.filter((value) => value !== undefined && value !== null);
  }
}

function speakerOf(value: unknown): Speaker | undefined {
  const role = nonEmptyString(isJsonObject(value) ? value.role : value)?.trim() ?? '';
  return SPEAKERS.find(([, names]) => names.test(role))?.[0];
}

function nameOf(value: unknown): string | undefined {
  return typeof value === 'number' ? String(value) : nonEmptyString(value)?.trim();
}

/** The texts of a string, a part or a list of parts. Images, thinking and tool results have none. */
export function textsOf(content: unknown): string[] | undefined {
  if (typeof content === 'string' || typeof content === 'number') return [String(content)];
  if (isJsonObject(content) && typeof content.text === 'string') return [content.text];
  const parts = isJsonObject(content) ? content.parts : content;
  if (!Array.isArray(parts)) return undefined;
  return parts.flatMap((part) => {
    const { text = part, type = 'text', thought } = objectOf(part);
    return typeof text === 'string' && typeof type === 'string' && /text$/i.test(type) && !thought ? text : [];
  });
}

import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { SURE } from '../../timeline/log.ts';

const DOUBTFUL = 0.6;

export const reviewFilters = {
  project: fields.name.optional().describe('This project and what is team-wide'),
  person: fields.name.optional().describe('Who said it'),
  confidence: z.enum(['high', 'medium', 'low']).optional().describe(`From ${SURE}, from ${DOUBTFUL}, or less`),
  ...fields.paging,
};

type Filters = Pick<z.output<z.ZodObject<typeof reviewFilters>>, 'person' | 'confidence'>;

export function passes(
  { person, confidence: wanted }: Filters,
  confidence: number,
  authors: readonly string[],
): boolean {
  const said = person === undefined || authors.some((author) => author.toLowerCase() === person.toLowerCase());
  const band = confidence >= SURE ? 'high' : confidence >= DOUBTFUL ? 'medium' : 'low';
  return said && band === (wanted ?? band);
}

import { z } from 'zod';
import { LIMITS } from '../../shared/limits.ts';

// Arguments that several operations share. Descriptions are short: every client loads them into its context.

export const name = z.string().trim().min(1).max(LIMITS.name);
export const prose = z.string().trim().min(1).max(LIMITS.factText);
export const time = z.string().trim().min(1).max(100);
export const query = z.string().max(LIMITS.query);

export const branch = name.optional().describe('The git branch that you are on');

export const range = {
  before: time.optional(),
  after: time.optional(),
  between: z.array(time).length(2).optional().describe('[first period, last period], both included'),
};

export const paging = {
  limit: z.int().min(1).max(LIMITS.page).optional().describe('Default 10, at most 200'),
  cursor: z.string().max(500).optional(),
};

export const DEFAULT_LIMIT = 10;

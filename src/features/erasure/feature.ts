import { z } from 'zod';
import type { Feature } from '../../core/call/feature.ts';
import { stored } from '../../core/call/ledger.ts';
import { forget } from './forget.ts';

export const feature = {
  tools: { forget },
  ledgers: { erased: { exported: z.strictObject(stored.entry), erase: false } },
} satisfies Feature;

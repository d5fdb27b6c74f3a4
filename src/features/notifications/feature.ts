import type { Feature } from '../../core/call/feature.ts';
import { noteEvents } from './events.ts';
import { ledgers } from './ledgers.ts';
import { webhookAdd, webhookList, webhookRemove, webhookTest } from './operations.ts';

export const feature = {
  operations: {
    webhook_add: webhookAdd,
    webhook_list: webhookList,
    webhook_test: webhookTest,
    webhook_remove: webhookRemove,
  },
  ledgers,
  subscribers: [noteEvents],
} satisfies Feature;

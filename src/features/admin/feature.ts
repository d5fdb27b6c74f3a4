import type { Feature } from '../../core/call/feature.ts';
import { aliasAdd, aliasList, aliasRemove } from './aliases.ts';
import { audit } from './audit.ts';
import { datasetCreate, datasetDelete, datasetList } from './datasets.ts';
import { ledgers } from './ledgers.ts';
import { tokenCreate, tokenList, tokenRevoke } from './tokens.ts';

export const feature = {
  operations: {
    alias_add: aliasAdd,
    alias_list: aliasList,
    alias_remove: aliasRemove,
    audit,
    dataset_list: datasetList,
    dataset_create: datasetCreate,
    dataset_delete: datasetDelete,
    token_create: tokenCreate,
    token_list: tokenList,
    token_revoke: tokenRevoke,
  },
  ledgers,
} satisfies Feature;

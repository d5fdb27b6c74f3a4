import { FILES_PER_MESSAGE, POST_ID_LENGTH, type Post } from '../../features/documents/ingest-threads.ts';
import { maskSecrets } from '../../language/secrets/mask.ts';
import type { ResultOf } from '../../service/registry.ts';
import { keyOf } from '../../shared/ids.ts';
import { LIMITS } from '../../shared/limits.ts';
import { partsOf } from '../../sources/documents/text.ts';
import type { Run } from '../run.ts';

// Well under the server's limits, so that an import never holds up other callers for long.
const BATCH_POSTS = 200;
const BATCH_CHARACTERS = 300_000;
/** Leaves room for the number of a part. */
const ID_LENGTH = POST_ID_LENGTH - 10;

/** Sends posts in batches, and returns how many were new. `onBatch` gets the number that were sent so far. */
export async function sendPosts(
  posts: Iterable<Post> | AsyncIterable<Post>,
  project: string | undefined,
  { client, report }: Run,
  onBatch?: (sent: number) => void,
): Promise<number> {
  let [batch, characters, sent, added] = [[] as Post[], 0, 0, 0];
  const flush = async (): Promise<void> => {
    if (batch.length === 0) return;
    const result = await client?.json<ResultOf<'ingest_threads'>>('ingest_threads', { project, posts: batch });
    const fresh = result?.messages ?? batch.length;
    report.totals.messages += fresh;
    report.totals.alreadyStored += batch.length - fresh;
    [sent, added, batch, characters] = [sent + batch.length, added + fresh, [], 0];
    onBatch?.(sent);
  };
  for await (const post of posts) {
    if (post.text.trim() === '') continue;
    // Masked here too: a secret need not leave this machine, and a cut must not fall inside one.
    const safe = maskSecrets(post.text);
    for (const kind of safe.kinds) report.masked.add(kind);
    const files = post.files
      ?.filter((file) => file.trim() !== '' && file.length <= LIMITS.name)
      .slice(0, FILES_PER_MESSAGE);
    const named = {
      thread: fitted(post.thread, LIMITS.name),
      author: fitted(post.author.trim() || 'unknown', LIMITS.name),
    };
    for (const [index, text] of partsOf(safe.text, LIMITS.messageText).entries()) {
      const id = fitted(post.id, ID_LENGTH) + (index > 0 ? `#${index + 1}` : '');
      batch.push({ ...post, ...named, id, text, files });
      characters += text.length;
      if (batch.length >= BATCH_POSTS || characters >= BATCH_CHARACTERS) await flush();
    }
  }
  await flush();
  return added;
}

/** A name that is too long keeps its start, and ends in a hash of the whole. */
function fitted(name: string, limit: number): string {
  return name.length <= limit ? name : `${name.slice(0, limit - 13).toWellFormed()}~${keyOf([name], 12)}`;
}

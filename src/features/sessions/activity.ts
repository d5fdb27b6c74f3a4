import type { Context } from '../../core/call/operation.ts';
import type { ReadView } from '../../core/view/view.ts';
import { foldName } from '../../language/names.ts';
import { actionId, actionIn, isFromHook } from '../../shared/actions.ts';
import { keyOf } from '../../shared/ids.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { StoredMessage } from '../../store/records.ts';
import type { GivenSession, KeyedMessage } from './messages.ts';

const MAX_FILES = 5;
const RELATIVE_PATH = /^(?:\.\/)?[\w@-][\w@.-]*(?:\/[\w@.-]+)+\.[a-z]\w*$/i;
/** How far back a late action is compared with what an import has stored meanwhile. */
const LOOK_BACK = 2000;

function fileKey(path: string): string {
  return foldName(path.replaceAll('\\', '/').replace(/^\.\//, ''));
}

/** The keys of the file that an action changed, or of those that its command names. */
export function filesIn(text: string): string[] | undefined {
  const action = actionIn(text);
  if (!action) return undefined;
  const named = action.type === 'file' ? [action.target] : action.target.split(/[\s"'=;]+/);
  const paths = named.filter(
    (path) => path.length <= LIMITS.name && (action.type === 'file' || RELATIVE_PATH.test(path)),
  );
  return paths.length > 0 ? [...new Set(paths.map(fileKey))].slice(0, MAX_FILES) : undefined;
}

/** The latest actions on a file, newest first. */
export function activityOn({ store, viewer }: ReadView, path: string, limit: number): Promise<StoredMessage[]> {
  return store.messagesOn([fileKey(path)], limit, viewer);
}

/** The actions that are already stored, whether a hook or the transcript brought them first. */
export async function repeatedActions(
  session: GivenSession<KeyedMessage>,
  context: Context,
): Promise<Set<KeyedMessage>> {
  const { store } = context;
  const keyFor = (id: string): string => keyOf([session.sessionId, id]);
  const actions = session.messages.flatMap((message) => {
    const action = message.role === 'tool' && actionIn(message.text);
    if (!action) return [];
    const ids = isFromHook(message.id) ? [message.id as string] : [actionId(action), actionId(action, true)];
    return { message, keys: ids.map(keyFor) };
  });
  if (actions.length === 0) return new Set();

  const wanted = [...new Set(actions.flatMap(({ keys }) => keys))];
  const found = [...(await store.messages(wanted)), ...(await store.entries('erased', wanted))];
  const taken = new Set(found.map(({ key }) => key));
  for (const { id, role, text } of await storedSinceSpooled(session, context)) {
    const action = role === 'tool' && !isFromHook(id) && actionIn(text);
    if (action) taken.add(keyFor(actionId(action)));
  }
  return new Set(actions.filter(({ keys }) => keys.some((key) => taken.has(key))).map(({ message }) => message));
}

/** Nothing, unless a hook's action comes late, as after an outage. */
async function storedSinceSpooled(
  { sessionId, messages }: GivenSession<KeyedMessage>,
  { store }: Context,
): Promise<StoredMessage[]> {
  const at = messages.find(({ id }) => isFromHook(id))?.at;
  if (at === undefined) return [];
  const [latest] = await store.lastMessages(sessionId, 1);
  return latest && latest.at >= at ? store.lastMessages(sessionId, LOOK_BACK) : [];
}

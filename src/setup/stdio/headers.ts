import { valueAt } from '../config/format.ts';

const REVISION_KEY = 'io.modelcontextprotocol/protocolVersion';

/** From 2026-07-28 on, each request names its revision. Before, `initialize` settled it once. */
function revisionIn(message: unknown): string | undefined {
  const revision = valueAt(message, ['params', '_meta', REVISION_KEY]);
  return typeof revision === 'string' ? revision : undefined;
}

/** The HTTP headers that must mirror a message, which a stdio client does not send. */
export function headersFor(message: unknown, negotiated: string | undefined): Record<string, string> {
  const [revision, method] = [revisionIn(message), valueAt(message, ['method'])];
  if (revision === undefined) {
    return negotiated && method !== 'initialize' ? { 'mcp-protocol-version': encoded(negotiated) } : {};
  }
  const name = valueAt(message, ['params', method === 'resources/read' ? 'uri' : 'name']);
  return {
    'mcp-protocol-version': encoded(revision),
    'mcp-method': encoded(String(method)),
    ...(typeof name === 'string' && { 'mcp-name': encoded(name) }),
  };
}

/** The protocol's form for a value that a header cannot hold as it is. */
function encoded(value: string): string {
  const plain = /^[!-~]([ -~]*[!-~])?$/.test(value) && !value.startsWith('=?base64?');
  return plain ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

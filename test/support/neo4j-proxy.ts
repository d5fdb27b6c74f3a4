import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Bolt's COMMIT message, as one chunk. */
const COMMIT = Buffer.from([0x00, 0x02, 0xb0, 0x12, 0x00, 0x00]);

/** A network between a store and the real Neo4j that can lose a commit or its reply, go silent, or go away. */
export async function startProxy(options) {
  const target = new URL(options.store);
  const sockets = new Set();
  const state = { mode: 'up', fault: undefined, faults: 0 };
  const cutAll = () => {
    for (const socket of sockets) socket.destroy();
  };

  const server = createServer({ noDelay: true }, (client) => {
    if (state.mode === 'down') return client.resetAndDestroy();
    const upstream = connect({ host: target.hostname, port: Number(target.port || 7687), noDelay: true });
    for (const [socket, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(socket);
      socket
        .on('error', () => {})
        .on('close', () => {
          sockets.delete(socket);
          other.destroy();
        });
    }
    let onReply: (() => void) | undefined;
    client.on('data', (data) => {
      if (state.mode === 'silent') return;
      if (state.fault && data.includes(COMMIT)) {
        const { lose, after } = state.fault;
        state.fault = undefined;
        onReply = async () => {
          state.faults++;
          await after();
          client.destroy();
        };
        if (lose === 'commit') return onReply();
      }
      upstream.write(data);
    });
    upstream.on('data', (data) => (onReply ? onReply() : state.mode !== 'silent' && client.write(data)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    // With neo4j:// the driver could learn the server's own address and go round the proxy.
    options: { ...options, store: `bolt://127.0.0.1:${server.address().port}` },
    faults: () => state.faults,
    /** Loses the next 'commit' or its 'reply', runs `after`, and only then breaks that connection. */
    loseNext(lose, after = () => {}) {
      state.fault = { lose, after };
    },
    /** 'up', 'down' or 'silent'. */
    set(mode) {
      state.mode = mode;
      if (mode !== 'silent') cutAll();
    },
    async close() {
      cutAll();
      await once(server.close(), 'close');
    },
  };
}

import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { SERVER_DATASET } from '../../core/call/caller.ts';
import { saveGrant } from '../../features/oauth/grants.ts';
import { ModelFailure } from '../../models/llm/client.ts';
import { openModels } from '../../models/open.ts';
import { Background } from '../../service/background.ts';
import { Service } from '../../service/service.ts';
import { HithertoError } from '../../shared/errors.ts';
import { openStore } from '../../store/open.ts';
import { Notifier } from '../notifier.ts';
import type { Answer, Envelope, Failure, WriterSettings } from './protocol.ts';

// The writer thread: a second service, on a connection of its own.

const port = parentPort as MessagePort;
const settings: WriterSettings = workerData;

let opened: Promise<{ service: Service; background: Background }> | undefined;
let notifier: Notifier | undefined;

function send(answer: Answer): void {
  port.postMessage(answer);
}

function failureOf(error: unknown): Failure {
  if (error instanceof HithertoError) return { code: error.code, error: error.message };
  if (error instanceof ModelFailure) return { code: 'unavailable', error: error.message };
  // A cause may hold something that cannot be copied.
  return {
    error: error instanceof Error ? Object.assign(new Error(error.message), { stack: error.stack }) : String(error),
  };
}

async function open(): Promise<{ service: Service; background: Background }> {
  const models = openModels(settings, { background: true });
  const service = new Service(await openStore(settings), { timezone: settings.timezone, models });
  return { service, background: new Background(service, (error) => send({ failure: failureOf(error) })) };
}

async function handle({ request, replies }: Envelope): Promise<{ data?: object; text?: string }> {
  opened ??= open().catch((error) => {
    opened = undefined;
    throw error;
  });
  const { service, background } = await opened;
  for (const { dataset, uses } of replies) service.uses.add(dataset, uses);
  if (request.type === 'run') {
    const reply = await service.run(request.name, request.given, request.caller);
    background.noteCall({ wrote: true });
    return { data: reply.data, text: reply.text() };
  }
  if (request.type === 'grant') {
    const saved = await service.runtimeIn(SERVER_DATASET).write((context) => saveGrant(context, request.change));
    return { data: { saved } };
  }
  if (request.type === 'notify')
    notifier ??= new Notifier(service, request.publicUrl, (error) => send({ failure: failureOf(error) }));
  if (request.type === 'uses') background.noteCall({ wrote: false });
  if (request.type === 'close') {
    await Promise.all([background.stop(), notifier?.stop()]);
    await service.close();
  }
  return {};
}

port.on('message', (envelope: Envelope) => {
  const { id } = envelope;
  handle(envelope)
    .then((result) => send({ id, ...result }))
    .catch((error) => send({ id, failure: failureOf(error) }));
});

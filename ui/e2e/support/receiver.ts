import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** The far end of a webhook. It keeps what it is sent. */
export class Receiver {
  readonly bodies: unknown[] = [];
  /** While set, it answers with an error, and asks for an hour's wait. */
  isDown = false;

  private readonly server = createServer((request, response) => {
    void json(request).then((body) => {
      if (this.isDown) response.writeHead(503, { 'Retry-After': 3600 });
      else this.bodies.push(body);
      response.end('Heard you');
    });
  });

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/hook`;
  }

  async start(): Promise<void> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}

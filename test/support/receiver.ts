import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { onTestFinished } from "vitest";

/** A webhook's receiver on loopback. `answer` gives a status, or nothing to drop the connection. */
export async function receiver(answer = () => 204) {
  const self = { answer, headers: { Location: "/elsewhere" }, requests: [], heard: [], secret: "" };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    self.requests.push({ id: request.headers["webhook-id"], path: request.url });
    const status = await self.answer();
    if (!status) return request.socket.destroy();
    if (status < 300) self.heard.push(new Webhook(self.secret).verify(body, request.headers));
    response.writeHead(status, self.headers).end();
  });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  return Object.assign(self, {
    port,
    url: `http://127.0.0.1:${port}/hook`,
    types: () => self.heard.map(({ type }) => type),
    async subscribe({ client }, nodes?) {
      Object.assign(self, await client.createWebhook({ url: self.url, nodes }));
      return self;
    },
  });
}

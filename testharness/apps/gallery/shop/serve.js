// Runs Vite's development server and the shop's API on a port that the system assigns, and prints the address.

import { createServer } from "vite";

/** The requests that have reached the API, which /api/received lists. */
const received = [];

const answers = {
  "GET /orders": [
    200,
    [
      { id: 1, item: "Classic", cups: 2 },
      { id: 2, item: "Raspberry", cups: 1 },
      { id: 3, item: "Mint", cups: 4 },
    ],
  ],
  "POST /save": [500, { error: "The database is read-only" }],
  "GET /received": [200, received],
};

function api(request, response) {
  const route = `${request.method} ${request.url}`;
  if (request.url !== "/received") received.push(`${request.method} ${request.originalUrl}`);
  const [status, body] = answers[route] ?? [404, { error: "No such route" }];
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
}

const { httpServer } = await createServer({
  configFile: false,
  root: import.meta.dirname,
  oxc: { jsx: { runtime: "automatic", importSource: "react" } },
  // A dependency that is found later would reload the page.
  optimizeDeps: { noDiscovery: true, include: ["react", "react/jsx-dev-runtime", "react-dom/client"] },
  plugins: [{ name: "api", configureServer: (server) => void server.middlewares.use("/api", api) }],
});
// Vite's own listen takes port 0 for its default port.
httpServer.listen(0, "127.0.0.1", () => console.log(`Ready at http://127.0.0.1:${httpServer.address().port}`));

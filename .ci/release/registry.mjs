// @ts-check
// Stands in for npm's registry on loopback, serving the packages in a folder.
// Prints its address once it listens.
import { execFileSync } from 'node:child_process';
import { createReadStream, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

const folder = process.argv[2];

/** @type {Map<string, {name: string, version: string}>} */
const manifests = new Map();
for (const tarball of readdirSync(folder).filter((name) => name.endsWith('.tgz'))) {
  const text = execFileSync('tar', ['-xzOf', join(folder, tarball), '--occurrence=1', 'package/package.json'], { encoding: 'utf8' });
  manifests.set(tarball, JSON.parse(text));
}

const server = createServer((request, response) => {
  const name = decodeURIComponent(request.url ?? '').slice(1);
  if (manifests.has(name)) {
    createReadStream(join(folder, name)).pipe(response);
    return;
  }
  const versions = [...manifests]
    .filter(([, manifest]) => manifest.name === name)
    .map(([tarball, manifest]) => [manifest.version, { ...manifest, dist: { tarball: `http://${request.headers.host}/${tarball}` } }]);
  response.writeHead(versions.length > 0 ? 200 : 404, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ name, versions: Object.fromEntries(versions) }));
});

server.listen(0, '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}`);
});

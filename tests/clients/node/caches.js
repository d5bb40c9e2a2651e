// Follows the docs' set-up of a `cache`, and of `connect`, which gives a function that asks a query.
// node caches.js URL TOKEN QUERY...: asks each query, and then prints what the cache alone has for each.
const [url, token, ...queries] = process.argv.slice(2);
const ask = connect(url, { authorization: `Bearer ${token}` });
for (const query of queries) await ask(query, "network-only");
console.log(JSON.stringify(await Promise.all(queries.map((query) => ask(query, "cache-only")))));

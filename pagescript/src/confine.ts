// Runs in the page's own world while requests are being judged. It takes away the ways to send that belong to no
// tab, or that outlast it. Pages cope, since some browsers lack each of them.

for (const name of ['SharedWorker', 'WebTransport', 'fetchLater']) Reflect.deleteProperty(globalThis, name);
Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');

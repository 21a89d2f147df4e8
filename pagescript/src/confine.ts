// Runs in the page's own world while requests are being judged. It takes away the ways to send that belong to no
// tab, or that outlast it. Pages cope, since some browsers lack or refuse each of them.

for (const name of ['SharedWorker', 'WebTransport', 'fetchLater']) Reflect.deleteProperty(globalThis, name);

// Many pages use navigator.serviceWorker without looking, so it stays, and refuses.
if ('ServiceWorkerContainer' in globalThis) {
  ServiceWorkerContainer.prototype.register = () => Promise.reject(new DOMException('Service workers are switched off.', 'SecurityError'));
}

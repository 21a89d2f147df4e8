// Built from pagescript/. Includes dom-accessibility-api (MIT, Copyright (c) 2020 Sebastian Silbermann).
"use strict";(()=>{for(let e of["SharedWorker","WebTransport","fetchLater"])Reflect.deleteProperty(globalThis,e);Reflect.deleteProperty(Navigator.prototype,"serviceWorker");})();

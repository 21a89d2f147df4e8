// Built from pagescript/. Includes dom-accessibility-api (MIT, Copyright (c) 2020 Sebastian Silbermann).
"use strict";(()=>{for(let e of["SharedWorker","WebTransport","fetchLater"])Reflect.deleteProperty(globalThis,e);"ServiceWorkerContainer"in globalThis&&(ServiceWorkerContainer.prototype.register=()=>Promise.reject(new DOMException("Service workers are switched off.","SecurityError")));})();

// Errand's page script. It runs in an isolated world in every frame, gathers facts, and leaves decisions to Go.

import { api } from './api';

Object.assign(globalThis, { errand: api });

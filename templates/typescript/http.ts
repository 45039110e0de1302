// Starts the server on Streamable HTTP.

import { handlers } from "./handlers.js";
import { captureOutput, serve } from "./runtime/index.js";
import { overHttp } from "./runtime/remote/index.js";
import manifest from "./server.json" with { type: "text" };

captureOutput();
void serve(manifest, handlers, overHttp);

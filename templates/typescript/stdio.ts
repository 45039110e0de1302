// Starts the server on standard input and output.

import { handlers } from "./handlers.js";
import { captureOutput, serve } from "./runtime/index.js";
import manifest from "./server.json" with { type: "text" };

captureOutput();
void serve(manifest, handlers);

// Starts the server on standard input and output.

import { handlers } from "./handlers.js";
import { captureOutput, serve } from "./runtime/index.js";
import manifest from "./server.json";

captureOutput();
void serve(manifest, handlers);

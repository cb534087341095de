/** The language server's entry point. The transport comes from the command line, such as `--stdio`. */
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server";

serve(createConnection());

// Workers would keep the process alive after an editor that talks over Node's own channel has gone.
process.on("disconnect", () => process.exit());

/** The language server's entry point. */
import { tuneV8 } from "../jobs/tune-v8";
import { connect } from "./connection";
import { serve } from "./server";

tuneV8();
serve(connect());

// Workers would keep the process alive after an editor that talks over Node's own channel has gone.
process.on("disconnect", () => process.exit());

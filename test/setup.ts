import fc from "fast-check";
import { noteState, tuneV8 } from "../server/src/jobs/tune-v8";

// Most tests solve in their own thread.
tuneV8();
noteState(process, "busy");
fc.configureGlobal({ seed: 1 });

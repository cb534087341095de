import fc from "fast-check";
import { tuneV8 } from "../server/src/jobs/tune-v8";

tuneV8();
fc.configureGlobal({ seed: 1 });
